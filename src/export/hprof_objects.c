#include "export/hprof_objects.h"

#include "base/parallel.h"

#define INSTANCE_HEADER_SIZE (1 + ID_SIZE + 4 + ID_SIZE + 4)
#define ARRAY_HEADER_SIZE (1 + ID_SIZE + 4 + 4)

static inline uint64_t load_value(const uint8_t *bytes, unsigned size)
{
	return size == 4   ? load_u32(bytes)
	       : size == 8 ? load_u64(bytes)
	       : size == 1 ? *bytes
			   : load_u16(bytes);
}

/* An object may lie across two parts of the core, which need not be neighbours in its file. */
static const uint8_t *bytes_at(struct hprof_writer *writer, uint64_t address, uint64_t size,
			       uint8_t **copy)
{
	const uint8_t *bytes = graph_bytes(&writer->reader, address, size);
	if (LIKELY(bytes))
		return bytes;
	*copy = malloc(size);
	writer->segment.failed |= size && !*copy;
	return *copy && memory_read(writer->graph->memory, address, *copy, size) ? *copy : NULL;
}

static void dump_instance(struct hprof_writer *writer, const struct heap_item *object,
			  const struct dumped_class *class)
{
	uint8_t *copy = NULL;
	uint64_t address = object->range.start, size = object->range.end - address;
	const uint8_t *bytes = bytes_at(writer, address, size, &copy);
	char *out = bytes ? text_room(&writer->segment, INSTANCE_HEADER_SIZE + class->values_size)
			  : NULL;
	writer->losses.objects += !bytes;
	if (LIKELY(out)) {
		uint64_t kept_bits = writer->options->redact ? 0 : UINT64_MAX;
		out = put_be(put_be(out, HPROF_INSTANCE, 1), address, ID_SIZE);
		out = put_be(put_be(put_be(out, EMPTY_STACK_TRACE, 4), class->id, ID_SIZE),
			     class->values_size, 4);
		VECTOR_FOR_EACH(field, &class->fields) {
			bool fits = field->offset + (uint64_t)field->size <= size;
			out = field->size ? put_be(out,
						   fits ? load_value(bytes + field->offset,
								     field->size) &
								   kept_bits
							: 0,
						   field->size)
					  : put_id_in_slot(writer, out, address + field->offset);
		}
		writer->segment.count = out - writer->segment.items;
	}
	if (UNLIKELY(copy))
		free(copy);
}

static void add_elements(struct hprof_writer *writer, const struct dumped_class *class,
			 uint64_t address, uint64_t count)
{
	unsigned size = class->element_size;
	bool has_references = class->element_type == HPROF_OBJECT_TYPE;
	char *out = text_room(&writer->segment, count * (has_references ? ID_SIZE : size));
	AUTO_FREE uint8_t *copy = NULL;
	const uint8_t *bytes = has_references || writer->options->redact
				       ? NULL
				       : bytes_at(writer, address, count * size, &copy);
	if (!out)
		return;
	if (has_references) {
		for (uint64_t i = 0; i < count; i++)
			out = put_id_in_slot(writer, out, address + i * size);
	} else if (!bytes || size == 1) {
		out = (char *)(bytes ? memcpy(out, bytes, count) : memset(out, 0, count * size)) +
		      count * size;
	} else {
		for (uint64_t i = 0; i < count; i++)
			out = put_be(out, load_value(bytes + i * size, size), size);
	}
	writer->segment.count = out - writer->segment.items;
}

static bool is_readable(struct hprof_writer *writer, struct range range)
{
	if (LIKELY(graph_bytes(&writer->reader, range.start, range.end - range.start)))
		return true;
	for (struct span span; range.start < range.end; range.start += span.size)
		if (!(span = memory_view(writer->graph->memory, range.start)).bytes)
			return false;
	return true;
}

