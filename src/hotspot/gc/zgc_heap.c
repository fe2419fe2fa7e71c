#include "hotspot/gc/zgc_heap.h"

#include <stdio.h>

#include "base/cleanup.h"
#include "hotspot/vm/flags.h"

#define MAX_OFFSET_BITS 44
#define MAX_HEAP_STRUCTURE (64 * KIB)

/* The heap reserves this many times its maximum size in addresses. */
#define RESERVATION_RATIO 16

/* A medium page takes a 32nd of the heap, up to 32 MB, and has 8,192 places for objects. */
#define MEDIUM_PAGES_PER_HEAP 32
#define MAX_MEDIUM_PAGE (16 * Z_GRANULE)
#define MEDIUM_PLACES_SHIFT 13

/* A generation's phase and cycle lie within this many words of the start of its relocation set. */
#define PHASE_SEARCH_WORDS 20

/* A '?' in the keys stands for Z, or for X, as JDK 21 to 23 name the older ZGC. */
static struct vm_entry find(const struct vm *vm, char letter, const char *pattern)
{
	char keys[128];
	snprintf(keys, sizeof(keys), "%s", pattern);
	for (char *mark = keys; (mark = strchr(mark, '?'));)
		*mark = letter;
	return vmstructs_find(&vm->tables, keys);
}

static struct z_entries find_z_entries(const struct vm *vm, char letter)
{
	return (struct z_entries){
		.heap = find(vm, letter, "?CollectedHeap::_heap"),
		.heap_size = find(vm, letter, "sizeof ?Heap"),
		.allocator = find(vm, letter, "?Heap::_page_allocator"),
		.page_table = find(vm, letter, "?Heap::_page_table"),
		.table_items = find(vm, letter, "?GranuleMapForPageTable::_map"),
		.forwarding_table = find(vm, letter, "?Heap::_forwarding_table"),
		.relocator_size = find(vm, letter, "sizeof ?Relocate"),
		.page_type = find(vm, letter, "?Page::_type"),
		.page_cycle = find(vm, letter, "?Page::_seqnum"),
		.page_range = find(vm, letter, "?Page::_virtual"),
		.page_top = find(vm, letter, "?Page::_top"),
		.range_end = find(vm, letter, "?VirtualMemory::_end"),
		.range_size = find(vm, letter, "?VirtualMemory::_size"),
		.forwarding_size = find(vm, letter, "sizeof ?Forwarding"),
		.forwarding_range = find(vm, letter, "?Forwarding::_virtual"),
		.forwarding_shift = find(vm, letter, "?Forwarding::_object_alignment_shift"),
		.forwarding_length = find(vm, letter, "?Forwarding::_entries"),
		.forwarding_users = find(vm, letter, "?Forwarding::_ref_count"),
		.globals = find(vm, letter, "?GlobalsForVMStructs::_instance_p"),
		.offset_mask = find(vm, letter, "?GlobalsForVMStructs::_?AddressOffsetMask"),
		.good_mask = find(vm, letter,
				  "?GlobalsForVMStructs::_?AddressGoodMask|"
				  "?GlobalsForVMStructs::_?PointerLoadGoodMask"),
		.finalizable_bit =
			find(vm, letter, "?GlobalsForVMStructs::_?AddressMetadataFinalizable"),
		.phase = find(vm, letter, "?GlobalsForVMStructs::_?GlobalPhase"),
		.cycle = find(vm, letter, "?GlobalsForVMStructs::_?GlobalSeqNum"),
	};
}

/* Names each entry as the generational kind does. */
static const char *first_lacking(const struct z_entries *entries)
{
	bool older = entries->forwarding_table.present || entries->finalizable_bit.present;
	const struct {
		bool is_there;
		const char *name;
	} needs[] = {
		{ entries->table_items.present, "ZGranuleMapForPageTable::_map" },
		{ entries->heap.present, "ZCollectedHeap::_heap" },
		{ entries->page_table.present, "ZHeap::_page_table" },
		{ entries->page_type.present, "ZPage::_type" },
		{ entries->page_cycle.present, "ZPage::_seqnum" },
		{ entries->page_range.present, "ZPage::_virtual" },
		{ entries->page_top.present, "ZPage::_top" },
		{ entries->range_size.present || entries->range_end.present,
		  "ZVirtualMemory::_size|ZVirtualMemory::_end" },
		{ entries->forwarding_size.present, "sizeof ZForwarding" },
		{ entries->forwarding_range.present, "ZForwarding::_virtual" },
		{ entries->forwarding_shift.present, "ZForwarding::_object_alignment_shift" },
		{ entries->forwarding_length.present, "ZForwarding::_entries" },
		{ entries->globals.present, "ZGlobalsForVMStructs::_instance_p" },
		{ entries->offset_mask.present, "ZGlobalsForVMStructs::_ZAddressOffsetMask" },
		{ entries->good_mask.present, "ZGlobalsForVMStructs::_ZPointerLoadGoodMask" },
		{ older || entries->heap_size.present, "sizeof ZHeap" },
		{ older || entries->allocator.present, "ZHeap::_page_allocator" },
		{ older || entries->relocator_size.present, "sizeof ZRelocate" },
		{ !older || entries->forwarding_table.present, "ZHeap::_forwarding_table" },
		{ !older || entries->phase.present, "ZGlobalsForVMStructs::_ZGlobalPhase" },
		{ !older || entries->cycle.present, "ZGlobalsForVMStructs::_ZGlobalSeqNum" },
	};
	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (!needs[i].is_there)
			return needs[i].name;
	return NULL;
}

