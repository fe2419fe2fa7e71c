#include "view/objects.h"
#include "view/row.h"

#define ADDRESS_WIDTH 14
#define NUMBER_WIDTH 10
#define SPACE_WIDTH 9

#define OBJECT_COLUMNS(X) X(address) X(size) X(space) X(class) X(length)
enum {
	OBJECT_COLUMNS(COLUMN_NUMBER)
};
static const char *const object_columns[] = { OBJECT_COLUMNS(COLUMN_NAME) };

struct object {
	uint64_t address;
	uint64_t size;
	const char *space;
	const char *class_name;
	int64_t length; /* -1 unless an array */
};

static void add_text(struct text *text, const struct object *object)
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

static void add_row(struct output *output, const struct object *object)
{
	struct row row = row_begin(&output->text, output->format, COLUMNS(object_columns));
	row_address(&row, COLUMN_address, object->address);
	row_number(&row, COLUMN_size, (int64_t)object->size);
	row_string(&row, COLUMN_space, object->space);
	row_string(&row, COLUMN_class, object->class_name);
	if (object->length >= 0)
		row_number(&row, COLUMN_length, object->length);
	row_end(&row);
}

static bool write_object(struct output *output, const struct heap_item *item, const char *space)
{
	const struct class_record *class = index_class(output->index, shape_class(item->shape));
	struct object object = {
		.address = item->range.start,
		.size = item->range.end - item->range.start,
		.space = space,
		.class_name = index_string(output->index, class->name),
		.length = -1,
	};
	if (class->element_size) {
		uint64_t overhead = (uint64_t) class->size + shape_detail(item->shape);
		if (overhead > object.size)
			index_mark_damaged(output->index);
		object.length = (int64_t)((object.size - overhead) / class->element_size);
	}
	if (output->format == FORMAT_TEXT)
		add_text(&output->text, &object);
	else
		add_row(output, &object);
	return output_end_line(output);
}

static bool is_wanted(const struct id_map *wanted, uint64_t shape)
{
	return shape_is_object(shape) && id_map_get(wanted, shape_class(shape)) != NO_ID;
}

static bool write_chunk(struct output *output, const struct chunk_record *record,
			const struct id_map *wanted)
{
	struct chunk chunk;
	if (!index_chunk_data(output->index, record, &chunk))
		return false;
	uint64_t left = 0;
	for (unsigned i = 0; i < chunk.header.palette_count; i++) {
		if (is_wanted(wanted, chunk.palette[i].shape))
			left += chunk.palette[i].count;
	}

	const char *space = index_string(output->index, record->space);
	struct heap_item item = { 0 };
	while (left) {
		if (!chunk_next(&chunk, &item)) {
			index_mark_damaged(output->index);
			return false;
		}
		if (!is_wanted(wanted, item.shape))
			continue;
		if (!write_object(output, &item, space))
			return false;
		left--;
	}
	return true;
}

void objects_write(struct output *output, const struct class_matches *classes)
{
	AUTO(id_map_free) struct id_map wanted = { 0 };
	for (size_t i = 0; i < classes->count; i++)
		id_map_visit(&wanted, classes->items[i].id);
	output->text.failed |= wanted.failed;

	output_heading(output, COLUMNS(object_columns),
		       "address         size        space      class");
	const struct epoch_record *heap = index_epoch(output->index, output->epoch);
	for (uint64_t i = 0; i < heap->chunk_count; i++) {
		if (!write_chunk(output, index_chunk(output->index, heap->first_chunk + i),
				 &wanted))
			break;
	}
}
