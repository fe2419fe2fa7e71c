#include "query/memory.h"

#include "base/cleanup.h"
#include "model/blocks.h"
#include "query/histogram.h"

static const struct {
	const char *name;
	bool is_rare; /* it is left out where it is empty */
} categories[MEMORY_CATEGORY_COUNT] = {
	[MEMORY_JAVA_HEAP] = { "java_heap", false },
	[MEMORY_HEAP_VIEWS] = { "java_heap_views", true },
	[MEMORY_METASPACE] = { "metaspace", false },
	[MEMORY_CODE_CACHE] = { "code_cache", false },
	[MEMORY_GC] = { "gc", false },
	[MEMORY_STACKS] = { "thread_stacks", false },
	[MEMORY_DIRECT_BUFFERS] = { "direct_buffers", false },
	[MEMORY_MAPPED_BUFFERS] = { "mapped_buffers", false },
	[MEMORY_MALLOC_USED] = { "malloc_used", false },
	[MEMORY_MALLOC_FREE] = { "malloc_free", false },
	[MEMORY_MALLOC_RESERVE] = { "malloc_reserve", true },
	[MEMORY_MALLOC_UNKNOWN] = { "malloc_unknown", true },
	[MEMORY_MAPPED_FILES] = { "mapped_files", false },
	[MEMORY_OTHER] = { "other", false },
};

static struct memory_total total_of(const struct index *index, enum memory_category category)
{
	const struct account_record *account = index_account(index, category);
	return (struct memory_total){
		.category = category,
		.name = categories[category].name,
		.reserved = account->reserved,
		.committed = account->committed,
		.used = account->used,
		.count = account->count,
		.status = account->measure == MEASURE_EXACT         ? STATUS_EXACT
			  : account->measure == MEASURE_APPROXIMATE ? STATUS_APPROXIMATE
								    : STATUS_UNKNOWN,
		.reason = account->reason ? index_string(index, account->reason) : NULL,
	};
}

static void count_objects(const struct histogram *histogram, struct memory_total *heap)
{
	if (histogram->unknown_reason) {
		heap->status = STATUS_UNKNOWN;
		heap->reason = histogram->unknown_reason;
		return;
	}
	heap->used = histogram->used;
	heap->count = histogram->objects;
	if (histogram->unparsed) {
		heap->status = STATUS_APPROXIMATE;
		heap->reason = "some of the heap could not be parsed, and does not count as used";
	}
}

static void find_holders(const struct histogram *histogram, struct memory_use *use)
{
	VECTOR_FOR_EACH(class, &histogram->classes)
		if (!strcmp(class->name, "java.util.zip.Inflater") ||
		    !strcmp(class->name, "java.util.zip.Deflater"))
			VECTOR_PUSH(&use->holders, { class->name, class->instances });
}

/* Whether a direct buffer starts in the block. Blocks come in ascending order, as buffers do. */
static bool holds_buffer(const struct index *index, size_t *next_buffer, struct range block)
{
	for (; *next_buffer < index_count(index, SECTION_BUFFERS); ++*next_buffer) {
		const struct buffer_record *buffer = index_buffer(index, *next_buffer);
		if (buffer->range.start >= block.start && buffer->kind == BUFFER_DIRECT)
			return buffer->range.start < block.end;
	}
	return false;
}

static void count_chunk(struct memory_use *use, struct id_map *by_size,
			const struct malloc_block *block)
{
	uint64_t size = block_usable_size(block);
	uint32_t id = id_map_get(by_size, size);
	if (id == NO_ID) {
		if (!VECTOR_PUSH(&use->sizes, { .size = size }))
			return;
		id = use->sizes.count - 1;
		id_map_put(by_size, size, id);
	}
	use->sizes.items[id].count++;
	use->sizes.items[id].bytes += range_size(block->range);
}

static void count_chunks(const struct index *index, struct memory_use *use)
{
	AUTO(id_map_free) struct id_map by_size = { 0 };
	size_t next_buffer = 0;
	uint64_t unread = index_count(index, SECTION_BLOCK_DATA);
	for (size_t id = 0; id < index_count(index, SECTION_BLOCK_RUNS); id++) {
		const struct block_run_record *run = index_block_run(index, id);
		/* Runs that share their data could make the time quadratic. */
		if (run->data_size > unread) {
			index_mark_damaged(index);
			break;
		}
		unread -= run->data_size;
		struct cursor data = { .pos = index_records(index, SECTION_BLOCK_DATA, run->data,
							    run->data_size),
				       .left = run->data_size };
		for (struct malloc_block block = { .range.end = run->range.start };
		     block_next(&data, &block);) {
			if (block.state == BLOCK_CACHED)
				use->cached_bytes += range_size(block.range);
			if (block_is_used(&block) &&
			    !holds_buffer(index, &next_buffer, block.range))
				count_chunk(use, &by_size, &block);
		}
	}
	use->sizes.failed |= by_size.failed;
}

static int compare_totals(const void *left, const void *right)
{
	const struct memory_total *a = left, *b = right;
	return COMPARE(a->category == MEMORY_MAPPED_FILES, b->category == MEMORY_MAPPED_FILES) ?: COMPARE(b->committed, a->committed) ?: COMPARE(a->category, b->category);
}

static int compare_sizes(const void *left, const void *right)
{
	const struct chunk_size_total *a = left, *b = right;
	return COMPARE(b->bytes, a->bytes) ?: COMPARE(a->size, b->size);
}

struct error *memory_use_take(const struct index *index, struct memory_use *use)
{
	if (index_count(index, SECTION_ACCOUNTS) < MEMORY_CATEGORY_COUNT)
		return error_new(ERROR_LACKING,
				 "it has no account of the process's memory; that needs "
				 "a core, or a report that this release made of one");
	AUTO_HISTOGRAM histogram = { 0 };
	struct error *err = histogram_take(index, LAST_EPOCH, &histogram);
	if (err)
		return err;
	for (enum memory_category category = 0; category < MEMORY_CATEGORY_COUNT; category++) {
		struct memory_total total = total_of(index, category);
		if (category == MEMORY_JAVA_HEAP)
			count_objects(&histogram, &total);
		if (total.reserved || !categories[category].is_rare)
			VECTOR_PUSH(&use->totals, total);
	}
	if (index_count(index, SECTION_TRACKED)) {
		const struct tracked_record *first = index_tracked(index, 0);
		use->has_tracking = first->name;
		use->tracking_problem = first->name ? NULL : index_string(index, first->reason);
	}
	find_holders(&histogram, use);
	count_chunks(index, use);
	VECTOR_SORT(&use->totals, compare_totals);
	VECTOR_SORT(&use->sizes, compare_sizes);
	return use->totals.failed || use->sizes.failed || use->holders.failed
		       ? error_out_of_memory()
		       : NULL;
}

void memory_use_free(struct memory_use *use)
{
	vector_free(&use->totals);
	vector_free(&use->sizes);
	vector_free(&use->holders);
}

const struct memory_total *memory_total_of(const struct memory_use *use,
					   enum memory_category category)
{
	VECTOR_FOR_EACH(total, &use->totals)
		if (total->category == category)
			return total;
	return NULL;
}
