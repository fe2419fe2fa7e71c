#include "view/layout.h"

#include <inttypes.h>

#include "query/names.h"
#include "view/document.h"
#include "view/row.h"

#define ARRAY_LENGTH_SIZE 4

/* clang-format off */
#define FIELD_COLUMNS(X) \
	X(class) X(klass) X(name) X(type) X(offset) X(size) X(static) X(declared_in) X(order) \
	X(injected)
/* clang-format on */

enum {
	FIELD_COLUMNS(COLUMN_NUMBER)
};
static const char *const field_columns[] = { FIELD_COLUMNS(COLUMN_NAME) };

struct placed_field {
	const char *name;
	const char *type;
	const char *declared_in;
	uint32_t offset;
	uint32_t size;
	uint32_t order;
	bool is_static;
	bool injected;
	bool is_volatile;
	bool inherited;
};

struct layout {
	const struct class_record *class;
	const char *name;
	const char *element_type; /* NULL unless an array */
	uint32_t header;
	uint64_t size;                      /* of an instance, or of an empty array */
	VECTOR(struct placed_field) fields; /* by offset, instance fields first */
	VECTOR(struct range) holes;
};

static void layout_free(struct layout *layout)
{
	vector_free(&layout->fields);
	vector_free(&layout->holes);
}

/* A superclass's static fields live in its own mirror, and are not part of this layout. */
static void add_declared_fields(struct layout *layout, const struct index *index, uint32_t holder,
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
			VECTOR_APPEND(&layout->fields, &field, 1);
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

/* False if memory ran out. */
static bool layout_read(struct layout *layout, const struct index *index, uint32_t class_id)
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

	AUTO(id_map_free) struct id_map seen = { 0 };
	for (uint32_t id = class_id; id != NO_ID; id = index_class(index, id)->super) {
		if (!id_map_visit(&seen, id)) {
			index_mark_damaged(index);
			break;
		}
		add_declared_fields(layout, index, id, id != class_id);
	}
	VECTOR_SORT(&layout->fields, compare_fields);
	find_holes(layout);
	return !seen.failed && !layout->fields.failed && !layout->holes.failed;
}

static void add_span(struct text *text, uint64_t offset, uint64_t size, const char *what)
{
	text_format(text, "%6" PRIu64 " %5" PRIu64 " %6s  %s\n", offset, size, "", what);
}

static void add_field_text(struct text *text, const struct placed_field *field)
{
	text_format(text, "%6u %5u %6u  %s%s", field->offset, field->size, field->order,
		    field->is_static ? "static " : "", field->is_volatile ? "volatile " : "");
	text_name(text, "", field->type);
	text_name(text, " ", field->name);
	if (field->injected)
		text_add(text, "  injected by the VM");
	if (field->inherited)
		text_name(text, "  from ", field->declared_in);
	text_char(text, '\n');
}

/* Adds the holes from `next` on that start before `limit`, and returns the next. */
static size_t add_holes_text(struct text *text, const struct layout *layout, size_t next,
			     uint64_t limit)
{
	for (; next < layout->holes.count && layout->holes.items[next].start < limit; next++) {
		struct range hole = layout->holes.items[next];
		add_span(text, hole.start, hole.end - hole.start, "(padding)");
	}
	return next;
}

static void write_text(struct text *text, const struct layout *layout)
{
	text_name(text, "", layout->name);
	text_number(text, "  ", layout->size);
	text_address(text, layout->element_type ? " bytes when empty, Klass " : " bytes, Klass ",
		     layout->class->address);
	if (layout->class->access & ACC_ABSTRACT)
		text_add(text, " (abstract: it has no instances of its own)");
	text_add(text, "\noffset  size  order  field\n");
	add_span(text, 0, layout->header, "(header)");
	if (layout->element_type)
		add_span(text, layout->header, ARRAY_LENGTH_SIZE, "(length)");

	size_t next_field = 0, next_hole = 0;
	const struct placed_field *fields = layout->fields.items;
	for (; next_field < layout->fields.count && !fields[next_field].is_static; next_field++) {
		next_hole = add_holes_text(text, layout, next_hole, fields[next_field].offset);
		add_field_text(text, &fields[next_field]);
	}
	add_holes_text(text, layout, next_hole, UINT64_MAX);
	if (layout->element_type)
		add_span(text, layout->class->size, layout->class->element_size, "(each element)");

	if (next_field < layout->fields.count)
		text_add(text, "In its java.lang.Class object:\n");
	for (; next_field < layout->fields.count; next_field++)
		add_field_text(text, &fields[next_field]);
}

