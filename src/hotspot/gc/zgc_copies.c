/*
 * A thread copies an object first and publishes the copy afterwards, unless another was faster.
 * Such a copy looks like any object; only its place among the published ones gives it away.
 */
#include "base/cleanup.h"
#include "hotspot/gc/probe.h"
#include "hotspot/gc/read_map.h"
#include "hotspot/gc/zgc_heap.h"
#include "hotspot/vm/flags.h"

/* A published copy, whose end is not known yet, or an open TLAB. */
struct landmark {
	uint64_t start;
	uint64_t tlab_end;
};

struct search {
	struct heap_map *map;
	VECTOR(struct landmark) landmarks;
	bool relocating;
	uint64_t min_tlab_size;
	struct probe probe;
};

/* What lies between two landmarks of a page. */
struct gap {
	struct range range;
	bool after_copy;
	bool before_copy;
	bool only_copies; /* no allocated object lies before it in the page */
};

static void add_copies(struct search *search, unsigned generation)
{
	const struct vm *vm = search->probe.vm;
	const struct vm_record *facts = &vm->model->vm;
	for (uint64_t granule = facts->heap_start; granule < facts->heap_end;
	     granule += Z_GRANULE) {
		struct z_forwarding forwarding;
		if (!z_find_forwarding(vm, generation, granule, &forwarding) ||
		    forwarding.start != granule)
			continue;
		search->relocating |= forwarding.users &&
				      z_heap_of(vm)->generations[generation].phase == Z_RELOCATING;
		/* No heap holds more objects than words. */
		for (uint64_t i = 0;
		     i < forwarding.length &&
		     search->landmarks.count < (facts->heap_end - facts->heap_start) / HEAP_WORD;
		     i++) {
			uint64_t copy = z_copy_at(vm, &forwarding, i);
			if (copy)
				VECTOR_PUSH(&search->landmarks, { copy, 0 });
		}
	}
}

/* The room that the object at an address takes, or 0 if there is none. */
static uint64_t block_size(struct search *search, const struct z_page *page, struct range range)
{
	struct probed_object object;
	if (!probe_object(&search->probe, range.start, range.end, &object))
		return 0;
	return align_up(object.size, UINT64_C(1) << z_alignment_shift(search->probe.vm, page));
}

static void hide(struct search *search, struct range range, enum item_kind kind, uint32_t detail)
{
	VECTOR_PUSH(&search->map->buffers,
		    { range.start, range.start, range.end, kind, detail, false });
}

static void judge_gap(struct search *search, const struct z_page *page, struct gap gap)
{
	const struct z_heap *heap = z_heap_of(search->probe.vm);
	struct range range = gap.range;
	if (range.start >= range.end)
		return;
	bool at_top = range.end == page->top, beside_copy = gap.after_copy || gap.before_copy;
	bool survivor = page->generation == Z_YOUNG && page->age;
	/* Only copies fill a survivor page. An old page that copies fill ends in a copy. */
	if (!page->in_place &&
	    (survivor ? beside_copy : page->generation == Z_OLD && gap.after_copy && at_top)) {
		hide(search, range, ITEM_FREE, 0);
		return;
	}
	/* With generations, nothing is copied into eden. */
	if (heap->generational && !page->age)
		return;

	/* Elsewhere copies lie among TLABs, which are longer and hold more than one object. */
	uint64_t size = block_size(search, page, range), length = range.end - range.start;
	bool lone = size == length || (gap.after_copy && (!size || length < search->min_tlab_size));
	bool suspect =
		search->relocating ? beside_copy || at_top : gap.after_copy && gap.before_copy;
	if (page->in_place || (lone && suspect))
		hide(search, range, ITEM_UNPARSED,
		     gap.only_copies && gap.after_copy && at_top && !page->in_place
			     ? UNPARSED_ALLOCATING
			     : UNPARSED_IN_COLLECTION);
}

static void search_page(struct search *search, const struct z_page *page, size_t next)
{
	struct gap gap = { .range.start = page->start, .only_copies = true };
	for (; next < search->landmarks.count; next++) {
		struct landmark landmark = search->landmarks.items[next];
		if (landmark.start >= page->top)
			break;
		gap.range.end = landmark.start;
		gap.before_copy = !landmark.tlab_end;
		judge_gap(search, page, gap);
		gap.only_copies &= gap.before_copy && gap.range.start == landmark.start;
		gap.after_copy = gap.before_copy;
		gap.range.start = landmark.tlab_end;
		if (gap.after_copy) {
			uint64_t size = block_size(search, page,
						   (struct range){ landmark.start, page->top });
			if (!size)
				return; /* the walk reports the damage */
			gap.range.start = landmark.start + size;
		}
	}
	gap.range.end = page->top;
	gap.before_copy = false;
	judge_gap(search, page, gap);
}

void z_hide_unpublished_copies(struct vm *vm, struct heap_map *map)
{
	const struct z_heap *heap = z_heap_of(vm);
	AUTO_FREE struct search *search = calloc(1, sizeof(*search));
	if (!search) {
		vm->model->failed = true;
		return;
	}
	search->map = map;
	search->min_tlab_size = vm_flag(vm, "MinTLABSize");
	probe_init(&search->probe, vm);
	for (unsigned generation = 0; generation < Z_GENERATIONS; generation++)
		add_copies(search, generation);
	VECTOR_FOR_EACH(thread, &vm->threads) {
		struct heap_buffer tlab;
		if (read_tlab(vm, thread->address, &tlab))
			VECTOR_PUSH(&search->landmarks, { tlab.start, tlab.end });
	}
	VECTOR_SORT(&search->landmarks, compare_by_start);

	size_t next = 0;
	for (const struct z_page *page = heap->pages; page < heap->pages + heap->page_count;
	     page++) {
		while (next < search->landmarks.count &&
		       search->landmarks.items[next].start < page->start)
			next++;
		if (page->type != Z_LARGE && z_is_recent(heap, page))
			search_page(search, page, next);
	}
	vm->model->failed |= search->landmarks.failed;
	vector_free(&search->landmarks);
}
