/* The live map of a ZGC page. No table describes it, so its own count of objects confirms it. */
#include "hotspot/gc/liveness.h"
#include "hotspot/gc/zgc_heap.h"

#define SEGMENTS 64
#define BITS_PER_PLACE 2

/* The second bit of a pair tells that more than a finalizer reaches the object. */
#define LIVE_BITS UINT64_C(0x5555555555555555)

/* The start of a live map. Some releases put a word of sizes before it, and some after it. */
struct summary {
	uint32_t cycle;
	uint32_t objects;
	uint64_t bytes;
	uint64_t live_segments;
	uint64_t claimed_segments;
};

static uint64_t count_objects(const struct vm *vm, const struct z_marks *marks)
{
	uint64_t count = 0, segment_words = marks->bit_count / SEGMENTS / 64;
	for (uint64_t i = 0; i < SEGMENTS * segment_words; i++)
		if (marks->live_segments >> (i / segment_words) & 1)
			count +=
				__builtin_popcountll(vm_pointer_at(vm, marks->bits, i) & LIVE_BITS);
	return count;
}

static struct z_marks find_marks(const struct vm *vm, const struct z_page *page, uint64_t owner,
				 uint32_t cycle)
{
	uint64_t size = page->end - page->start;
	uint64_t bit_count = (size >> z_alignment_shift(vm, page)) * BITS_PER_PLACE;
	if (page->type == Z_LARGE || size > SEGMENTS * Z_GRANULE)
		return (struct z_marks){ 0 };
	uint64_t after_top = owner + z_heap_of(vm)->entries.page_top.value + POINTER_SIZE;
	for (uint64_t before = 0; before <= POINTER_SIZE; before += POINTER_SIZE) {
		struct summary summary;
		if (!memory_read(vm->memory, after_top + before, &summary, sizeof(summary)) ||
		    summary.cycle != cycle)
			continue;
		for (unsigned between = 0; between <= 1; between++) {
			uint64_t bitmap = after_top + before + sizeof(summary);
			struct z_marks marks = { vm_pointer_at(vm, bitmap, between),
						 vm_pointer_at(vm, bitmap, between + 1),
						 summary.live_segments };
			if (marks.bit_count == bit_count && summary.objects &&
			    count_objects(vm, &marks) == summary.objects)
				return marks;
		}
	}
	return (struct z_marks){ 0 };
}

struct z_marks z_read_marks(const struct vm *vm, const struct z_page *page, uint64_t owner,
			    const struct z_generation *generation)
{
	/* Marking leaves a page's earlier marks alone until it first reaches that page. */
	uint32_t cycle = generation->cycle - (generation->phase == Z_MARKING);
	if (!generation->forwardings || (page->cycle >= cycle && !page->in_place))
		return (struct z_marks){ 0 };
	struct z_marks marks = find_marks(vm, page, owner, cycle);
	/* The end of a relocation in place clears the marks' cycle before it releases the page. */
	return marks.bits || !page->in_place ? marks : find_marks(vm, page, owner, 0);
}

uint64_t z_next_marked(const struct vm *vm, const struct z_page *page, uint64_t address)
{
	const struct z_marks *marks = &page->marks;
	unsigned shift = z_alignment_shift(vm, page);
	uint64_t segment_bits = marks->bit_count / SEGMENTS;
	uint64_t bit = howmany(address - page->start, UINT64_C(1) << shift) * BITS_PER_PLACE;
	while (bit < marks->bit_count) {
		uint64_t segment = bit / segment_bits, end = (segment + 1) * segment_bits;
		bit = marks->live_segments >> segment & 1 ? next_set_bit(vm, marks->bits, bit, end)
							  : end;
		if (bit < end)
			return page->start + (bit / BITS_PER_PLACE << shift);
	}
	return page->end;
}
