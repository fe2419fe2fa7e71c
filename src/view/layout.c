#include "view/layout.h"

#include <inttypes.h>

static const char *const field_columns[] = {
	"class", "klass",  "name",        "type",  "offset",
	"size",  "static", "declared_in", "order", "injected",
};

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

/* Adds the members that a field has in both JSON and CSV. An array's parts have no declaration. */
static void add_field(struct emitter *out, const struct placed_field *field)
{
	emit_string(out, "name", field->name);
	emit_string(out, "type", field->type);
	emit_number(out, "offset", field->offset);
	emit_number(out, "size", field->size);
	emit_bool(out, "static", field->is_static);
	if (field->declared_in) {
		emit_string(out, "declared_in", field->declared_in);
		emit_number(out, "order", field->order);
	}
	if (field->injected || !out->json)
		emit_bool(out, "injected", field->injected);
}

static void write_json(struct text *text, const struct layout *layout)
{
	struct emitter out = emit_document(text, FORMAT_JSON);
	emit_string(&out, "class", layout->name);
	emit_address(&out, "klass", layout->class->address);
	emit_true_if_set(&out, "abstract", layout->class->access & ACC_ABSTRACT);
	emit_number(&out, "size", layout->size);
	emit_number(&out, "header", layout->header);
	if (layout->element_type) {
		emit_number(&out, "length_offset", layout->header);
		emit_object(&out, "elements");
		emit_string(&out, "type", layout->element_type);
		emit_number(&out, "offset", layout->class->size);
		emit_number(&out, "size", layout->class->element_size);
		emit_object_end(&out);
	}
	emit_array(&out, "fields");
	VECTOR_FOR_EACH(field, &layout->fields)
		EMIT_OBJECT(&out, NULL, add_field, field);
	emit_array_end(&out);
	emit_array(&out, "holes");
	VECTOR_FOR_EACH(hole, &layout->holes) {
		emit_object(&out, NULL);
		emit_number(&out, "offset", hole->start);
		emit_number(&out, "size", hole->end - hole->start);
		emit_object_end(&out);
	}
	emit_array_end(&out);
	emit_end(&out);
	text_char(text, '\n');
}

static void add_field_csv(struct text *text, const struct layout *layout,
			  const struct placed_field *field)
{
	struct emitter out = emit_row(text, FORMAT_CSV, COLUMNS(field_columns));
	emit_string_if_set(&out, "class", layout->name);
	emit_address(&out, "klass", layout->class->address);
	add_field(&out, field);
	emit_end(&out);
	text_char(text, '\n');
}

static void write_csv(struct text *text, const struct layout *layout)
{
	VECTOR_FOR_EACH(field, &layout->fields)
		add_field_csv(text, layout, field);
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

void layout_write(struct output *output, const struct layout *layout, bool is_first)
{
	if (is_first)
		output_heading(output, COLUMNS(field_columns), NULL);
	if (output->format == FORMAT_JSON) {
		write_json(&output->text, layout);
	} else if (output->format == FORMAT_CSV) {
		write_csv(&output->text, layout);
	} else {
		text_add(&output->text, is_first ? "" : "\n");
		write_text(&output->text, layout);
	}
}
