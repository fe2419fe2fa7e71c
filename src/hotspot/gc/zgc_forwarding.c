/* ZGC's forwarding tables, and the coloured references that may need them. */
#include "hotspot/gc/zgc_heap.h"
#include "hotspot/vm/flags.h"

#define MAX_ENTRIES (1 << 20)

/* An entry: a bit that is set if it is used, the copy's offset, and the original's place. */
#define ENTRY_OFFSET_BITS 45
#define ENTRY_PLACE_SHIFT (ENTRY_OFFSET_BITS + 1)

/* The count of users lies this far before the end of a table's header, whose lock varies in size.
 */
#define USERS_FROM_END 48
#define MAX_USERS (1 << 20)

/* Which generation has begun to relocate since a reference got its colour. */
#define YOUNG_FLIP 1
#define OLD_FLIP 2

/* Both remembered bits are set only in a reference from an old object to another. */
#define OLD_TO_OLD 0x30

bool z_find_forwarding(const struct vm *vm, unsigned generation, uint64_t address,
		       struct z_forwarding *forwarding)
{
	const struct z_heap *heap = z_heap_of(vm);
	const struct z_entries *entries = &heap->entries;
	uint64_t table = heap->generations[generation].forwardings;
	if (address < heap->base || address >= vm->model->vm.heap_end)
		return false;
	uint64_t found =
		table ? vm_pointer_at(vm, table, (address & heap->offset_mask) / Z_GRANULE) : 0;
	if (!found)
		return false;
	uint64_t length = found + entries->forwarding_length.value;
	*forwarding = (struct z_forwarding){
		.start = heap->base +
			 memory_u64(vm->memory, found + entries->forwarding_range.value),
		.page = vm_pointer_at(vm, length, 1),
		.entries = found + entries->forwarding_size.value,
		.length = memory_u64(vm->memory, length),
		.shift = vm_get(vm, found, entries->forwarding_shift) % 64,
		.users = (int32_t)vm_get(vm, found, entries->forwarding_users),
	};
	if (forwarding->length > MAX_ENTRIES || !powerof2(forwarding->length))
		forwarding->length = 0;
	return true;
}

/*
 * A flag follows the count, and is set once the page's relocation is done. So a table has users or
 * is done, but never both. It is neither only for a moment, in the hands of a worker.
 */
bool z_find_users(const struct vm *vm, struct z_heap *heap)
{
	uint64_t offset = heap->entries.forwarding_size.value - USERS_FROM_END;
	uint64_t granules = (vm->model->vm.heap_end - heap->base) / Z_GRANULE;
	uint64_t settled = 0, between = 0;
	for (unsigned id = 0; id < Z_GENERATIONS; id++) {
		uint64_t tables = heap->generations[id].forwardings;
		for (uint64_t i = 0, previous = 0; tables && i < granules; i++) {
			uint64_t table = vm_pointer_at(vm, tables, i);
			struct {
				int32_t users;
				uint8_t is_done;
			} state;
			if (!table || table == previous ||
			    !memory_read(vm->memory, table + offset, &state, sizeof(state)))
				continue;
			previous = table;
			if (state.is_done > !state.users || llabs(state.users) > MAX_USERS)
				return false;
			settled += state.users || state.is_done;
			between += !state.users && !state.is_done;
		}
	}
	heap->entries.forwarding_users = (struct vm_entry){ offset, 4, .present = true };
	return heap->generational && between <= (settled ? vm_flag(vm, "ConcGCThreads") * 2 : 0);
}

static uint64_t copy_in(const struct vm *vm, uint64_t entry)
{
	uint64_t offset = entry >> 1 & ((UINT64_C(1) << ENTRY_OFFSET_BITS) - 1);
	return entry & 1 ? z_heap_of(vm)->base + offset : 0;
}

uint64_t z_copy_at(const struct vm *vm, const struct z_forwarding *forwarding, uint64_t index)
{
	return copy_in(vm, vm_pointer_at(vm, forwarding->entries, index));
}

/* Thomas Wang's hash of 32 bits, by which the tables are laid out. */
static uint32_t hash_of(uint32_t place)
{
	uint32_t hash = place * 32767 - 1;
	hash = (hash ^ hash >> 12) * 5;
	hash = (hash ^ hash >> 4) * 2057;
	return hash ^ hash >> 16;
}

uint64_t z_find_copy(const struct vm *vm, const struct z_forwarding *forwarding, uint64_t address)
{
	uint64_t place = (address - forwarding->start) >> forwarding->shift;
	uint64_t first = hash_of(place);
	for (uint64_t i = 0; i < forwarding->length; i++) {
		uint64_t entry =
			vm_pointer_at(vm, forwarding->entries, (first + i) % forwarding->length);
		if (!(entry & 1) || entry >> ENTRY_PLACE_SHIFT == place)
			return copy_in(vm, entry);
	}
	return 0;
}

/* Where an object is now, given its address from before the generation's last relocation began. */
static uint64_t heal(const struct vm *vm, unsigned generation, uint64_t address)
{
	struct z_forwarding forwarding;
	if (!z_find_forwarding(vm, generation, address, &forwarding))
		return z_heap_of(vm)->generations[generation].forwardings ? address : 0;
	return z_find_copy(vm, &forwarding, address) ?: forwarding.users ? address : 0;
}

static uint64_t generational_object(const struct vm *vm, uint64_t reference)
{
	unsigned flips = 0;
	uint64_t address = vm->arch->uncolour(reference, z_heap_of(vm)->good_mask, &flips);
	if (!address || !flips)
		return address;
	struct z_forwarding unused;
	bool young = flips == YOUNG_FLIP ||
		     (flips != OLD_FLIP && (reference & OLD_TO_OLD) != OLD_TO_OLD &&
		      z_find_forwarding(vm, Z_YOUNG, address, &unused));
	return heal(vm, young ? Z_YOUNG : Z_OLD, address);
}

uint64_t z_current_object(const struct vm *vm, uint64_t reference)
{
	const struct z_heap *heap = z_heap_of(vm);
	if (!heap)
		return 0;
	if (heap->generational)
		return generational_object(vm, reference);
	uint64_t address = heap->base + (reference & heap->offset_mask);
	if (reference <= heap->offset_mask)
		return 0;
	/* The main view's bit is the one that says "remapped". */
	return reference & (heap->good_mask | heap->base) ? address : heal(vm, Z_YOUNG, address);
}
