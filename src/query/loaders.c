#include "query/loaders.h"

#include <ctype.h>

#include "query/names.h"

/* So many classes with like names, if they are a quarter of a group's, were made by a program. */
#define LEAST_GENERATED 100

static const struct definition_record *definition_of(const struct index *index, uint32_t class_id)
{
	if (class_id >= index_count(index, SECTION_DEFINITIONS))
		return NULL;
	const struct definition_record *found = index_record(index, SECTION_DEFINITIONS, class_id);
	return found->loader < index_count(index, SECTION_LOADERS) ? found : NULL;
}

uint32_t loader_of_class(const struct index *index, uint32_t class_id)
{
	const struct definition_record *definition = definition_of(index, class_id);
	return definition ? definition->loader : NO_ID;
}

static bool is_built_in(const char *loader_class)
{
	static const char *const names[] = {
		"jdk.internal.loader.ClassLoaders$AppClassLoader",
		"jdk.internal.loader.ClassLoaders$PlatformClassLoader",
		"sun.misc.Launcher$AppClassLoader",
		"sun.misc.Launcher$ExtClassLoader",
	};
	for (size_t i = 0; loader_class && i < COUNT_OF(names); i++)
		if (!strcmp(loader_class, names[i]))
			return true;
	return false;
}

struct loader_label label_of_loader(const struct index *index, uint32_t loader)
{
	if (loader == NO_ID)
		return (struct loader_label){ 0 };
	if (loader == BOOT_LOADER)
		return (struct loader_label){ "bootstrap", .is_built_in = true };
	const struct loader_record *record = index_loader(index, loader);
	const char *class = class_name(index, record->class_id);
	return (struct loader_label){ record->name ? index_string(index, record->name) : class,
				      record->object, !record->name, is_built_in(class) };
}

static int compare_groups(const void *left, const void *right)
{
	const struct loader_group *a = left, *b = right;
	if (a->first_loader == BOOT_LOADER || b->first_loader == BOOT_LOADER)
		return COMPARE(b->first_loader, a->first_loader);
	if (a->metaspace != b->metaspace)
		return COMPARE(b->metaspace, a->metaspace);
	return COMPARE(b->classes, a->classes) ?: COMPARE(a->first_loader, b->first_loader);
}

static int compare_loaders(const void *left, const void *right)
{
	const struct loader_total *a = left, *b = right;
	if (a->metaspace != b->metaspace)
		return COMPARE(b->metaspace, a->metaspace);
	return COMPARE(b->classes, a->classes) ?: COMPARE(a->id, b->id);
}

static int compare_duplicates(const void *left, const void *right)
{
	const struct duplicate_class *a = left, *b = right;
	return COMPARE(b->loaders, a->loaders) ?: strcmp(a->name, b->name);
}

/* Until the census is ranked, its loaders are in the order of their ids. */
static void count_classes(const struct index *index, struct loader_census *census)
{
	for (uint32_t id = 0; id < index_count(index, SECTION_CLASSES); id++) {
		const struct definition_record *definition = definition_of(index, id);
		if (!definition)
			continue;
		struct loader_total *total = &census->loaders.items[definition->loader];
		bool is_array = index_class(index, id)->element_size;
		total->array_classes += is_array;
		total->classes += !is_array;
		total->hidden_classes += definition->is_hidden != 0;
		census->classes += !is_array;
	}
}

/* A loader's class may have been loaded many times itself, so only its name counts. */
static uint64_t group_key(const struct index *index, uint32_t loader)
{
	uint32_t class_id = index_loader(index, loader)->class_id;
	if (loader == BOOT_LOADER)
		return UINT64_MAX;
	return class_id == NO_ID ? 0 : index_class(index, class_id)->name;
}

static bool form_groups(const struct index *index, struct loader_census *census)
{
	AUTO(id_map_free) struct id_map by_key = { 0 };
	VECTOR_FOR_EACH(total, &census->loaders) {
		uint64_t key = group_key(index, total->id);
		if (id_map_get(&by_key, key) == NO_ID) {
			id_map_put(&by_key, key, census->groups.count);
			VECTOR_PUSH(
				&census->groups,
				{ total->id, .measure = MEASURE_EXACT,
				  .is_built_in = label_of_loader(index, total->id).is_built_in });
		}
		if (by_key.failed || census->groups.failed)
			return false;
		struct loader_group *group = &census->groups.items[id_map_get(&by_key, key)];
		group->loaders++;
		group->classes += total->classes;
		group->metaspace += total->metaspace;
		group->measure = MIN(group->measure, index_loader(index, total->id)->measure);
	}
	VECTOR_SORT(&census->groups, compare_groups);
	VECTOR_FOR_EACH(group, &census->groups)
		id_map_put(&by_key, group_key(index, group->first_loader),
			   group - census->groups.items);
	VECTOR_FOR_EACH(total, &census->loaders)
		total->group = id_map_get(&by_key, group_key(index, total->id));
	return !by_key.failed;
}

struct named_class {
	string_id name;
	uint32_t group;
	uint32_t loader;
};