static uint64_t read_global(const struct vm *vm, const struct z_entries *entries,
			    struct vm_entry pointer, unsigned width)
{
	return memory_unsigned(vm->memory, vm_get(vm, vm_static(vm, entries->globals), pointer),
			       width);
}

/*
 * A generation's relocator and its relocation set are neighbours, and both begin with a pointer
 * back to it. The set is followed by three counters, the phase and the cycle, and then a lock.
 */
static bool find_phase(const struct vm *vm, const struct z_entries *entries, struct range owner,
		       struct z_generation *generation)
{
	for (uint64_t at = owner.start; at < owner.end; at += POINTER_SIZE) {
		uint64_t set = at + entries->relocator_size.value;
		if (memory_u64(vm->memory, at) != owner.start ||
		    memory_u64(vm->memory, set) != owner.start)
			continue;
		for (unsigned i = PHASE_SEARCH_WORDS; i > 0; i--) {
			uint64_t word = vm_pointer_at(vm, set, i);
			generation->phase = (uint32_t)word;
			generation->cycle = word >> 32;
			if (generation->phase <= Z_RELOCATING && generation->cycle)
				return true;
		}
	}
	return false;
}

/* Both generations are members of the heap, and no table describes them. They begin like this. */
struct generation_prefix {
	uint64_t vtable;
	uint8_t id;
	uint64_t allocator;
	uint64_t page_table;
	uint64_t granule_count;
	uint64_t forwardings;
};

static void find_generations(const struct vm *vm, struct z_heap *heap, uint64_t address)
{
	const struct z_entries *entries = &heap->entries;
	uint64_t end = address + MIN(entries->heap_size.value, MAX_HEAP_STRUCTURE);
	for (uint64_t at = address; at < end; at += POINTER_SIZE) {
		struct generation_prefix prefix;
		struct z_generation found;
		if (memory_read(vm->memory, at, &prefix, sizeof(prefix)) &&
		    prefix.id < Z_GENERATIONS &&
		    prefix.allocator == address + entries->allocator.value &&
		    prefix.page_table == address + entries->page_table.value &&
		    prefix.granule_count &&
		    prefix.granule_count <= (heap->offset_mask + 1) / Z_GRANULE &&
		    find_phase(vm, entries, (struct range){ at, end }, &found)) {
			found.forwardings = prefix.forwardings;
			heap->generations[prefix.id] = found;
		}
	}
}

static bool read_globals(const struct vm *vm, struct z_heap *heap, uint64_t address)
{
	const struct z_entries *entries = &heap->entries;
	heap->generational = !entries->forwarding_table.present;
	heap->offset_mask = read_global(vm, entries, entries->offset_mask, POINTER_SIZE);
	heap->good_mask = read_global(vm, entries, entries->good_mask, POINTER_SIZE);
	uint64_t medium_size = MAX(vm_flag(vm, "MaxHeapSize") / MEDIUM_PAGES_PER_HEAP, Z_GRANULE);
	heap->medium_shift =
		63 - __builtin_clzll(MIN(medium_size, MAX_MEDIUM_PAGE)) - MEDIUM_PLACES_SHIFT;
	uint64_t span = heap->offset_mask + 1;
	if (heap->offset_mask >> MAX_OFFSET_BITS || span < Z_GRANULE || !powerof2(span) ||
	    !heap->good_mask)
		return false;
	if (heap->generational) {
		heap->base = span;
		find_generations(vm, heap, address);
		return true;
	}
	/* The bits above an offset: marked (even cycle), marked (odd), remapped, finalizable. */
	heap->base = span << 2;
	heap->generations[Z_YOUNG] = (struct z_generation){
		vm_get(vm, address + entries->forwarding_table.value, entries->table_items),
		read_global(vm, entries, entries->phase, sizeof(uint32_t)),
		read_global(vm, entries, entries->cycle, sizeof(uint32_t)),
	};
	return read_global(vm, entries, entries->finalizable_bit, POINTER_SIZE) == span << 3;
}

