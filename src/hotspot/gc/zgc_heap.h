/*
 * ZGC's pages, marks and forwarding tables, for both of its kinds. The state is the VM's
 * `collector_state`, and does not change once it is read. Addresses are in the heap's main view.
 */
#pragma once

#include "hotspot/gc/heap_map.h"

#define Z_GRANULE_SHIFT 21
#define Z_GRANULE (UINT64_C(1) << Z_GRANULE_SHIFT)

enum z_page_type {
	Z_SMALL,
	Z_MEDIUM,
	Z_LARGE
};
enum z_phase {
	Z_MARKING,
	Z_MARKED,
	Z_RELOCATING
};

/* Without generations, everything counts as young. */
enum z_generation_id {
	Z_YOUNG,
	Z_OLD,
	Z_GENERATIONS
};

struct z_entries {
	struct vm_entry heap, heap_size, allocator, page_table, table_items, forwarding_table,
		relocator_size;
	struct vm_entry page_type, page_cycle, page_range, page_top, range_end, range_size;
	struct vm_entry forwarding_size, forwarding_range, forwarding_shift, forwarding_length,
		forwarding_users;
	struct vm_entry globals, offset_mask, good_mask, finalizable_bit, phase, cycle;
};

struct z_generation {
	uint64_t forwardings; /* a pointer for each granule; 0 if the generation was not found */
	uint32_t phase;       /* enum z_phase */
	uint32_t cycle;       /* goes up when marking starts */
};

/* A page's marks: two bits for each place of an object, in 64 segments that are cleared lazily. */
struct z_marks {
	uint64_t bits; /* 0 if the page has none */
	uint64_t bit_count;
	uint64_t live_segments;
};

struct z_page {
	uint64_t address; /* of the ZPage */
	uint64_t start, top, end;
	uint32_t cycle; /* of its generation, when it was last given to an allocator */
	uint8_t type;   /* enum z_page_type */
	uint8_t generation;
	uint8_t age;
	bool in_place;        /* being compacted: copies lie below the top, and originals above */
	bool evacuating;      /* its objects are being relocated */
	uint8_t source;       /* if so, the generation whose table tells where */
	struct z_marks marks; /* complete ones only */
};

struct z_heap {
	struct z_entries entries;
	bool generational;
	bool damaged;
	uint64_t base; /* of the main view */
	uint64_t offset_mask;
	uint64_t good_mask;
	unsigned medium_shift; /* of the alignment of objects in medium pages */
	struct z_generation generations[Z_GENERATIONS];
	size_t page_count;
	struct z_page pages[]; /* ascending */
};

/* The table of one page of a relocation set. It outlives the page, until the next marking ends. */
struct z_forwarding {
	uint64_t start;
	uint64_t page; /* the ZPage, which is valid only while `users` is not 0 */
	uint64_t entries;
	uint64_t length;
	unsigned shift;
	int32_t users; /* 0 once all objects have moved; negative when they move in place */
};

/* Reads the state and sets the heap's range. Turns ZGC's capability off if it lacks entries. */
void z_read_heap(struct vm *vm);

/* zgc_marks.c: finds the marks in a ZPage that describes the page, if they are complete. */
struct z_marks z_read_marks(const struct vm *vm, const struct z_page *page, uint64_t owner,
			    const struct z_generation *generation);

/* The first marked object at or after an address, or else the page's end. */
uint64_t z_next_marked(const struct vm *vm, const struct z_page *page, uint64_t address);

/* zgc_forwarding.c: false if the address is not in the generation's last relocation set. */
bool z_find_forwarding(const struct vm *vm, unsigned generation, uint64_t address,
		       struct z_forwarding *forwarding);

/* Supplies `forwarding_users` to a VM that does not export it. False if the heap refutes it. */
bool z_find_users(const struct vm *vm, struct z_heap *heap);

/* The published copy of the object that was at an address, or 0. */
uint64_t z_find_copy(const struct vm *vm, const struct z_forwarding *forwarding, uint64_t address);

/* Where the copy in one of a table's entries is, or 0 if the entry is empty. */
uint64_t z_copy_at(const struct vm *vm, const struct z_forwarding *forwarding, uint64_t index);
uint64_t z_current_object(const struct vm *vm, uint64_t reference);

/* zgc_copies.c: adds buffers that hide the copies to which no forwarding table leads. */
void z_hide_unpublished_copies(struct vm *vm, struct heap_map *map);

static inline const struct z_heap *z_heap_of(const struct vm *vm)
{
	return vm->collector_state;
}

/* Whether no whole marking has passed over the page since it was filled. */
static inline bool z_is_recent(const struct z_heap *heap, const struct z_page *page)
{
	const struct z_generation *generation = &heap->generations[page->generation];
	return page->cycle + (generation->phase == Z_MARKING) >= generation->cycle;
}

static inline unsigned z_alignment_shift(const struct vm *vm, const struct z_page *page)
{
	if (page->type == Z_SMALL)
		return __builtin_ctz(vm->model->vm.alignment);
	return page->type == Z_MEDIUM ? z_heap_of(vm)->medium_shift : Z_GRANULE_SHIFT;
}
