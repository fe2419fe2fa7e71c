/* Finds malloc's arenas in the data of the C library, and walks their heaps. */
#include "core/malloc_chunks.h"
#include "core/state.h"

/* Offsets from an arena's `top`. What follows that member has kept its layout in all releases. */
enum {
	LAST_BIN = 16 + 126 * 16, /* is never used, and so links to itself */
	NEXT_ARENA = LAST_BIN + 16 + 16,
	AFTER_LINKS = NEXT_ARENA + 16, /* from 2.23 a count of threads; then the arena's size */
};

#define NOT_CONTIGUOUS 2 /* in an arena's flags, which follow its lock */

/* No arena of a JVM is smaller than this, and none has as many threads. */
#define LEAST_ARENA_SIZE (128 * KIB)

#define MAX_ARENAS 65536
#define MAX_LIBC_DATA MIB

/* Where `top` lies: from 2.27; before that; and from 2.43, which has no fast bins. */
static const unsigned top_offsets[] = { 96, 88, 8 };

/* A heap is aligned to the most that it can grow to, which is less if it is made of huge pages. */
#define HEAP_LIMIT (64 * MIB)
#define HUGE_PAGE_HEAP_LIMIT (8 * MIB)

/* The start of each heap of a thread's arena. The first heap holds the arena next. */
struct heap_header {
	uint64_t arena;
	uint64_t previous;
	uint64_t size;
};

#define MAX_HEAP_HEADER 64

/* malloc's parameters hold these counts of mapped chunks, then perhaps padding, then the rest. */
struct mapped_counts {
	uint32_t now;
	uint32_t limit;
	uint32_t most;
	uint32_t has_fixed_threshold;
};

struct parameters {
	uint64_t mapped_bytes;
	uint64_t most_mapped_bytes;
	uint64_t brk_start[2]; /* up to 2.23 an unused word comes first */
};

struct arenas {
	struct malloc_map *map;
	struct range data; /* the variables of the C library */
	unsigned top_offset;
	unsigned size_offset;
	VECTOR(uint64_t) addresses; /* the main arena's first */
	struct id_map seen_heaps;
};

static uint64_t word_at(const struct arenas *arenas, uint64_t address)
{
	return written_word(arenas->map, address);
}

/* The arenas form a ring, which closes only if the right layout is tried. */
static bool follow_ring(struct arenas *arenas, uint64_t main)
{
	arenas->addresses.count = 0;
	for (uint64_t arena = main; arena && arenas->addresses.count < MAX_ARENAS;) {
		VECTOR_PUSH(&arenas->addresses, arena);
		arena = word_at(arenas, arena + arenas->top_offset + NEXT_ARENA);
		if (arena == main)
			return !arenas->addresses.failed;
	}
	return false;
}

static bool find_arenas(struct arenas *arenas)
{
	for (uint64_t bin = arenas->data.start; bin < arenas->data.end; bin += MALLOC_WORD) {
		uint64_t itself = bin - MALLOC_HEADER, top = bin - LAST_BIN;
		if (word_at(arenas, bin) != itself || word_at(arenas, bin + MALLOC_WORD) != itself)
			continue;
		for (size_t i = 0; i < COUNT_OF(top_offsets); i++) {
			arenas->top_offset = top_offsets[i];
			if (!follow_ring(arenas, top - top_offsets[i]))
				continue;
			bool counts_threads = word_at(arenas, top + AFTER_LINKS) < LEAST_ARENA_SIZE;
			arenas->size_offset =
				top_offsets[i] + AFTER_LINKS + counts_threads * MALLOC_WORD;
			return true;
		}
	}
	return false;
}

static bool are_counts_of(const struct malloc_map *map, uint64_t address,
			  const struct parameters *found)
{
	struct mapped_counts counts;
	return memory_read(map->memory, address, &counts, sizeof(counts)) &&
	       counts.now <= counts.most && counts.most <= counts.limit &&
	       counts.has_fixed_threshold <= 1 && !counts.now == !found->mapped_bytes &&
	       !counts.most == !found->most_mapped_bytes;
}

/* Finds the parameters by the start of the main arena, which they record, and gives that start. */
static uint64_t read_parameters(struct arenas *arenas, uint64_t expected_start)
{
	struct malloc_map *map = arenas->map;
	for (uint64_t at = arenas->data.start; at < arenas->data.end; at += MALLOC_WORD) {
		struct parameters found;
		uint64_t counts = at - sizeof(struct mapped_counts);
		if (!memory_was_written(map->memory, at) ||
		    !memory_read(map->memory, at, &found, sizeof(found)))
			continue;
		uint64_t start = found.brk_start[0] ?: found.brk_start[1];
		uint64_t first_size = word_at(arenas, align_up(start, BLOCK_GRANULE) + MALLOC_WORD);
		bool is_start =
			expected_start
				? start == expected_start
				: found.most_mapped_bytes && start % map->page_size == 0 &&
					  (first_size & CHUNK_FLAGS) == CHUNK_PREVIOUS_IN_USE;
		if (is_start && found.mapped_bytes <= found.most_mapped_bytes &&
		    (found.mapped_bytes | found.most_mapped_bytes) % map->page_size == 0 &&
		    (are_counts_of(map, counts, &found) ||
		     are_counts_of(map, counts - sizeof(uint32_t), &found))) {
			map->mapped_bytes = found.mapped_bytes;
			return start;
		}
	}
	return 0;
}

static bool is_locked(const struct arenas *arenas, uint64_t arena)
{
	return (uint32_t)word_at(arenas, arena);
}

static void add_damage(struct arenas *arenas, uint64_t arena, struct malloc_damage damage)
{
	if (is_locked(arenas, arena))
		damage.reason = "a thread was changing the arena, whose chain of chunks breaks";
	VECTOR_PUSH(&arenas->map->damage, damage);
}