/* A long array has a record of its own, and is written in pieces. */
static void dump_array(struct hprof_writer *writer, const struct heap_item *array,
		       const struct dumped_class *class)
{
	bool has_references = class->element_type == HPROF_OBJECT_TYPE;
	uint64_t size = has_references ? ID_SIZE : class->element_size;
	uint64_t header_size = ARRAY_HEADER_SIZE + (has_references ? ID_SIZE : 1);
	uint64_t first = array->range.start + class->elements_offset;
	uint64_t length =
		(array->range.end - shape_detail(array->shape) - first) / class->element_size;
	if (UNLIKELY(class->is_flat_array || !is_readable(writer, array->range))) {
		writer->losses.objects++;
		return;
	}
	bool is_long = length * size > SEGMENT_SIZE;
	if (UNLIKELY(is_long)) {
		writer->losses.cut_arrays += length > (UINT32_MAX - header_size) / size;
		length = MIN(length, (UINT32_MAX - header_size) / size);
		flush_segment(writer, true);
	}
	add_be(&writer->segment, has_references ? HPROF_OBJECT_ARRAY : HPROF_PRIMITIVE_ARRAY, 1);
	add_be(&writer->segment, array->range.start, ID_SIZE);
	add_be(&writer->segment, (uint64_t)EMPTY_STACK_TRACE << 32 | length, 8);
	add_be(&writer->segment, has_references ? class->id : class->element_type,
	       has_references ? ID_SIZE : 1);
	if (LIKELY(!is_long)) {
		add_elements(writer, class, first, length);
		return;
	}
	write_segment(writer, header_size + length * size);
	for (uint64_t done = 0, step = SEGMENT_SIZE / size; done < length && !writer->output->err;
	     done += step) {
		add_elements(writer, class, first + done * class->element_size,
			     MIN(step, length - done));
		check_ids(writer);
		output_write(writer->output, &writer->segment);
	}
}

static void dump_chunk(struct hprof_writer *writer, const struct chunk *chunk)
{
	for (struct heap_item item = { 0 }; chunk_next(chunk, &item);) {
		uint32_t mirrored = mirrored_class(writer->graph, &item);
		if (!shape_is_object(item.shape) ||
		    (mirrored != NO_ID && writer->classes.items[mirrored].id == item.range.start))
			continue;
		const struct dumped_class *class = &writer->classes.items[shape_class(item.shape)];
		if (class->element_size)
			dump_array(writer, &item, class);
		else
			dump_instance(writer, &item, class);
		flush_segment(writer, false);
	}
	flush_segment(writer, true);
}

struct object_dump {
	struct hprof_writer *totals;
	const struct hprof_writer start; /* what each worker copies */
	struct turnstile turns;
	atomic_size_t next_chunk;
};

static void dump_chunks(void *context)
{
	struct object_dump *dump = context;
	struct hprof_writer writer = dump->start, *totals = dump->totals;
	size_t count = writer.graph->chunks.count;
	writer.turns = &dump->turns;
	writer.segment = (struct text){ 0 };
	for (bool failed = false; !failed && (writer.chunk = dump->next_chunk++) < count;) {
		writer.unfollowed = 0;
		writer.losses = (struct hprof_losses){ 0 };
		dump_chunk(&writer, &writer.graph->chunks.items[writer.chunk]);
		await_turn(writer.turns, writer.chunk);
		totals->unfollowed += writer.unfollowed;
		totals->losses.objects += writer.losses.objects;
		totals->losses.cut_arrays += writer.losses.cut_arrays;
		if (writer.options->progress)
			writer.options->progress("dump", writer.chunk, count);
		failed = writer.output->err;
		end_turn(writer.turns);
	}
	vector_free(&writer.segment);
}

void dump_objects(struct hprof_writer *writer)
{
	struct object_dump dump = { writer, *writer, .turns = TURNSTILE };
	parallel_run(writer->options->jobs, dump_chunks, &dump);
}
