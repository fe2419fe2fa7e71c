#include "view/heap/loaders.h"

#include "query/names.h"
#include "query/pools.h"
#include "view/heap/steps.h"

static const char *const loader_columns[] = {
	"object",         "class",         "name",   "classes", "metaspace", "parent",
	"hidden_classes", "array_classes", "chunks", "status",  "reason",    "duplicate_classes",
	"alive",          "path",
};

static void emit_loader(struct emitter *out, const struct index *index,
			const struct loader_total *total)
{
	const struct loader_record *loader = index_loader(index, total->id);
	bool is_measured = loader->measure != MEASURE_UNKNOWN;
	emit_address_if_set(out, "object", loader->object);
	emit_string_if_set(out, "class", class_name(index, loader->class_id));
	emit_string_if_set(out, "name",
			   total->id == BOOT_LOADER ? label_of_loader(index, total->id).name
						    : index_string(index, loader->name));
	emit_number(out, "classes", total->classes);
	if (is_measured)
		emit_number(out, "metaspace", loader->metaspace);
	emit_address_if_set(out, "parent", label_of_loader(index, loader->parent).object);
	emit_number(out, "hidden_classes", total->hidden_classes);
	emit_number(out, "array_classes", total->array_classes);
	if (is_measured)
		emit_number(out, "chunks", loader->chunk_bytes);
	emit_word(out, "status", measure_name(loader->measure));
	emit_string_if_set(out, "reason", index_string(index, loader->reason));
	emit_number(out, "duplicate_classes", total->duplicates.count);
	if (!out->json || !total->duplicates.count)
		return;
	emit_array(out, "duplicates");
	VECTOR_FOR_EACH(name, &total->duplicates)
		emit_string(out, NULL, index_string(index, *name));
	emit_array_end(out);
}

struct error *loaders_write_records(struct output *output, const struct loader_census *census,
				    struct loader_paths *paths)
{
	AUTO_STEPS steps = { 0 };
	output_heading(output, COLUMNS(loader_columns), NULL);
	VECTOR_FOR_EACH(total, &census->loaders) {
		enum loader_life life = LOADER_LIFE_UNKNOWN;
		struct error *err =
			paths ? loader_path_find(paths, total->id, &steps, &life) : NULL;
		if (err)
			return err;
		struct emitter out =
			emit_row(&output->text, output->format, COLUMNS(loader_columns));
		emit_loader(&out, output->index, total);
		if (life != LOADER_LIFE_UNKNOWN)
			emit_bool(&out, "alive", life == LOADER_ALIVE);
		if (steps.count)
			emit_path(&out, output->index, steps.items, steps.count);
		emit_end(&out);
		if (!output_end_line(output))
			break;
	}
	return NULL;
}
