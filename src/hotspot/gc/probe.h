/*
 * Decodes the object at an address. One probe serves one thread, and remembers the classes and
 * the run of memory that it saw last, so that most objects need neither a lock nor a search.
 */
#pragma once

#include "hotspot/vm/header.h"
#include "model/chunk.h"

#define CLASS_CACHE_BITS 12

struct cached_class {
	uint64_t bits;              /* the class pointer as a header stores it */
	uint32_t id;                /* NO_ID for an unloaded class */
	uint32_t size;              /* as in class_record; 0 if the bits name no class */
	uint16_t stack_size_offset; /* stack chunks: the field that counts the words of frames */
	uint16_t frames_offset;
	uint8_t kind;
	uint8_t element_size;
	bool ordinary; /* a loaded class whose objects take their size from the header alone */
};

struct probe {
	struct vm *vm;
	struct header_format format;
	uint64_t alignment;
	unsigned slot_shift; /* drops the bits of a class pointer that tell no classes apart */
	struct range window; /* a whole header can be read at each address in it */
	const uint8_t *window_bytes;
	uint8_t straddling_header[HEADER_BYTES];
	struct cached_class classes[1 << CLASS_CACHE_BITS];
};

struct probed_object {
	uint64_t mark;
	uint64_t shape;
	uint64_t size;
};

void probe_init(struct probe *probe, struct vm *vm);

/* The HEADER_BYTES at an address, or NULL. Moves the window there. */
const uint8_t *probe_header(struct probe *probe, uint64_t address);

static inline struct cached_class *probe_class_slot(struct probe *probe, uint64_t bits)
{
	return &probe->classes[(bits >> probe->slot_shift) % COUNT_OF(probe->classes)];
}

/* The size and shape of an object of an ordinary class. The size may be absurdly large. */
static inline uint64_t ordinary_size(const struct probe *probe, const struct cached_class *class,
				     const uint8_t *header, uint64_t *shape)
{
	*shape = shape_of(ITEM_OBJECT, class->id, 0);
	if (!class->element_size)
		return class->size;
	uint64_t length = load_u32(header + probe->format.length_offset);
	uint64_t used = class->size + length * class->element_size;
	uint64_t size = align_up(used, probe->alignment);
	*shape = shape_of(ITEM_OBJECT, class->id, size - used);
	return length <= INT32_MAX ? size : UINT64_MAX;
}

/* False unless a class is named there and the object ends by `limit`. Ignores the mark. */
bool probe_object(struct probe *probe, uint64_t address, uint64_t limit,
		  struct probed_object *object);

/* Whether an object that is not being collected can have this mark word. */
bool probe_mark_is_plausible(const struct probe *probe, uint64_t mark);
