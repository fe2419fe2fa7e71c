#include "target/accounts.h"

#include <inttypes.h>

#include "base/cleanup.h"
#include "core/mappings.h"
#include "core/unwind.h"
#include "hotspot/memory/buffers.h"
#include "hotspot/memory/gc_tables.h"
#include "hotspot/memory/tracking.h"

struct accounting {
	const struct core *core;
	struct vm *vm; /* NULL if the core has lost it */
	struct model *model;
	struct malloc_map *map;
	struct ledger ledger;
	struct claims claims; /* empty between the steps */
	struct account_record accounts[MEMORY_CATEGORY_COUNT];

	/* The ledger has all chunks under MEMORY_MALLOC_USED, since millions would make it slow. */
	uint64_t free_bytes;
	uint64_t buffer_bytes;

	uint64_t heap_file_bytes;
};

/* Keeps the gravest doubt, and of equal ones the first. */
static void doubt(struct accounting *books, enum memory_category category, enum measure measure,
		  string_id reason)
{
	struct account_record *account = &books->accounts[category];
	if (measure >= account->measure)
		return;
	account->measure = measure;
	account->reason = reason;
	if (measure == MEASURE_UNKNOWN)
		account->used = account->count = UNKNOWN_AMOUNT;
}

static void doubt_malloc(struct accounting *books, enum measure measure, string_id reason)
{
	doubt(books, MEMORY_MALLOC_USED, measure, reason);
	doubt(books, MEMORY_MALLOC_FREE, measure, reason);
}

static void claim(struct accounting *books, enum memory_category category)
{
	ledger_claim(&books->ledger, category, &books->claims);
}

/* Adds the regions of a type that hold at the moment of the core to the claims. */
static void list_regions(struct accounting *books, enum region_type type)
{
	VECTOR_FOR_EACH(region, &books->model->regions)
		if (region->type == type && region->last_epoch == LAST_EPOCH)
			VECTOR_PUSH(&books->claims, { region->start, region->end });
}

static void claim_heap(struct accounting *books)
{
	const struct vm_record *vm = &books->model->vm;
	ledger_claim_range(&books->ledger, MEMORY_JAVA_HEAP,
			   (struct range){ vm->heap_start, vm->heap_end });
	list_regions(books, REGION_HEAP_VIEW);
	books->heap_file_bytes = core_heap_file(books->core, &books->claims);
	claim(books, MEMORY_HEAP_VIEWS);
}

static void claim_pools(struct accounting *books, enum memory_category category)
{
	struct model *model = books->model;
	bool wants_code = category == MEMORY_CODE_CACHE;
	books->accounts[category].used = 0;
	VECTOR_FOR_EACH(pool, &model->pools)
		if (pool->kind == (wants_code ? POOL_CODE_HEAP : POOL_METASPACE))
			books->accounts[category].used += pool->used;
	VECTOR_FOR_EACH(pool, &model->pools)
		if ((pool->kind == POOL_CODE_HEAP) == wants_code)
			doubt(books, category, pool->measure, pool->reason);
	VECTOR_FOR_EACH(reservation, &model->reservations) {
		enum pool_kind kind = model->pools.items[reservation->pool].kind;
		if ((kind == POOL_CODE_HEAP) != wants_code)
			continue;
		VECTOR_PUSH(&books->claims, reservation->range);
		if (!wants_code)
			add_named_region(books->vm, REGION_METADATA_AREA, reservation->range,
					 kind == POOL_CLASS_SPACE ? "class_space" : "metaspace");
	}
	claim(books, category);
}

/* A stack is in use from its end down to the stack pointer. */
static void claim_stacks(struct accounting *books)
{
	struct account_record *account = &books->accounts[MEMORY_STACKS];
	const struct claims *stacks = &books->claims;
	core_describe_threads(books->core, books->model);
	list_regions(books, REGION_STACK);
	VECTOR_SORT(&books->claims, compare_by_start);
	account->used = account->count = 0;
	for (struct core_thread thread; core_thread(books->core, account->count, &thread);
	     account->count++) {
		uint64_t sp = thread.registers.value[core_arch(books->core)->sp];
		size_t next = VECTOR_FIRST_ABOVE(stacks, start, sp);
		struct range stack = next ? stacks->items[next - 1] : (struct range){ 0 };
		account->used += sp < stack.end ? stack.end - sp : 0;
		/* A stack whose bounds are unknown is given as the page that is in use. */
		if (sp >= stack.end || range_size(stack) <= core_page_size(books->core))
			doubt(books, MEMORY_STACKS, MEASURE_APPROXIMATE,
			      model_string(books->model, "the bounds of some stacks are unknown, "
							 "so they count as other"));
	}
	claim(books, MEMORY_STACKS);
}

static void add_claim(struct claims *claims, struct range range)
{
	if (claims->count && claims->items[claims->count - 1].end == range.start)
		claims->items[claims->count - 1].end = range.end;
	else
		VECTOR_PUSH(claims, range);
}

