/*
 * VMStructs names none of these tables, but the size of each follows from the heap's or from a
 * flag. A table is a range of that size which the collector's structures name, which is anonymous
 * memory throughout, and which nothing else claims.
 */
#include "hotspot/memory/gc_tables.h"

#include "hotspot/gc/collector.h"
#include "hotspot/vm/flags.h"

#define MAX_TABLE_KINDS 4
#define LARGE_PAGE (2 * MIB)
#define Z_GRANULE (2 * MIB)
#define MAX_STRUCTURE_SIZE (256 * KIB)

/* How much is searched of a structure that is one pointer away from the heap's, and two. */
static const uint64_t searched_bytes[] = { KIB, 256 };

/* Parallel's bitmap points to its memory within so many bytes. JDK 8 needs the most. */
#define PARALLEL_BITMAP_SIZE (16 * POINTER_SIZE)

/* Up to JDK 22, Parallel's compaction keeps two bytes for each 128 words of the heap. */
#define HEAP_PER_BLOCK_BYTE 512

/* G1's mark stack is counted in chunks of so many entries. */
#define MARK_CHUNK_ENTRIES 1024
#define MAX_MARK_BUCKETS 32

/* How a structure tells a table's extent, beside the word that holds its start. */
enum extent_form {
	WITH_END,    /* the next word is its end */
	WITH_WORDS,  /* the next word is its length in words; only in the heap's own structure */
	WITH_TOP,    /* the next word lies in it */
	AFTER_COUNT, /* the word before is its length in words, which may be more than is needed */
};

struct table_kind {
	const char *name;
	uint64_t size; /* before it is rounded up to pages */
	enum extent_form form;
};

struct table_search {
	struct vm *vm;
	struct ledger *ledger;
	struct range data;
	uint64_t page_size;
	struct table_kind kinds[MAX_TABLE_KINDS];
	size_t kind_count;
	uint64_t most_mark_chunks; /* 0 unless the collector is G1 */
	struct id_map seen;
	bool lacks_bitmap; /* the collector has a mark bitmap that is yet to be found */
};

static void expect(struct table_search *search, const char *name, uint64_t size,
		   enum extent_form form)
{
	search->lacks_bitmap |= !strcmp(name, "mark_bitmap");
	if (size)
		search->kinds[search->kind_count++] = (struct table_kind){ name, size, form };
}

static void list_kinds(struct table_search *search)
{
	const struct vm *vm = search->vm;
	const struct vm_record *facts = &vm->model->vm;
	uint64_t heap = range_size(vm_heap(vm)), old = heap - vm_flag(vm, "MaxNewSize");
	uint64_t card = UINT64_C(1) << facts->card_shift;
	if (vm->collector == &z_collector) {
		expect(search, "page_table", heap / Z_GRANULE * POINTER_SIZE, AFTER_COUNT);
		expect(search, "mark_stack", vm_flag(vm, "ZMarkStackSpaceLimit"), WITH_TOP);
	} else if (vm->collector == &g1_collector) {
		bool counts_cards = vm_has_flag(vm, "G1ConcRSHotCardLimit");
		expect(search, "mark_bitmap", heap / facts->alignment / 8, WITH_END);
		expect(search, counts_cards ? "block_offsets_or_card_counts" : "block_offsets",
		       heap / card, WITH_END);
		expect(search, "mark_stack", vm_flag(vm, "MarkStackSize") * POINTER_SIZE, WITH_END);
		search->most_mark_chunks =
			howmany(vm_flag(vm, "MarkStackSizeMax"), MARK_CHUNK_ENTRIES);
	} else if (vm->collector == &shenandoah_collector) {
		expect(search, "mark_bitmap", 2 * heap / facts->alignment / 8, WITH_WORDS);
		expect(search, "mark_bitmap", heap / facts->alignment / 8, WITH_WORDS);
	} else if (vm->collector == &parallel_collector) {
		/* Up to JDK 22 it marks the ends of objects too. */
		expect(search, "mark_bitmap", 2 * heap / facts->alignment / 8, WITH_END);
		expect(search, "mark_bitmap", heap / facts->alignment / 8, WITH_END);
		expect(search, "block_offsets", old / card, WITH_END);
		expect(search, "compaction_blocks", heap / HEAP_PER_BLOCK_BYTE, WITH_END);
	} else if (vm->collector->has_card_table) {
		expect(search, "block_offsets", old / card, WITH_END);
		if (vm->collector == &cms_collector) {
			expect(search, "mark_bitmap", old / HEAP_WORD / 8, WITH_END);
			expect(search, "mark_stack", vm_flag(vm, "MarkStackSize") * POINTER_SIZE,
			       WITH_END);
		}
	}
}

static void claim_table(struct table_search *search, const char *name, uint64_t start,
			uint64_t size)
{
	struct range range = { start, start + align_up(size, search->page_size) };
	if (start % search->page_size || !ledger_is_unclaimed(search->ledger, range))
		return;
	ledger_claim_range(search->ledger, MEMORY_GC, range);
	add_named_region(search->vm, REGION_GC_TABLE, range, name);
	search->lacks_bitmap &= strcmp(name, "mark_bitmap") != 0;
}

/* Some tables have a spare entry at their end. */
static bool is_size_of(const struct table_search *search, const struct table_kind *kind,
		       uint64_t size)
{
	const uint64_t pages[] = { search->page_size, LARGE_PAGE };
	for (size_t i = 0; i < COUNT_OF(pages); i++)
		if (size == align_up(kind->size, pages[i]) ||
		    size == align_up(kind->size + 1, pages[i]))
			return true;
	return size == kind->size;
}