static void read_main_arena(struct arenas *arenas, uint64_t arena)
{
	struct malloc_map *map = arenas->map;
	uint64_t top = word_at(arenas, arena + arenas->top_offset);
	uint64_t size = word_at(arenas, arena + arenas->size_offset);
	uint64_t top_end = top + (word_at(arenas, top + MALLOC_WORD) & ~CHUNK_FLAGS);
	bool is_whole = !(word_at(arenas, arena) >> 32 & NOT_CONTIGUOUS);
	uint64_t start = is_whole ? read_parameters(arenas, top_end - size) : 0;
	start = start ?: read_parameters(arenas, 0);
	map->main = (struct main_arena){ top, size };
	if (!start) {
		map->mapped_bytes = UNKNOWN_AMOUNT;
		return;
	}
	struct chain chain = { { align_up(start, BLOCK_GRANULE), start + size }, top, true };
	struct malloc_damage damage;
	uint64_t end = add_chain(map, chain, &damage);
	/* Fences end a chain early where other code has called brk() too. */
	if (end && is_whole && end != chain.range.end)
		damage = (struct malloc_damage){ { end, chain.range.end },
						 "the main arena's chunks end early",
						 end };
	if (is_whole && damage.reason)
		add_damage(arenas, arena, damage);
	map->main.unread_bytes = is_whole ? 0 : end ? size - (end - start) : size;
}

/* The size to which all heaps are aligned. Each arena lies at the start of one. */
static uint64_t common_heap_limit(const struct arenas *arenas)
{
	for (size_t i = 1; i < arenas->addresses.count; i++)
		if (arenas->addresses.items[i] % HEAP_LIMIT > MAX_HEAP_HEADER)
			return HUGE_PAGE_HEAP_LIMIT;
	return HEAP_LIMIT;
}

/* The heaps are listed from the newest, which holds the top, to the one that holds the arena. */
static void read_thread_arena(struct arenas *arenas, uint64_t arena, uint64_t limit)
{
	struct malloc_map *map = arenas->map;
	uint64_t top = word_at(arenas, arena + arenas->top_offset), total = 0;
	uint64_t header_size = arena % limit, first_heap = arena - header_size;
	uint64_t arena_end = arena + arenas->size_offset + 2 * MALLOC_WORD;
	struct heap_header header;
	for (uint64_t heap = top - top % limit; heap; heap = header.previous) {
		if (heap % limit || !memory_was_written(map->memory, heap) ||
		    !memory_read(map->memory, heap, &header, sizeof(header)) ||
		    header.arena != arena || header.size > limit || header.size % map->page_size ||
		    !header.size || !id_map_visit(&arenas->seen_heaps, heap))
			break;
		uint64_t first = heap == first_heap ? arena_end : heap + header_size;
		struct chain chain = { { align_up(first, BLOCK_GRANULE), heap + header.size },
				       top,
				       false };
		struct malloc_damage damage;
		if (chain.range.start >= chain.range.end)
			break;
		add_block(map, (struct range){ heap, chain.range.start }, BLOCK_OVERHEAD);
		if (!add_chain(map, chain, &damage))
			add_damage(arenas, arena, damage);
		add_block(map, (struct range){ chain.range.end, heap + limit }, BLOCK_RESERVE);
		total += header.size;
	}
	if (total != word_at(arenas, arena + arenas->size_offset))
		map->doubt = "the heaps of an arena do not add up to its size, so some of its "
			     "memory may count as other";
}

static const char *file_name(const struct module *module)
{
	return module->path ? basename(module->path) : "";
}

static const char *find_other_allocator(const struct core *core)
{
	static const char *const names[] = { "jemalloc", "tcmalloc", "mimalloc", "musl" };
	VECTOR_FOR_EACH(module, &core->modules) {
		if (!strcmp(file_name(module), "libc.so"))
			return "musl";
		for (size_t i = 0; i < COUNT_OF(names); i++)
			if (strstr(file_name(module), names[i]))
				return names[i];
	}
	return NULL;
}

/* libc.so.6, or up to 2.33 such a name as libc-2.17.so. */
static bool is_glibc(const struct module *module)
{
	return !strncmp(file_name(module), "libc.so.", strlen("libc.so.")) ||
	       !strncmp(file_name(module), "libc-2.", strlen("libc-2."));
}

static void read_arenas(struct arenas *arenas)
{
	uint64_t limit = common_heap_limit(arenas);
	VECTOR_FOR_EACH(arena, &arenas->addresses) {
		if (arena == arenas->addresses.items)
			read_main_arena(arenas, *arena);
		else
			read_thread_arena(arenas, *arena, limit);
		if (arenas->top_offset > FAST_BINS * MALLOC_WORD)
			VECTOR_PUSH(&arenas->map->fast_bins,
				    *arena + arenas->top_offset - FAST_BINS * MALLOC_WORD);
	}
}

void malloc_read_arenas(const struct core *core, struct malloc_map *map)
{
	map->memory = core_memory(core);
	map->page_size = core->dump.page_size;
	map->other_allocator = find_other_allocator(core);
	map->unread_reason =
		"the arenas of glibc's malloc were not found, or their list is damaged";
	VECTOR_FOR_EACH(module, &core->modules) {
		struct arenas arenas = { .map = map, .data = module_data(module) };
		if (map->unread_reason && is_glibc(module) &&
		    range_size(arenas.data) <= MAX_LIBC_DATA && find_arenas(&arenas)) {
			map->unread_reason = NULL;
			read_arenas(&arenas);
		}
		map->data.failed |= arenas.addresses.failed || arenas.seen_heaps.failed;
		vector_free(&arenas.addresses);
		id_map_free(&arenas.seen_heaps);
	}
}