static int compare_named(const void *left, const void *right)
{
	const struct named_class *a = left, *b = right;
	if (a->name != b->name)
		return COMPARE(a->name, b->name);
	return COMPARE(a->group, b->group) ?: COMPARE(a->loader, b->loader);
}

/* The classes have one name, and are sorted by their groups. */
static bool add_duplicate(const struct index *index, struct loader_census *census,
			  const struct named_class *classes, uint32_t count)
{
	for (uint32_t i = 0, in_group = 0; i < count; i++) {
		struct loader_group *group = &census->groups.items[classes[i].group];
		in_group = i && classes[i].group == classes[i - 1].group ? in_group + 1 : 1;
		if (in_group > MAX(group->typical_count, 1)) {
			group->typical_class = classes->name;
			group->typical_count = in_group;
		}
		if (!VECTOR_PUSH(&census->loaders.items[classes[i].loader].duplicates,
				 classes->name))
			return false;
	}
	return VECTOR_PUSH(&census->duplicates,
			   { index_string(index, classes->name), count, classes->loader,
			     classes->group != classes[count - 1].group });
}

/* Hidden classes are left out, since no other class can refer to them by their name. */
static bool find_duplicates(const struct index *index, struct loader_census *census)
{
	AUTO(vector_free) VECTOR(struct named_class) named = { 0 };
	for (uint32_t id = 0; id < index_count(index, SECTION_CLASSES); id++) {
		const struct definition_record *definition = definition_of(index, id);
		const struct class_record *class = index_class(index, id);
		if (definition && !definition->is_hidden && !class->element_size)
			VECTOR_PUSH(&named,
				    { class->name, census->loaders.items[definition->loader].group,
				      definition->loader });
	}
	VECTOR_SORT(&named, compare_named);
	/* A definition that failed leaves a second class of its name in the same loader. */
	size_t kept = 0;
	VECTOR_FOR_EACH(class, &named)
		if (!kept || compare_named(class, &named.items[kept - 1]))
			named.items[kept++] = *class;
	for (size_t first = 0, end = 0; first < kept; first = end) {
		while (end < kept && named.items[end].name == named.items[first].name)
			end++;
		if (end - first > 1 &&
		    !add_duplicate(index, census, &named.items[first], end - first))
			return false;
	}
	VECTOR_SORT(&census->duplicates, compare_duplicates);
	return !named.failed;
}

/*
 * The same for names that differ only in their numbers, or in an address or a hash at their end, as
 * in "Main$$Lambda/0x7f0c01000a00" and "Bean$$EnhancerByCGLIB$$4fe2". 0 for a name with none.
 */
static uint64_t name_family(const char *name)
{
	const char *generator = strstr(name, "$$"),
		   *hash = generator ? strstr(generator + 2, "$$") : NULL;
	const char *end = hash ?: name + strcspn(name, "/");
	bool varies = *end;
	uint64_t family = 1;
	for (; name < end; name++) {
		if (isdigit((uint8_t)*name))
			varies = true;
		else
			family = hash_u64(family + (uint8_t)*name);
	}
	return varies ? family : 0;
}

static bool find_generated(const struct index *index, struct loader_census *census)
{
	AUTO(id_map_free) struct id_map counts = { 0 };
	for (uint32_t id = 0; id < index_count(index, SECTION_CLASSES); id++) {
		uint32_t loader = loader_of_class(index, id);
		uint64_t family = name_family(class_name(index, id));
		if (loader == NO_ID || !family || index_class(index, id)->element_size)
			continue;
		uint32_t place = census->loaders.items[loader].group;
		struct loader_group *group = &census->groups.items[place];
		uint32_t count = id_map_get(&counts, family + place);
		count = count == NO_ID ? 1 : count + 1;
		id_map_put(&counts, family + place, count);
		if (count > group->generated_count &&
		    count >= MAX(LEAST_GENERATED, group->classes / 4)) {
			group->generated_count = count;
			group->generated_class = index_class(index, id)->name;
		}
	}
	return !counts.failed;
}

struct error *loader_census_take(const struct index *index, struct loader_census *census)
{
	if (!index_count(index, SECTION_LOADERS))
		return error_new(ERROR_LACKING,
				 "its class loaders are unknown; that needs a core in which "
				 "the JVM can be read, or a report that this release made of one");
	for (uint32_t id = 0; id < index_count(index, SECTION_LOADERS); id++)
		VECTOR_PUSH(&census->loaders,
			    { id, .metaspace = index_loader(index, id)->metaspace });
	if (census->loaders.failed)
		return error_out_of_memory();
	count_classes(index, census);
	if (!form_groups(index, census) || !find_duplicates(index, census) ||
	    !find_generated(index, census))
		return error_out_of_memory();
	VECTOR_SORT(&census->loaders, compare_loaders);
	return NULL;
}

void loader_census_free(struct loader_census *census)
{
	VECTOR_FOR_EACH(total, &census->loaders)
		vector_free(&total->duplicates);
	vector_free(&census->loaders);
	vector_free(&census->groups);
	vector_free(&census->duplicates);
}
