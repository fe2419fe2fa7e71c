#include "view/heap/loaders.h"

#include <inttypes.h>

#include "query/names.h"
#include "query/pools.h"
#include "view/heap/steps.h"
#include "view/pools.h"

#define SHOWN_HOLDS 3
#define PATH_INDENT 6
#define ADDRESS_WIDTH 14

static void add_count(struct text *text, const char *before, uint64_t count, const char *one,
		      const char *many)
{
	grouped_number_text(text, before, count);
	text_format(text, " %s", count == 1 ? one : many);
}

static const char *loader_class_name(const struct index *index, uint32_t loader)
{
	if (loader == BOOT_LOADER)
		return "bootstrap loader";
	return class_name(index, index_loader(index, loader)->class_id) ?: "(unknown class)";
}

static void add_rest(struct text *text, size_t count, size_t limit)
{
	if (count <= limit)
		return;
	grouped_number_text(text, "... and ", count - limit);
	text_add(text, " more; --limit N shows N\n");
}

static void add_hold(struct text *text, const struct index *index, const struct loader_hold *hold)
{
	bool is_one = hold->loaders == 1;
	grouped_number_text(text, "  ", hold->loaders);
	if (hold->life == LOADER_LIFE_UNKNOWN) {
		text_add(text, " may be alive: no path was found, but references are missing\n");
	} else if (hold->life == LOADER_DEAD) {
		text_format(text, " %s garbage: nothing keeps %s alive\n", is_one ? "is" : "are",
			    is_one ? "it" : "them");
	} else {
		text_format(text, " %s kept alive by:\n%*s", is_one ? "is" : "are", PATH_INDENT,
			    "");
		folded_path_text(text, index, hold->example.items, hold->example.count,
				 PATH_INDENT);
		text_char(text, '\n');
	}
}

/* Gives the first hold of a later group. */
static size_t add_holds(struct text *text, const struct index *index,
			const struct loader_paths *paths, uint32_t group, size_t first)
{
	size_t next = first;
	uint64_t others = 0;
	for (; next < paths->holds.count && paths->holds.items[next].group == group; next++) {
		const struct loader_hold *hold = &paths->holds.items[next];
		if (next - first < SHOWN_HOLDS || hold->life != LOADER_ALIVE)
			add_hold(text, index, hold);
		else
			others += hold->loaders;
	}
	if (others) {
		add_count(text, "  ", others, "has another path", "have other paths");
		text_add(text, "; --format json gives all\n");
	}
	return next;
}

static void add_group(struct text *text, const struct index *index,
		      const struct loader_group *group, uint64_t used)
{
	if (group->measure != MEASURE_UNKNOWN) {
		text_size(text, group->measure == MEASURE_EXACT ? "" : "~", group->metaspace);
		text_format(text, " (%.0f%%) and ",
			    100.0 * (double)group->metaspace / (double)MAX(used, 1));
	}
	add_count(text, "", group->classes, "class", "classes");
	grouped_number_text(text, " in ", group->loaders);
	text_enclosed(text, " ", loader_class_name(index, group->first_loader), '\n');
	if (group->generated_count > group->typical_count) {
		grouped_number_text(text, "  ", group->generated_count);
		text_enclosed(text, " classes have names like ",
			      index_string(index, group->generated_class), '\n');
	} else if (group->typical_count) {
		grouped_number_text(text, "  ", group->typical_count);
		text_enclosed(text, " define ", index_string(index, group->typical_class), '\n');
	}
}

static void add_groups(struct text *text, const struct index *index,
		       const struct loader_census *census, const struct loader_paths *paths,
		       size_t limit)
{
	struct pool_record metaspace;
	add_count(text, "", census->loaders.count, "loader", "loaders");
	add_count(text, ", ", census->classes, "class", "classes");
	if (pool_total(index, POOL_METASPACE, &metaspace)) {
		text_add(text, "; metaspace: ");
		pool_use_text(text, index, &metaspace);
	}
	text_add(text, "\n\n");
	for (size_t i = 0, hold = 0; i < MIN(census->groups.count, limit); i++) {
		add_group(text, index, &census->groups.items[i], metaspace.used);
		if (paths)
			hold = add_holds(text, index, paths, i, hold);
	}
	add_rest(text, census->groups.count, limit);
}

static void add_duplicates(struct text *text, const struct index *index,
			   const struct loader_census *census, size_t limit)
{
	if (!census->duplicates.count)
		return;
	text_add(text, "\n loaders  class that several define\n");
	for (size_t i = 0; i < MIN(census->duplicates.count, limit); i++) {
		const struct duplicate_class *class = &census->duplicates.items[i];
		text_format(text, "%8" PRIu32, class->loaders);
		text_name(text, "  ", class->name);
		const char *loader = loader_class_name(index, class->loader);
		text_name(text, "  (", strrchr(loader, '.') ? strrchr(loader, '.') + 1 : loader);
		text_add(text, class->is_mixed ? " and others)\n" : ")\n");
	}
	add_rest(text, census->duplicates.count, limit);
}

static void add_object_column(struct text *text, const struct index *index, uint32_t loader)
{
	size_t start = text->count;
	uint64_t object = label_of_loader(index, loader).object;
	if (object)
		text_address(text, "", object);
	else
		text_add(text, loader == BOOT_LOADER ? "bootstrap" : "-");
	text_end_column(text, start, ADDRESS_WIDTH);
}

static void add_loader(struct text *text, const struct index *index,
		       const struct loader_total *total)
{
	const struct loader_record *loader = index_loader(index, total->id);
	if (loader->measure == MEASURE_UNKNOWN)
		text_format(text, "%11s", "?");
	else
		text_format(text, "%c%10" PRIu64, loader->measure == MEASURE_EXACT ? ' ' : '~',
			    loader->metaspace);
	text_format(text, " %8" PRIu32 " %7" PRIu32 "  ", total->classes, total->hidden_classes);
	add_object_column(text, index, total->id);
	add_object_column(text, index, loader->parent);
	text_name(text, "", loader_class_name(index, total->id));
	if (loader->name)
		text_enclosed(text, " \"", index_string(index, loader->name), '"');
}

void loaders_write_text(struct output *output, const struct loader_census *census,
			const struct loader_paths *paths, size_t limit)
{
	struct text *text = &output->text;
	add_groups(text, output->index, census, paths, limit);
	add_duplicates(text, output->index, census, limit);
	text_format(text, "\n%11s %8s %7s  %-*s  %-*s  class and name\n", "metaspace", "classes",
		    "hidden", ADDRESS_WIDTH, "object", ADDRESS_WIDTH, "parent");
	for (size_t i = 0; i < MIN(census->loaders.count, limit); i++) {
		add_loader(text, output->index, &census->loaders.items[i]);
		output_end_line(output);
	}
	add_rest(text, census->loaders.count, limit);
}
