/* What the parts of the HPROF writer share. All numbers of the format are big-endian. */
#pragma once

#include "base/turnstile.h"
#include "emit/output.h"
#include "export/hprof_options.h"
#include "heap/graph.h"

#define ID_SIZE 8

/* Nearly every chunk needs less, so its worker need not wait for its turn until it is done. */
#define SEGMENT_SIZE MIB

/* The stack trace that every class and object is said to have been allocated at. */
#define EMPTY_STACK_TRACE 1

enum hprof_record {
	HPROF_UTF8 = 0x01,
	HPROF_LOAD_CLASS = 0x02,
	HPROF_FRAME = 0x04,
	HPROF_STACK_TRACE = 0x05,
	HPROF_SEGMENT = 0x1c,
	HPROF_END = 0x2c,
};

enum hprof_item {
	HPROF_ROOT_JNI_GLOBAL = 0x01,
	HPROF_ROOT_JNI_LOCAL = 0x02,
	HPROF_ROOT_JAVA_FRAME = 0x03,
	HPROF_ROOT_STICKY_CLASS = 0x05,
	HPROF_ROOT_MONITOR = 0x07,
	HPROF_ROOT_THREAD = 0x08,
	HPROF_CLASS = 0x20,
	HPROF_INSTANCE = 0x21,
	HPROF_OBJECT_ARRAY = 0x22,
	HPROF_PRIMITIVE_ARRAY = 0x23,
	HPROF_ROOT_UNKNOWN = 0xff,
};

#define HPROF_OBJECT_TYPE 2

struct dumped_field {
	uint32_t offset;
	uint8_t size; /* 0 for a reference */
};

/* How the instances of a class are written. */
struct dumped_class {
	uint64_t id;
	VECTOR(struct dumped_field) fields; /* its own first */
	uint32_t values_size;
	uint32_t elements_offset;
	uint8_t element_size;
	uint8_t element_type;
	bool is_flat_array; /* HPROF has no form for it */
};

#define MAX_UNCHECKED_IDS 64

/* A place in the waiting items that is to get the id for a reference. */
struct unchecked_id {
	size_t offset;
	uint64_t target;
};

struct hprof_writer {
	struct output *output;
	const struct graph *graph;
	struct graph_reader reader;
	const struct hprof_options *options;
	struct hprof_losses losses;
	VECTOR(struct dumped_class) classes;
	struct id_map strings;        /* as keys: ids that have been written */
	struct id_map dumped_keepers; /* as keys: those whose dependencies a class has listed */
	VECTOR(uint32_t) java_frames_before; /* by frame of the index, and one more */
	struct text segment;                 /* the items that wait for their record */
	uint64_t unfollowed; /* references that lead to no object, dead objects' too */
	struct unchecked_id unchecked[MAX_UNCHECKED_IDS];
	size_t unchecked_count;

	/* A worker has a copy of the writer, and writes only when it is its chunk's turn. */
	struct turnstile *turns;
	uint64_t chunk;
};

static inline char *put_be(char *out, uint64_t value, unsigned size)
{
	value = __builtin_bswap64(value << (64 - 8 * size));
	memcpy(out, &value, sizeof(value));
	return out + size;
}

static inline void add_be(struct text *text, uint64_t value, unsigned size)
{
	char *end = text_room(text, 0);
	if (LIKELY(end))
		text->count = put_be(end, value, size) - text->items;
}

static inline void begin_record(struct text *text, enum hprof_record tag, uint32_t length)
{
	add_be(text, tag, 1);
	add_be(text, 0, 4);
	add_be(text, length, 4);
}

/* The id of a string. Its record is written when the id is first asked for. */
uint64_t string_id_for(struct hprof_writer *writer, const char *text);

/* The id of the object that a reference leads to; 0, and counted, if there is none. */
uint64_t object_id(struct hprof_writer *writer, uint64_t target);

/* The same for the reference in a slot, and 0 for null. */
static inline uint64_t id_in_slot(struct hprof_writer *writer, uint64_t slot)
{
	struct slot_value value;
	return graph_read_slot(&writer->reader, slot, &value) ? object_id(writer, value.target) : 0;
}

/* Fills the places of the unchecked ids. */
void check_ids(struct hprof_writer *writer);

/*
 * Puts id_in_slot() into the room of the waiting items. The check of its target is put off, so that
 * many can be fetched from memory side by side.
 */
static inline char *put_id_in_slot(struct hprof_writer *writer, char *out, uint64_t slot)
{
	struct slot_value value;
	if (!graph_read_slot(&writer->reader, slot, &value))
		return put_be(out, 0, ID_SIZE);
	if (writer->unchecked_count == MAX_UNCHECKED_IDS)
		check_ids(writer);
	graph_prefetch_number(writer->graph, value.target);
	writer->unchecked[writer->unchecked_count++] =
		(struct unchecked_id){ out - writer->segment.items, value.target };
	return out + ID_SIZE;
}

/* Begins a segment of this length with the waiting items. */
void write_segment(struct hprof_writer *writer, uint64_t length);

/* Writes the waiting items if there are many, or with `all` if there are any. */
static inline void flush_segment(struct hprof_writer *writer, bool all)
{
	if (writer->segment.count > (all ? 0 : SEGMENT_SIZE) || writer->segment.failed)
		write_segment(writer, writer->segment.count);
}
