#include "hotspot/gc/liveness.h"

static bool matches_everywhere(const struct vm *vm, const struct heap_map *map, uint64_t offset,
			       live_count_test *matches)
{
	VECTOR_FOR_EACH(space, &map->spaces)
		if (space->marked_until > space->record.start && !matches(vm, space, offset))
			return false;
	return true;
}

bool has_matching_count(const struct vm *vm, const struct heap_map *map, uint64_t size,
			live_count_test *matches)
{
	for (uint64_t offset = 0; offset < size; offset += POINTER_SIZE)
		if (matches_everywhere(vm, map, offset, matches))
			return true;
	return false;
}

uint64_t next_set_bit(const struct vm *vm, uint64_t bitmap, uint64_t from, uint64_t end)
{
	while (from < end) {
		struct span span = memory_view(vm->memory, bitmap + from / 64 * sizeof(uint64_t));
		if (!span.bytes || span.size < sizeof(uint64_t))
			return from;
		for (uint64_t at = 0; from < end && at + sizeof(uint64_t) <= span.size;
		     at += sizeof(uint64_t)) {
			uint64_t bits = load_u64(span.bytes + at) >> from % 64;
			if (bits)
				return MIN(from + __builtin_ctzll(bits), end);
			from = align_up(from + 1, 64);
		}
	}
	return end;
}

uint64_t next_in_mark_bitmap(const struct vm *vm, const struct heap_space *space, uint64_t address)
{
	const struct vm_record *facts = &vm->model->vm;
	uint64_t from = howmany(address - facts->heap_start, facts->alignment);
	uint64_t end = (space->marked_until - facts->heap_start) / facts->alignment;
	unsigned shift = vm->mark_shift;
	uint64_t bit = next_set_bit(vm, vm->mark_bitmap, from << shift, end << shift);
	return MAX(facts->heap_start + (bit >> shift) * facts->alignment, address);
}