static void write_json(struct text *text, const struct layout *layout)
{
	AUTO_DOCUMENT document = { 0 };
	struct node root = document_begin(&document);
	node_string(root, "class", layout->name);
	node_address(root, "klass", layout->class->address);
	if (layout->class->access & ACC_ABSTRACT)
		node_bool(root, "abstract", true);
	node_number(root, "size", layout->size);
	node_number(root, "header", layout->header);
	if (layout->element_type) {
		node_number(root, "length_offset", layout->header);
		struct node elements = node_object(root, "elements");
		node_string(elements, "type", layout->element_type);
		node_number(elements, "offset", layout->class->size);
		node_number(elements, "size", layout->class->element_size);
	}
	struct node fields = node_array(root, "fields");
	for (size_t i = 0; i < layout->fields.count; i++) {
		const struct placed_field *field = &layout->fields.items[i];
		struct node node = node_object(fields, NULL);
		node_string(node, "name", field->name);
		node_string(node, "type", field->type);
		node_number(node, "offset", field->offset);
		node_number(node, "size", field->size);
		node_bool(node, "static", field->is_static);
		node_string(node, "declared_in", field->declared_in);
		node_number(node, "order", field->order);
		if (field->injected)
			node_bool(node, "injected", true);
	}
	struct node holes = node_array(root, "holes");
	for (size_t i = 0; i < layout->holes.count; i++) {
		const struct range *hole = &layout->holes.items[i];
		struct node node = node_object(holes, NULL);
		node_number(node, "offset", hole->start);
		node_number(node, "size", hole->end - hole->start);
	}
	document_write(&document, FORMAT_JSON, text);
}

static void add_field_csv(struct text *text, const struct layout *layout,
			  const struct placed_field *field)
{
	struct row row = row_begin(text, FORMAT_CSV, COLUMNS(field_columns));
	row_string(&row, COLUMN_class, layout->name);
	row_address(&row, COLUMN_klass, layout->class->address);
	row_string(&row, COLUMN_name, field->name);
	row_string(&row, COLUMN_type, field->type);
	row_number(&row, COLUMN_offset, field->offset);
	row_number(&row, COLUMN_size, field->size);
	row_bool(&row, COLUMN_static, field->is_static);
	if (field->declared_in) {
		row_string(&row, COLUMN_declared_in, field->declared_in);
		row_number(&row, COLUMN_order, field->order);
	}
	row_bool(&row, COLUMN_injected, field->injected);
	row_end(&row);
	text_char(text, '\n');
}

static void write_csv(struct text *text, const struct layout *layout)
{
	for (size_t i = 0; i < layout->fields.count; i++)
		add_field_csv(text, layout, &layout->fields.items[i]);
	if (!layout->element_type)
		return;
	const struct placed_field parts[] = {
		{ "(length)", "int", .offset = layout->header, .size = ARRAY_LENGTH_SIZE },
		{ "(each element)", layout->element_type, .offset = layout->class->size,
		  .size = layout->class->element_size },
	};
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		add_field_csv(text, layout, &parts[i]);
}

void layout_write(struct output *output, const struct class_matches *classes)
{
	struct text *text = &output->text;
	output_heading(output, COLUMNS(field_columns), NULL);
	for (size_t i = 0; i < classes->count; i++) {
		const struct class_match *match = &classes->items[i];
		AUTO(layout_free) struct layout layout = { 0 };
		if (!layout_read(&layout, output->index, match->id)) {
			text->failed = true;
		} else if (output->format == FORMAT_JSON) {
			write_json(text, &layout);
		} else if (output->format == FORMAT_CSV) {
			write_csv(text, &layout);
		} else {
			text_add(text, i ? "\n" : "");
			write_text(text, &layout);
		}
	}
}