static bool read_page(const struct vm *vm, const struct z_heap *heap, uint64_t address,
		      struct z_page *page)
{
	const struct z_entries *entries = &heap->entries;
	uint64_t range = address + entries->page_range.value;
	uint64_t start = memory_u64(vm->memory, range);
	uint64_t end = entries->range_size.present ? start + vm_get(vm, range, entries->range_size)
						   : vm_get(vm, range, entries->range_end);
	uint64_t top = memory_u64(vm->memory, address + entries->page_top.value);
	/* With generations, the type is followed by the generation and the age. */
	uint8_t kind[3] = { 0 };
	bool readable = memory_read(vm->memory, address + entries->page_type.value, kind,
				    heap->generational ? sizeof(kind) : 1);
	*page = (struct z_page){ .address = address,
				 .start = heap->base + start,
				 .top = heap->base + top,
				 .end = heap->base + end,
				 .cycle = vm_get(vm, address, entries->page_cycle),
				 .type = kind[0],
				 .generation = kind[1],
				 .age = kind[2] };
	return readable && page->type <= Z_LARGE && page->generation < Z_GENERATIONS &&
	       start <= top && top <= end && start < end && end <= heap->offset_mask + 1 &&
	       (start | end) % Z_GRANULE == 0;
}

/* Gives the heap with its pages appended, in one block. */
static struct z_heap *with_pages(const struct vm *vm, struct z_heap *heap, uint64_t map)
{
	AUTO(vector_free) VECTOR(struct z_page) pages = { 0 };
	uint64_t table = vm_get(vm, map, heap->entries.table_items), covered = 0;
	/* A map begins with its length, which is not exported. */
	uint64_t count = MIN(memory_u64(vm->memory, map), (heap->offset_mask + 1) / Z_GRANULE);
	heap->damaged = !count;
	for (uint64_t i = 0; i < count;) {
		struct span span = memory_view(vm->memory, table + i * POINTER_SIZE);
		uint64_t slots = MIN(MAX(span.size / POINTER_SIZE, 1), count - i);
		bool readable = span.bytes && span.size >= POINTER_SIZE;
		heap->damaged |= !readable;
		for (uint64_t k = 0; readable && k < slots; k++) {
			uint64_t address = load_u64(span.bytes + k * POINTER_SIZE);
			uint64_t granule = heap->base + (i + k) * Z_GRANULE;
			struct z_page page;
			if (!address || granule < covered)
				continue;
			if (read_page(vm, heap, address, &page) && page.start >= covered &&
			    page.start <= granule && granule < page.end) {
				VECTOR_PUSH(&pages, page);
				covered = page.end;
			} else {
				heap->damaged = true;
			}
		}
		i += slots;
	}
	size_t size = pages.count * sizeof(*pages.items);
	struct z_heap *whole = pages.failed ? NULL : malloc(sizeof(*whole) + size);
	if (!whole)
		return NULL;
	*whole = *heap;
	whole->page_count = pages.count;
	if (size)
		memcpy(whole->pages, pages.items, size);
	return whole;
}

static void add_views(struct vm *vm, const struct z_heap *heap)
{
	uint64_t span = heap->offset_mask + 1;
	uint64_t size = MIN(vm_flag(vm, "MaxHeapSize") * RESERVATION_RATIO, span);
	if (heap->page_count)
		size = MAX(size, heap->pages[heap->page_count - 1].end - heap->base);
	vm->model->vm.heap_start = heap->base;
	vm->model->vm.heap_end = heap->base + size;
	for (uint64_t view = span; view < heap->base; view *= 2)
		model_region(vm->model, REGION_HEAP_VIEW, (struct range){ view, view + size }, 0,
			     NO_ID);
}

void z_read_heap(struct vm *vm)
{
	bool older_kind = vm_has_flag(vm, "ZGenerational") && !vm_flag(vm, "ZGenerational") &&
			  vmstructs_type(&vm->tables, "XHeap");
	struct z_heap heap = { .entries = find_z_entries(vm, older_kind ? 'X' : 'Z') };
	const struct z_entries *entries = &heap.entries;
	uint64_t address = vm_static(vm, vm->entries.heap) + entries->heap.value;
	const char *lacking = first_lacking(entries);
	if (lacking) {
		lose_capability(&vm->entries, CAP_Z, lacking);
		return;
	}
	if (!read_globals(vm, &heap, address))
		return;
	vm->collector_state = with_pages(vm, &heap, address + entries->page_table.value);
	if (!vm->collector_state) {
		vm->model->failed = true;
		return;
	}
	add_views(vm, vm->collector_state);
	if (!entries->forwarding_users.present && !z_find_users(vm, vm->collector_state))
		lose_capability(&vm->entries, CAP_Z, "ZForwarding::_ref_count");
}