/* Claims the blocks, and counts them anew. */
static void claim_blocks(struct accounting *books)
{
	const struct malloc_map *map = books->map;
	AUTO(vector_free) struct claims reserves = { 0 };
	uint64_t used = 0, freed = 0;
	books->free_bytes = 0;
	for (size_t i = 0; i < map->runs.count && !map->data.failed; i++) {
		const struct block_run_record *run = &map->runs.items[i];
		struct cursor data = { .pos = map->data.items + run->data, .left = run->data_size };
		for (struct malloc_block block = { .range.end = run->range.start };
		     block_next(&data, &block);) {
			bool is_free = !block_is_used(&block) && block.state <= BLOCK_TOP;
			add_claim(block.state == BLOCK_RESERVE ? &reserves : &books->claims,
				  block.range);
			used += block_is_used(&block);
			freed += is_free;
			books->free_bytes += is_free ? range_size(block.range) : 0;
		}
	}
	books->accounts[MEMORY_MALLOC_USED].count = used;
	books->accounts[MEMORY_MALLOC_FREE].count = freed;
	claim(books, MEMORY_MALLOC_USED);
	ledger_claim(&books->ledger, MEMORY_MALLOC_RESERVE, &reserves);
}

static void claim_damaged_arenas(struct accounting *books)
{
	VECTOR_FOR_EACH(damage, &books->map->damage)
		VECTOR_PUSH(&books->claims, damage->range);
	claim(books, MEMORY_MALLOC_UNKNOWN);
}

/* Gives the model the blocks, and a run without any for each damaged part. */
static void take_blocks(struct accounting *books)
{
	struct model *model = books->model;
	struct malloc_map *map = books->map;
	VECTOR_FOR_EACH(damage, &map->damage) {
		string_id reason =
			model_format(model, "malloc's chunks here are unknown: %s at %#" PRIx64,
				     damage->reason, damage->place);
		VECTOR_PUSH(&map->runs, { .range = damage->range, .reason = reason });
		doubt(books, MEMORY_MALLOC_UNKNOWN, MEASURE_UNKNOWN, reason);
		doubt_malloc(
			books, MEASURE_APPROXIMATE,
			model_string(model, "it leaves out the arenas that could not be read"));
	}
	VECTOR_SORT(&map->runs, compare_by_start);
	model->block_runs.raw = map->runs.raw;
	model->block_data.raw = map->data.raw;
	map->runs.raw = map->data.raw = (struct raw_vector){ 0 };
	model->failed |= map->damage.failed || map->fast_bins.failed || map->caches.failed;
}

static void explain_malloc(struct accounting *books)
{
	struct model *model = books->model;
	const struct malloc_map *map = books->map;
	if (!map->runs.count && map->other_allocator)
		doubt_malloc(
			books, MEASURE_UNKNOWN,
			model_format(
				model,
				"the allocator of %s is not read, and its memory counts as other",
				map->other_allocator));
	else if (map->unread_reason)
		doubt_malloc(books, MEASURE_UNKNOWN, model_string(model, map->unread_reason));
	else if (map->doubt)
		doubt_malloc(books, MEASURE_APPROXIMATE, model_string(model, map->doubt));
	else if (map->other_allocator)
		doubt_malloc(
			books, MEASURE_APPROXIMATE,
			model_format(
				model,
				"%s is loaded too; it is not read, and its memory counts as other",
				map->other_allocator));
}

/* A direct buffer takes its whole chunk out of malloc's. Any other buffer claims its addresses. */
static void claim_buffers(struct accounting *books, enum buffer_kind kind,
			  enum memory_category category)
{
	struct account_record *account = &books->accounts[category];
	uint64_t page = kind == BUFFER_MAPPED ? core_page_size(books->core) : 1;
	account->used = account->count = 0;
	VECTOR_FOR_EACH(buffer, &books->model->buffers) {
		struct malloc_block block;
		if (buffer->kind != kind)
			continue;
		account->used += range_size(buffer->range);
		account->count++;
		if (kind == BUFFER_DIRECT &&
		    malloc_block_at(books->map, buffer->range.start, &block) &&
		    block_is_used(&block)) {
			books->buffer_bytes += range_size(block.range);
			books->accounts[MEMORY_MALLOC_USED].count--;
		} else {
			VECTOR_PUSH(&books->claims, { buffer->range.start & ~(page - 1),
						      align_up(buffer->range.end, page) });
		}
	}
	claim(books, category);
}

