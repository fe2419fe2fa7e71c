/*
 * malloc counts the chunks that have mappings of their own, but does not list them. Nor does it
 * list the parts of a main arena that could not grow by brk(). Both start at a page, so pages are
 * tried until the counts are met.
 */
#include "base/cleanup.h"
#include "core/malloc_chunks.h"

struct search {
	struct malloc_map *map;
	const struct ledger *ledger;
	uint64_t found_bytes;
	uint64_t spare_walks; /* bounds the time that pages which only look like chains can take */
};

#define MAX_FAILED_WALKS 4096

static bool is_done(const struct search *search)
{
	return search->found_bytes == search->map->mapped_bytes && !search->map->main.unread_bytes;
}

/*
 * memalign() leaves the header at the start of a mapping as it is, and writes the chunk's own
 * before the aligned address. That one tells how much was skipped. Gives where the chunk starts.
 */
static uint64_t start_of_aligned_chunk(const struct malloc_map *map, struct range whole)
{
	for (uint64_t alignment = 2 * BLOCK_GRANULE; alignment && alignment < range_size(whole);
	     alignment *= 2) {
		uint64_t chunk = align_up(whole.start + MALLOC_HEADER, alignment) - MALLOC_HEADER;
		/* From 2.43, the lowest bit of the first word tells of huge pages. */
		if (chunk < whole.end &&
		    (written_word(map, chunk) & ~UINT64_C(1)) == chunk - whole.start &&
		    written_word(map, chunk + MALLOC_WORD) ==
			    ((whole.end - chunk) | CHUNK_IS_MAPPED))
			return chunk;
	}
	return whole.start;
}

/* These give the end of what starts at the page, or 0. */

static uint64_t try_mapped_chunk(struct search *search, uint64_t page, uint64_t size)
{
	/* From 2.43 the size leaves out the header. */
	struct range range = { page, page + align_up(size, search->map->page_size) };
	uint64_t spare = range_size(range) - size;
	if ((spare && spare != MALLOC_HEADER) || !ledger_is_unclaimed(search->ledger, range))
		return 0;
	uint64_t chunk = start_of_aligned_chunk(search->map, (struct range){ page, page + size });
	add_block(search->map, (struct range){ page, chunk }, BLOCK_OVERHEAD);
	add_block(search->map, (struct range){ chunk, page + size }, BLOCK_MAPPED);
	add_block(search->map, (struct range){ page + size, range.end }, BLOCK_OVERHEAD);
	search->found_bytes += range_size(range);
	return range.end;
}

static uint64_t try_main_chain(struct search *search, uint64_t page, uint64_t limit)
{
	struct main_arena *main = &search->map->main;
	if (!main->unread_bytes || !search->spare_walks)
		return 0;
	struct chain chain = { { page, page + MIN(limit - page, main->unread_bytes) },
			       main->top,
			       true };
	struct malloc_damage damage;
	uint64_t end = add_chain(search->map, chain, &damage);
	if (end)
		main->unread_bytes -= end - page;
	else
		search->spare_walks--;
	return end;
}

static uint64_t try_page(struct search *search, uint64_t page, uint64_t limit)
{
	const struct memory *memory = search->map->memory;
	struct span span = memory->view_written(memory, page);
	/* Nothing precedes a first chunk. From 2.43, the lowest bit of that word tells of huge
	 * pages. */
	if (!span.bytes || span.size < MALLOC_HEADER || load_u64(span.bytes) > 1)
		return 0;
	uint64_t word = load_u64(span.bytes + MALLOC_WORD), size = word & ~CHUNK_FLAGS;
	if ((word & CHUNK_FLAGS) == CHUNK_IS_MAPPED)
		return try_mapped_chunk(search, page, size);
	if ((word & CHUNK_FLAGS) == CHUNK_PREVIOUS_IN_USE && size >= MIN_CHUNK_SIZE)
		return try_main_chain(search, page, limit);
	return 0;
}

/*
 * The kernel merges adjacent mappings. Those that start with malloc's are the most, so the first
 * round stops at the first page of other memory, and spares the reading of all that follows.
 */
static void search_pieces(struct search *search, struct claims *pieces, bool passes_other_pages)
{
	uint64_t page_size = search->map->page_size, covered = 0;
	VECTOR_FOR_EACH(piece, pieces) {
		uint64_t page = align_up(MAX(piece->start, covered), page_size);
		while (page >= piece->start && page < piece->end && !is_done(search)) {
			uint64_t end = try_page(search, page, piece->end);
			if (!end && !passes_other_pages)
				break;
			covered = MAX(covered, end);
			page = align_up(end ?: page + 1, page_size);
		}
		piece->start = page;
	}
}

static void search_unclaimed(struct malloc_map *map, const struct ledger *ledger)
{
	struct search search = { map, ledger, .spare_walks = MAX_FAILED_WALKS };
	AUTO(vector_free) struct claims pieces = { 0 };
	VECTOR_FOR_EACH(piece, ledger) {
		struct span written = map->memory->view_written(map->memory, piece->range.start);
		if (piece->category == MEMORY_OTHER && piece->is_accessible && written.bytes)
			VECTOR_PUSH(&pieces,
				    { piece->range.start,
				      piece->range.start +
					      MIN(written.size, range_size(piece->range)) });
	}
	map->data.failed |= pieces.failed;
	search_pieces(&search, &pieces, false);
	search_pieces(&search, &pieces, true);
	if (map->main.unread_bytes)
		map->doubt =
			"some of the main arena was not found or is damaged, and counts as other";
	else if (!is_done(&search))
		map->doubt =
			"the chunks with mappings of their own do not add up to malloc's count";
}

void malloc_read_rest(struct malloc_map *map, const struct ledger *ledger)
{
	if (map->unread_reason)
		return;
	search_unclaimed(map, ledger);
	VECTOR_SORT(&map->runs, compare_by_start);
	mark_listed_chunks(map);
}