static void try_table(struct table_search *search, uint64_t slot, uint64_t start, unsigned depth)
{
	uint64_t before = memory_u64(search->vm->memory, slot - POINTER_SIZE);
	uint64_t after = memory_u64(search->vm->memory, slot + POINTER_SIZE);
	for (size_t i = 0; i < search->kind_count; i++) {
		const struct table_kind *kind = &search->kinds[i];
		if (kind->form == WITH_END && is_size_of(search, kind, after - start))
			claim_table(search, kind->name, start, after - start);
		if (kind->form == WITH_WORDS && !depth &&
		    is_size_of(search, kind, after * POINTER_SIZE))
			claim_table(search, kind->name, start, after * POINTER_SIZE);
		if (kind->form == WITH_TOP && after - start <= kind->size)
			claim_table(search, kind->name, start, kind->size);
		if (kind->form == AFTER_COUNT && powerof2(before) && before < GIB &&
		    before * POINTER_SIZE >= kind->size)
			claim_table(search, kind->name, start, before * POINTER_SIZE);
	}
}

/* G1's mark stack grows, so it is known by its limit. That lies in one of these two layouts. */
static void try_mark_stack(struct table_search *search, uint64_t limit_slot)
{
	const struct vm *vm = search->vm;
	const uint64_t chunk_size = MARK_CHUNK_ENTRIES * POINTER_SIZE;
	struct {
		uint64_t most_chunks, start, chunks;
	} single;
	memory_read(vm->memory, limit_slot, &single, sizeof(single));
	if (single.chunks <= single.most_chunks)
		claim_table(search, "mark_stack", single.start, single.chunks * chunk_size);

	/* Each bucket after the first is as large as all before it. */
	struct {
		uint64_t first_chunks, most_chunks, chunks, bucket_count, should_grow, buckets;
	} split;
	memory_read(vm->memory, limit_slot - POINTER_SIZE, &split, sizeof(split));
	if (split.first_chunks != vm_flag(vm, "MarkStackSize") / MARK_CHUNK_ENTRIES ||
	    split.chunks > split.most_chunks || split.bucket_count > MAX_MARK_BUCKETS ||
	    !memory_was_written(vm->memory, split.buckets))
		return;
	for (uint64_t i = 0, done = 0; i < split.bucket_count && done < split.chunks; i++) {
		uint64_t chunks = MIN(done ?: split.first_chunks, split.chunks - done);
		claim_table(search, "mark_stack", vm_pointer_at(vm, split.buckets, i),
			    chunks * chunk_size);
		done += chunks;
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes two pointers deep */
static void search_structure(struct table_search *search, uint64_t address, uint64_t size,
			     unsigned depth)
{
	const struct memory *memory = search->vm->memory;
	struct span span = memory->view_written(memory, address);
	for (uint64_t at = 0; span.bytes && at + POINTER_SIZE <= MIN(size, span.size);
	     at += POINTER_SIZE) {
		uint64_t word = load_u64(span.bytes + at);
		if (word && word == search->most_mark_chunks)
			try_mark_stack(search, address + at);
		if (!word || word % POINTER_SIZE || range_contains(vm_heap(search->vm), word) ||
		    range_contains(search->data, word))
			continue;
		if (word % search->page_size == 0 &&
		    ledger_is_unclaimed(search->ledger, (struct range){ word, word + 1 }))
			try_table(search, address + at, word, depth);
		else if (depth < COUNT_OF(searched_bytes) &&
			 id_map_visit(&search->seen, word + depth))
			search_structure(search, word, searched_bytes[depth], depth + 1);
	}
}

/* Parallel keeps its generations and its bitmap in variables, the bitmap after the heap's start. */
static void search_parallel(struct table_search *search)
{
	const struct vm *vm = search->vm;
	uint64_t old = vm_get(vm, vm_static(vm, vm->entries.heap), vm->entries.parallel_old);
	search_structure(search, old, searched_bytes[0], 1);
	for (struct range rest = search->data;
	     (rest.start = memory_find_u64(vm->memory, rest, vm->model->vm.heap_start));
	     rest.start += POINTER_SIZE)
		search_structure(search, rest.start, PARALLEL_BITMAP_SIZE, 1);
}

/* CMS keeps its bitmap and its stack in a structure to which the heap's does not lead. */
static void search_cms(struct table_search *search)
{
	const struct vm *vm = search->vm;
	uint64_t collector =
		vm_static(vm, vmstructs_find(&vm->tables, "ConcurrentMarkSweepThread::_collector"));
	search_structure(search, collector, 4 * KIB, 1);
}

bool claim_gc_tables(struct vm *vm, struct range data, uint64_t page_size, struct ledger *ledger)
{
	if (!vm->collector || !vm->model->vm.heap_end)
		return false;
	size_t known_regions = vm->model->regions.count;
	struct table_search search = { vm, ledger, data, .page_size = page_size };
	list_kinds(&search);
	uint64_t size =
		vmstructs_find(&vm->tables, vm->collector == &z_collector
						    ? "sizeof ZCollectedHeap|sizeof XCollectedHeap"
						    : "sizeof CollectedHeap")
			.value;
	search_structure(&search, vm_static(vm, vm->entries.heap),
			 MIN(MAX(size, 4 * KIB), MAX_STRUCTURE_SIZE), 0);
	if (vm->collector == &parallel_collector)
		search_parallel(&search);
	if (vm->collector == &cms_collector)
		search_cms(&search);
	vm->model->failed |= search.seen.failed;
	id_map_free(&search.seen);
	return !search.lacks_bitmap &&
	       (!search.kind_count || vm->model->regions.count > known_regions);
}