static void check_buffers(struct accounting *books)
{
	struct model *model = books->model;
	string_id unknown_heap =
		model->epochs.count ? model->epochs.items[model->epochs.count - 1].unknown_reason
				    : 0;
	if (unknown_heap) {
		doubt(books, MEMORY_DIRECT_BUFFERS, MEASURE_UNKNOWN, unknown_heap);
		doubt(books, MEMORY_MAPPED_BUFFERS, MEASURE_UNKNOWN, unknown_heap);
		doubt(books, MEMORY_MALLOC_USED, MEASURE_APPROXIMATE,
		      model_string(model, "it includes the direct buffers, which are unknown"));
		return;
	}
	uint64_t counted = counted_direct_capacity(books->vm);
	if (counted != UNKNOWN_AMOUNT && counted != books->accounts[MEMORY_DIRECT_BUFFERS].used)
		doubt(books, MEMORY_DIRECT_BUFFERS, MEASURE_APPROXIMATE,
		      model_format(model,
				   "the JDK counts %" PRIu64 " bytes, which may include memory "
				   "segments and buffers that were being made or freed",
				   counted));
}

static void move_chunks(struct accounting *books, enum memory_category category, uint64_t bytes)
{
	struct account_record *from = &books->accounts[MEMORY_MALLOC_USED];
	bytes = MIN(bytes, from->committed);
	from->reserved -= bytes;
	from->committed -= bytes;
	books->accounts[category].reserved += bytes;
	books->accounts[category].committed += bytes;
}

static void add_up(struct accounting *books)
{
	struct account_record *accounts = books->accounts;
	VECTOR_FOR_EACH(piece, &books->ledger) {
		accounts[piece->category].reserved += range_size(piece->range);
		accounts[piece->category].committed +=
			piece->is_accessible ? range_size(piece->range) : 0;
	}
	move_chunks(books, MEMORY_MALLOC_FREE, books->free_bytes);
	move_chunks(books, MEMORY_DIRECT_BUFFERS, books->buffer_bytes);
	accounts[MEMORY_MALLOC_USED].used = accounts[MEMORY_MALLOC_USED].reserved;
	accounts[MEMORY_MALLOC_FREE].used = accounts[MEMORY_MALLOC_RESERVE].used = 0;
	/* A page that is mapped three times is committed once. */
	accounts[MEMORY_HEAP_VIEWS].committed = accounts[MEMORY_HEAP_VIEWS].used = 0;
	if (books->heap_file_bytes)
		accounts[MEMORY_JAVA_HEAP].committed =
			MIN(books->heap_file_bytes, accounts[MEMORY_JAVA_HEAP].reserved);
}

static void claim_vm(struct accounting *books)
{
	claim_heap(books);
	claim_pools(books, MEMORY_CODE_CACHE);
	claim_pools(books, MEMORY_METASPACE);
	/* The VM rounds a card table up to pages, after a spare card in some releases. */
	uint64_t page = core_page_size(books->core);
	list_regions(books, REGION_CARD_TABLE);
	VECTOR_FOR_EACH(cards, &books->claims)
		cards->end = align_up(cards->end, page);
	claim(books, MEMORY_GC);
	if (!claim_gc_tables(books->vm, core_vm_data(books->core), page, &books->ledger))
		doubt(books, MEMORY_GC, MEASURE_APPROXIMATE,
		      model_string(
			      books->model,
			      "some tables of the collector were not found, and count as other"));
}

static void doubt_lost_vm(struct accounting *books)
{
	static const enum memory_category of_vm[] = { MEMORY_JAVA_HEAP, MEMORY_METASPACE,
						      MEMORY_CODE_CACHE, MEMORY_GC };
	for (size_t i = 0; i < COUNT_OF(of_vm); i++)
		doubt(books, of_vm[i], MEASURE_UNKNOWN,
		      model_string(books->model,
				   "the JVM could not be read, so this counts as other"));
}

void account_for_memory(struct target *target, struct malloc_map *map)
{
	struct model *model = &target->model;
	struct accounting books = { target->core, target->vm, model, .map = map };
	if (model_failed(model))
		return;
	for (size_t i = 0; i < MEMORY_CATEGORY_COUNT; i++)
		books.accounts[i] = (struct account_record){ .used = UNKNOWN_AMOUNT,
							     .count = UNKNOWN_AMOUNT,
							     .measure = MEASURE_EXACT };
	core_open_ledger(books.core, &books.ledger);
	claim_blocks(&books);
	claim_stacks(&books);
	if (books.vm)
		claim_vm(&books);
	else
		doubt_lost_vm(&books);
	claim_damaged_arenas(&books);
	malloc_read_rest(map, &books.ledger);
	claim_blocks(&books);
	if (books.vm)
		read_buffers(books.vm);
	claim_buffers(&books, BUFFER_DIRECT, MEMORY_DIRECT_BUFFERS);
	claim_buffers(&books, BUFFER_MAPPED, MEMORY_MAPPED_BUFFERS);
	add_up(&books);
	check_buffers(&books);
	explain_malloc(&books);
	take_blocks(&books);
	if (books.vm)
		read_tracking(books.vm, core_vm_start(books.core), core_vm_data(books.core),
			      books.accounts[MEMORY_JAVA_HEAP].committed);
	VECTOR_APPEND(&model->accounts, books.accounts, MEMORY_CATEGORY_COUNT);
	model->failed |= books.ledger.failed;
	vector_free(&books.ledger);
	vector_free(&books.claims);
}
