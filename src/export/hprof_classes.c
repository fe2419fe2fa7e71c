#include "export/hprof_classes.h"

#include "heap/references.h"
#include "model/java_types.h"
#include "query/names.h"

#define MAX_FIELDS UINT16_MAX

static uint8_t type_code(const char *type_name)
{
	static const char descriptors[] = "ZCFDBSIJ";
	const uint8_t first_primitive = 4;
	const char *found = strchr(descriptors, type_descriptor(type_name));
	return found ? first_primitive + (found - descriptors) : HPROF_OBJECT_TYPE;
}

/* "java.lang.String[][]" becomes "[[Ljava/lang/String;". */
static uint64_t internal_name_id(struct hprof_writer *writer, const char *name)
{
	AUTO_TEXT element = { 0 };
	AUTO_TEXT internal = { 0 };
	size_t length = strlen(name);
	for (; length > 2 && !memcmp(name + length - 2, "[]", 2); length -= 2)
		text_char(&internal, '[');
	for (size_t i = 0; i < length; i++)
		text_char(&element, (char)(name[i] == '.' ? '/' : name[i] == '/' ? '+' : name[i]));
	char descriptor = type_descriptor(text_string(&element));
	if (internal.count && descriptor != 'L')
		text_char(&internal, descriptor);
	else
		text_format(&internal, internal.count ? "L%s;" : "%s", text_string(&element));
	writer->output->text.failed |= element.failed || internal.failed;
	return string_id_for(writer, text_string(&internal));
}

/* A field that the VM injects into a class is left out, unless it is a reference. */
static bool is_dumped(const struct field_record *field, unsigned wanted_static)
{
	return (field->traits & (FIELD_STATIC | FIELD_FLAT)) == wanted_static &&
	       (!(field->traits & FIELD_INJECTED) || field->traits & FIELD_REFERENCE);
}

static void plan_class(struct hprof_writer *writer, uint32_t id)
{
	const struct index *index = writer->graph->index;
	const struct class_record *class = index_class(index, id);
	struct dumped_class *plan = &writer->classes.items[id];
	/* A class of the CDS archive has instances before it is loaded and has a mirror. */
	plan->id = writer->graph->classes.items[id].mirror ?: class->address;
	plan->elements_offset = class->size;
	plan->element_size = class->element_size;
	plan->element_type = type_code(index_string(index, class->element_type));
	plan->is_flat_array = is_flat_type(index_string(index, class->element_type));
	for (uint32_t i = 0; i < MIN(class->field_count, MAX_FIELDS); i++) {
		const struct field_record *field = index_field(index, class->first_field + i);
		if (is_dumped(field, 0))
			VECTOR_PUSH(&plan->fields,
				    { field->offset,
				      primitive_size(index_string(index, field->type)) });
	}
	if (class->super < id)
		VECTOR_APPEND(&plan->fields, writer->classes.items[class->super].fields.items,
			      writer->classes.items[class->super].fields.count);
	VECTOR_FOR_EACH(field, &plan->fields)
		plan->values_size += field->size ?: ID_SIZE;
	writer->classes.failed |= plan->fields.failed;
}

void declare_classes(struct hprof_writer *writer)
{
	const struct index *index = writer->graph->index;
	struct text *out = &writer->output->text;
	VECTOR_APPEND(&writer->classes, NULL, writer->graph->classes.count);
	for (uint32_t id = 0; id < writer->classes.count; id++) {
		plan_class(writer, id);
		uint64_t name =
			internal_name_id(writer, index_string(index, index_class(index, id)->name));
		begin_record(out, HPROF_LOAD_CLASS, 2 * (4 + ID_SIZE));
		add_be(out, id + 1, 4);
		add_be(out, writer->classes.items[id].id, ID_SIZE);
		add_be(out, EMPTY_STACK_TRACE, 4);
		add_be(out, name, ID_SIZE);
	}
}

struct field_list {
	struct text bytes;
	uint32_t count;
};

static void add_declaration(struct hprof_writer *writer, struct field_list *list, const char *name,
			    uint8_t type)
{
	list->count++;
	add_be(&list->bytes, string_id_for(writer, name), ID_SIZE);
	add_be(&list->bytes, type, 1);
}

/* The format has no place for what a class object itself refers to, so these pose as statics. */
static void add_hidden_static(struct hprof_writer *writer, struct field_list *list,
			      const char *name, uint64_t value)
{
	AUTO_TEXT marked = { 0 };
	if (!value || list->count == MAX_FIELDS)
		return;
	text_format(&marked, "<%s>", name);
	add_declaration(writer, list, text_string(&marked), HPROF_OBJECT_TYPE);
	add_be(&list->bytes, value, ID_SIZE);
	list->bytes.failed |= marked.failed;
}

struct mirror_scan {
	struct hprof_writer *writer;
	struct field_list *list;
};

static bool is_hidden(const struct index *index, uint32_t id)
{
	return strchr(class_name(index, id), '/');
}

