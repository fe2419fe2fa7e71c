#include "query/layout.h"

#include "index/chains.h"
#include "query/names.h"

static void add_declared_fields(struct field_list *list, const struct index *index, uint32_t holder,
				bool inherited)
{
	const struct class_record *class = index_class(index, holder);
	const struct field_record *fields =
		index_records(index, SECTION_FIELDS, class->first_field, class->field_count);
	for (uint32_t i = 0; fields && i < class->field_count; i++) {
		struct placed_field field = {
			.name = index_string(index, fields[i].name),
			.type = index_string(index, fields[i].type),
			.declared_in = class_name(index, holder),
			.offset = fields[i].offset,
			.size = fields[i].size,
			.order = i,
			.is_static = fields[i].traits & FIELD_STATIC,
			.injected = fields[i].traits & FIELD_INJECTED,
			.is_volatile = fields[i].traits & FIELD_VOLATILE,
			.inherited = inherited,
		};
		if (!inherited || !field.is_static)
			VECTOR_APPEND(list, &field, 1);
	}
}

void list_fields(const struct index *index, uint32_t class_id, struct field_list *fields)
{
	FOR_EACH_ANCESTOR(id, index, class_id) {
		add_declared_fields(fields, index, id, id != class_id);
		if (superclass_of(index, id) != index_class(index, id)->super)
			index_mark_damaged(index);
	}
}

static int compare_fields(const void *left, const void *right)
{
	const struct placed_field *a = left, *b = right;
	if (a->is_static != b->is_static)
		return COMPARE(a->is_static, b->is_static);
	return a->offset != b->offset ? COMPARE(a->offset, b->offset) : strcmp(a->name, b->name);
}

static void find_holes(struct layout *layout)
{
	uint64_t covered = layout->header + (layout->element_type ? ARRAY_LENGTH_SIZE : 0);
	VECTOR_FOR_EACH(field, &layout->fields) {
		if (field->is_static)
			break;
		if (field->offset > covered)
			VECTOR_PUSH(&layout->holes, { covered, field->offset });
		covered = MAX(covered, (uint64_t)field->offset + field->size);
	}
	if (layout->class->size > covered)
		VECTOR_PUSH(&layout->holes, { covered, layout->class->size });
}

struct error *layout_read(const struct index *index, uint32_t class_id, struct layout *layout)
{
	const struct vm_record *vm = index_vm(index);
	layout->class = index_class(index, class_id);
	layout->name = class_name(index, class_id);
	layout->header = vm->header_size;
	layout->size = layout->class->size;
	if (layout->class->element_size) {
		layout->element_type = index_string(index, layout->class->element_type);
		layout->size = align_up(layout->size, vm->alignment);
	}
	list_fields(index, class_id, &layout->fields);
	VECTOR_SORT(&layout->fields, compare_fields);
	find_holes(layout);
	return layout->fields.failed || layout->holes.failed ? error_out_of_memory() : NULL;
}

void layout_free(struct layout *layout)
{
	vector_free(&layout->fields);
	vector_free(&layout->holes);
}
