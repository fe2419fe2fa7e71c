/* ZGC, with and without generations: each page is a space. */
#include "hotspot/gc/collector.h"
#include "hotspot/gc/zgc_heap.h"
#include "hotspot/vm/counters.h"

static const char *name_of(const struct z_heap *heap, const struct z_page *page)
{
	if (!heap->generational)
		return "heap";
	return page->generation == Z_OLD ? "old" : "young";
}

/* Finds out whether the page is being relocated, and reads the marks that go with that. */
static void read_relocation(const struct vm *vm, struct z_page *page)
{
	const struct z_heap *heap = z_heap_of(vm);
	bool renewed = page->cycle == heap->generations[page->generation].cycle;
	for (unsigned id = 0; id < Z_GENERATIONS; id++) {
		struct z_forwarding forwarding;
		if (heap->generations[id].phase != Z_RELOCATING ||
		    !z_find_forwarding(vm, id, page->start, &forwarding))
			continue;
		/* A forwarding table outlives its page, whose addresses may be reused. */
		page->in_place = renewed && forwarding.users < 0;
		page->evacuating = page->in_place || (!renewed && id == page->generation &&
						      forwarding.page == page->address);
		if (page->evacuating) {
			page->source = id;
			page->marks =
				z_read_marks(vm, page, forwarding.page, &heap->generations[id]);
			return;
		}
	}
	page->marks = z_read_marks(vm, page, page->address, &heap->generations[page->generation]);
}

static void add_part(struct vm *vm, struct heap_map *map, const struct z_page *page,
		     unsigned traits, struct space_record part)
{
	const struct z_heap *heap = z_heap_of(vm);
	traits |= page->type == Z_LARGE    ? SPACE_ONE_OBJECT
		  : page->type == Z_MEDIUM ? SPACE_FREE_LIST
					   : 0;
	struct heap_space *space =
		heap_map_add(map, vm, name_of(heap, page), traits, part.start, part.top, part.end);
	if (!space)
		return;
	space->handle = page - heap->pages;
	if (page->marks.bits && (!page->in_place || (traits & SPACE_EVACUATING)))
		space->marked_until = part.top;
}

static void add_page(struct vm *vm, struct heap_map *map, const struct z_page *page)
{
	const struct z_generation *generation = &z_heap_of(vm)->generations[page->generation];
	if (!page->in_place) {
		bool allocating = !page->age && page->cycle >= generation->cycle;
		add_part(vm, map, page,
			 (allocating ? SPACE_ALLOCATING : 0) |
				 (page->evacuating ? SPACE_EVACUATING : 0),
			 (struct space_record){ page->start, page->top, page->end, 0, 0 });
		return;
	}
	add_part(vm, map, page, 0,
		 (struct space_record){ page->start, page->top, page->top, 0, 0 });
	if (page->marks.bits)
		add_part(vm, map, page, SPACE_EVACUATING,
			 (struct space_record){ page->top, page->end, page->end, 0, 0 });
	else
		map->damaged_spaces++;
}

/* Marking erases a page's earlier marks, which alone tell the dead objects of unloaded classes. */
static void bound_unmarked_pages(const struct z_heap *heap, struct heap_map *map)
{
	VECTOR_FOR_EACH(space, &map->spaces) {
		const struct z_page *page = &heap->pages[space->handle];
		if (page->type == Z_LARGE || page->marks.bits)
			continue;
		/* A page that ages in place loses its marks too. Only old cycles unload classes. */
		if (!z_is_recent(heap, page) || (page->age && heap->generations[Z_OLD].cycle > 1))
			space->unmarked_until = space->record.top;
	}
}

static void add_spaces(struct vm *vm, struct heap_map *map)
{
	struct z_heap *heap = vm->collector_state;
	map->damaged_spaces += !heap || heap->damaged;
	if (!heap)
		return;
	bool tables_lost = false;
	for (struct z_page *page = heap->pages; page < heap->pages + heap->page_count; page++) {
		const struct z_generation *generation = &heap->generations[page->generation];
		read_relocation(vm, page);
		add_page(vm, map, page);
		tables_lost |= !generation->forwardings || page->cycle > generation->cycle;
	}
	z_hide_unpublished_copies(vm, map);
	if (tables_lost)
		model_note(vm->model, NOTE_PARTIAL, PART_HEAP,
			   "ZGC's forwarding tables were not found; an object that it was moving "
			   "may be counted twice");
	else if (may_have_unloaded_classes(vm))
		bound_unmarked_pages(heap, map);
}

static uint64_t main_view(const struct vm *vm, uint64_t address)
{
	const struct z_heap *heap = z_heap_of(vm);
	return heap && address ? heap->base + (address & heap->offset_mask) : address;
}

static uint64_t possible_copy(const struct vm *vm, uint64_t address, unsigned generation)
{
	struct z_forwarding forwarding;
	return z_find_forwarding(vm, generation, address, &forwarding)
		       ? z_find_copy(vm, &forwarding, address)
		       : 0;
}

static uint64_t forwardee(const struct vm *vm, const struct heap_space *space, uint64_t object)
{
	return possible_copy(vm, object, z_heap_of(vm)->pages[space->handle].source);
}

static uint64_t next_live(const struct vm *vm, const struct heap_space *space, uint64_t address)
{
	const struct z_page *page = &z_heap_of(vm)->pages[space->handle];
	return MIN(z_next_marked(vm, page, address), space->marked_until);
}

/* A medium page has no free blocks, only padding after each object. */
static uint64_t object_block_size(const struct vm *vm, uint64_t object_size)
{
	return align_up(object_size, UINT64_C(1) << z_heap_of(vm)->medium_shift);
}

const struct collector z_collector = {
	.name = "ZGC",
	.flag = "UseZGC",
	.capability = CAP_Z,
	.open = z_read_heap,
	.add_spaces = add_spaces,
	.current_object = z_current_object,
	.possible_copy = possible_copy,
	.main_view = main_view,
	.forwardee = forwardee,
	.next_live = next_live,
	.object_block_size = object_block_size,
};
