#include "view/objects.h"

#define ADDRESS_WIDTH 14
#define NUMBER_WIDTH 10
#define SPACE_WIDTH 9

static const char *const object_columns[] = { "address", "size", "space", "class", "length" };

static void add_text(struct text *text, const struct instance *object)
{
	size_t start = text->count;
	text_address(text, "", object->address);
	text_end_column(text, start, ADDRESS_WIDTH);
	start = text->count;
	text_number(text, "", object->size);
	text_end_column(text, start, NUMBER_WIDTH);
	start = text->count;
	text_name(text, "", object->space);
	text_end_column(text, start, SPACE_WIDTH);
	text_name(text, "", object->class_name);
	if (object->length >= 0)
		text_signed(text, " of length ", object->length);
}

static void add_row(struct output *output, const struct instance *object)
{
	struct emitter out = emit_row(&output->text, output->format, COLUMNS(object_columns));
	emit_address(&out, "address", object->address);
	emit_number(&out, "size", object->size);
	emit_string_if_set(&out, "space", object->space);
	emit_string_if_set(&out, "class", object->class_name);
	if (object->length >= 0)
		emit_number(&out, "length", object->length);
	emit_end(&out);
}

void objects_write_heading(struct output *output)
{
	output_heading(output, COLUMNS(object_columns),
		       "address         size        space      class");
}

bool object_write(const struct instance *object, void *context)
{
	struct output *output = context;
	if (output->format == FORMAT_TEXT)
		add_text(&output->text, object);
	else
		add_row(output, object);
	return output_end_line(output);
}
