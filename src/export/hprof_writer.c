#include "export/hprof_writer.h"

uint64_t string_id_for(struct hprof_writer *writer, const char *text)
{
	struct text *out = &writer->output->text;
	size_t length = strlen(text);
	/* The id is odd, so it is never that of an object. */
	uint64_t id = hash_bytes(text, length) >> 1 | 1;
	if (id_map_visit(&writer->strings, id)) {
		begin_record(out, HPROF_UTF8, ID_SIZE + length);
		add_be(out, id, ID_SIZE);
		text_bytes(out, text, length);
	}
	return id;
}

uint64_t object_id(struct hprof_writer *writer, uint64_t target)
{
	uint64_t start = graph_object_start(&writer->reader, target);
	writer->unfollowed += !start;
	return start;
}

void check_ids(struct hprof_writer *writer)
{
	for (size_t i = 0; i < writer->unchecked_count; i++)
		put_be(writer->segment.items + writer->unchecked[i].offset,
		       object_id(writer, writer->unchecked[i].target), ID_SIZE);
	writer->unchecked_count = 0;
}

void write_segment(struct hprof_writer *writer, uint64_t length)
{
	check_ids(writer);
	if (writer->turns)
		await_turn(writer->turns, writer->chunk);
	begin_record(&writer->output->text, HPROF_SEGMENT, length);
	output_flush(writer->output);
	output_write(writer->output, &writer->segment);
}