/* The loader is left out, since the record of a class has a place for it. */
static void add_mirror_reference(void *context, const struct reference *reference)
{
	const struct mirror_scan *scan = context;
	struct hprof_writer *writer = scan->writer;
	const struct index *index = writer->graph->index;
	struct heap_item target;
	if (reference->kind == REFERENCE_FIELD) {
		const char *name = index_string(index, index_field(index, reference->field)->name);
		if (strcmp(name, "classLoader") != 0)
			add_hidden_static(writer, scan->list, name,
					  object_id(writer, reference->value.target));
	} else if (graph_object(&writer->reader, reference->value.target, &target)) {
		add_hidden_static(writer, scan->list,
				  reference->kind == REFERENCE_CONSTANTS ? "resolved_references"
									 : "dependency",
				  target.range.start);
	}
}

/* No field leads from a loader to a hidden class. Only one with static references matters. */
static void add_loader_reference(void *context, const struct reference *reference)
{
	const struct mirror_scan *scan = context;
	const struct graph *graph = scan->writer->graph;
	if (reference->kind == REFERENCE_DEPENDENCY)
		add_mirror_reference(context, reference);
	else if (graph->classes.items[reference->class_id].statics.count &&
		 is_hidden(graph->index, reference->class_id))
		add_hidden_static(scan->writer, scan->list, "hidden_class",
				  reference->value.target);
}

static void list_fields(struct hprof_writer *writer, uint32_t id, struct field_list *statics,
			struct field_list *instance)
{
	const struct index *index = writer->graph->index;
	const struct class_record *class = index_class(index, id);
	uint64_t mirror = writer->graph->classes.items[id].mirror;
	for (uint32_t i = 0; i < MIN(class->field_count, MAX_FIELDS); i++) {
		const struct field_record *field = index_field(index, class->first_field + i);
		const char *name = index_string(index, field->name),
			   *type = index_string(index, field->type);
		unsigned size = primitive_size(type);
		if (is_dumped(field, 0))
			add_declaration(writer, instance, name, type_code(type));
		if (!is_dumped(field, FIELD_STATIC) || !mirror)
			continue;
		add_declaration(writer, statics, name, type_code(type));
		add_be(&statics->bytes,
		       !size                     ? id_in_slot(writer, mirror + field->offset)
		       : writer->options->redact ? 0
						 : memory_unsigned(writer->graph->memory,
								   mirror + field->offset, size),
		       size ?: ID_SIZE);
	}
	struct heap_item object;
	struct mirror_scan scan = { writer, statics };
	if (!graph_object(&writer->reader, mirror, &object))
		return;
	visit_references(&writer->reader, &object,
			 REFERENCE_FIELD | REFERENCE_CONSTANTS | REFERENCE_DEPENDENCY,
			 add_mirror_reference, &scan);

	/* A loader has no statics. Its ordinary classes live as long as it does, so one stands in.
	 */
	uint64_t keeper = writer->graph->classes.items[id].keeper;
	bool is_ordinary = !class->element_size && !is_hidden(index, id);
	if (keeper == mirror)
		id_map_visit(&writer->dumped_keepers, keeper);
	else if (is_ordinary && id_map_visit(&writer->dumped_keepers, keeper) &&
		 graph_object(&writer->reader, keeper, &object))
		visit_references(&writer->reader, &object,
				 REFERENCE_DEFINED_CLASS | REFERENCE_DEPENDENCY,
				 add_loader_reference, &scan);
}

static void add_list(struct text *out, struct field_list *list)
{
	add_be(out, list->count, 2);
	if (list->bytes.count)
		text_bytes(out, list->bytes.items, list->bytes.count);
	out->failed |= list->bytes.failed;
	vector_free(&list->bytes);
}

void dump_classes(struct hprof_writer *writer)
{
	struct text *out = &writer->segment;
	/* The segment is written last, so that every string comes before the heap dump. */
	for (uint32_t id = 0; id < writer->classes.count; id++) {
		const struct class_record *class = index_class(writer->graph->index, id);
		struct field_list statics = { 0 }, instance = { 0 };
		list_fields(writer, id, &statics, &instance);
		add_be(out, HPROF_CLASS, 1);
		add_be(out, writer->classes.items[id].id, ID_SIZE);
		add_be(out, EMPTY_STACK_TRACE, 4);
		add_be(out, class->super < id ? writer->classes.items[class->super].id : 0,
		       ID_SIZE);
		add_be(out, writer->graph->classes.items[id].loader, ID_SIZE);
		/* Signers and protection domain, which are hidden statics, and two reserved ids. */
		VECTOR_APPEND(out, NULL, 4 * (size_t)ID_SIZE);
		add_be(out, writer->classes.items[id].values_size, 4);
		add_be(out, 0, 2); /* constants */
		add_list(out, &statics);
		add_list(out, &instance);
	}
	flush_segment(writer, true);
}
