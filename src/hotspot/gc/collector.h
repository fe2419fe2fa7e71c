/* What differs between garbage collectors. Each has a file in this folder. */
#pragma once

#include "hotspot/gc/heap_map.h"

#define POSSIBLE_COPIES 2
#define Z_COLOUR_BITS 16

/* Functions other than add_spaces may be NULL. Those with a const VM run on several threads. */
struct collector {
	const char *name;
	const char *flag;
	enum capability capability;
	bool has_card_table;
	bool frees_only_in_pauses; /* it moves and frees objects and classes only then */
	uint64_t claimed_mark; /* if set, the mark of an object whose copy may or may not exist */

	/*
	 * Runs once, before any reference is read. It may correct the heap's range, add regions,
	 * and leave one block from malloc() in `vm->collector_state`.
	 */
	void (*open)(struct vm *vm);

	void (*add_spaces)(struct vm *vm, struct heap_map *map);

	/* The present address of the object that a non-null reference names; 0 if not known. */
	uint64_t (*current_object)(const struct vm *vm, uint64_t reference);

	/* The i-th of POSSIBLE_COPIES places to which a stale address may have moved, or 0. */
	uint64_t (*possible_copy)(const struct vm *vm, uint64_t address, unsigned i);

	/* For a heap that is mapped several times: the same place in the model's range. */
	uint64_t (*main_view)(const struct vm *vm, uint64_t address);

	/*
	 * In a SPACE_EVACUATING space: where the object has been copied to, or 0. Without this
	 * function, the mark word tells.
	 */
	uint64_t (*forwardee)(const struct vm *vm, const struct heap_space *space, uint64_t object);

	/* The first live object at or after an address, or else the space's `marked_until`. */
	uint64_t (*next_live)(const struct vm *vm, const struct heap_space *space,
			      uint64_t address);

	/* The space's marks as a bit for each word, or NULL if they have another form. */
	const uint8_t *(*marks_of)(const struct vm *vm, const struct heap_space *space);

	/* Whether the spaces' `marked_bytes` are what the collector itself has counted. */
	bool (*confirms_marks)(const struct vm *vm, const struct heap_map *map);

	/*
	 * In a SPACE_FREE_LIST space: the size of the free block at an address, or 0 if none is
	 * there; and the size of the block that an object takes.
	 */
	uint64_t (*free_block_size)(const struct vm *vm, const struct heap_space *space,
				    uint64_t address);
	uint64_t (*object_block_size)(const struct vm *vm, uint64_t object_size);

	/*
	 * Whether five words of the C heap are one of the collector's open buffers for copies.
	 * Without this function, those buffers are HotSpot's common PLABs.
	 */
	bool (*match_copy_buffer)(const struct vm *vm, const uint64_t words[5],
				  struct heap_buffer *buffer);

	/* Runs in any pause, to set the spaces' `moving_from`. */
	void (*find_compaction)(struct vm *vm, struct heap_map *map);
};

extern const struct collector cms_collector, epsilon_collector, g1_collector, parallel_collector,
	serial_collector, shenandoah_collector, z_collector;

/* Generational ZGC keeps a colour in the low bits, even of null. */
static inline bool is_null_reference(const struct vm *vm, uint64_t bits)
{
	return !(vm->collector->capability == CAP_Z ? bits >> Z_COLOUR_BITS : bits);
}
