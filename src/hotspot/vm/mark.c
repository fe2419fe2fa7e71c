#include "hotspot/vm/mark.h"

#include "hotspot/vm/flags.h"
#include "hotspot/vm/header.h"

#define MARK_MONITOR 2
#define AGE_MASK 15
#define HASH_MASK INT32_MAX
#define LIGHTWEIGHT_LOCKING 2

/* Below these bits a biased mark has its epoch and age; above, its thread. */
#define BIASED_THREAD_SHIFT 10

/* Whether a lock leaves the header in the object. Older locks move it into the owner's frame. */
static bool locks_in_place(const struct vm *vm)
{
	return vm_has_flag(vm, "LockingMode") ? vm_flag(vm, "LockingMode") == LIGHTWEIGHT_LOCKING
					      : vm->release.locks_in_place;
}

/* Whether a monitor leaves the header in the object, and is found through a table. */
static bool monitors_in_table(const struct vm *vm)
{
	return vm_has_flag(vm, "UseObjectMonitorTable") ? vm_flag(vm, "UseObjectMonitorTable")
							: vm->release.has_monitor_table;
}

struct mark read_mark(const struct vm *vm, uint64_t object)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t word = memory_u64(vm->memory, object), header = word;
	struct mark mark = { word, "unlocked", .has_header = !entries->missing[CAP_HASHES] };
	bool is_biased =
		vm_flag(vm, "UseBiasedLocking") && (word & MARK_BIASED_MASK) == MARK_BIASED;
	bool is_displaced = false;
	if (is_biased) {
		mark.lock = word >> BIASED_THREAD_SHIFT ? "biased" : "biasable";
	} else if (mark_is_forwarded(word)) {
		return (struct mark){ word, .lock = "marked" };
	} else if ((word & MARK_LOCK_MASK) == MARK_MONITOR) {
		mark.lock = "monitor";
		is_displaced = !monitors_in_table(vm);
		header = is_displaced ? vm_get(vm, mark_pointer(word), entries->monitor_header)
				      : word;
	} else if (!(word & MARK_LOCK_MASK)) {
		mark.lock = "locked";
		is_displaced = !locks_in_place(vm);
		header = is_displaced ? memory_u64(vm->memory, word) : word;
	}
	mark.has_header &= !is_displaced || (header & MARK_LOCK_MASK) == MARK_UNLOCKED;
	mark.age = header >> entries->mark_age_shift.value % 64 & AGE_MASK;
	mark.hash = is_biased ? 0 : header >> entries->mark_hash_shift.value % 64 & HASH_MASK;
	return mark;
}
