/*
 * Mark words and class pointers. sample.md tells where the captured words come from. The bits that
 * HotSpot documents for a mark word are, from the highest:
 *
 *	up to JDK 23	unused:25 hash:31 unused:1 age:4 biased:1 lock:2
 *	  when biased	thread:54 epoch:2 unused:1 age:4 biased:1 lock:2
 *	JDK 25		class:22  hash:31 unused:4 age:4 self-forwarded:1 lock:2
 */
#include "hotspot/vm/mark.h"

#include "fake_vm.h"
#include "hotspot/vm/header.h"

#define ROUNDS 200

enum lock_bits {
	LOCKED,
	UNLOCKED,
	MONITOR,
	MARKED
};

/* The values of -XX:LockingMode. */
enum {
	STACK_LOCKING = 1,
	LIGHTWEIGHT_LOCKING
};

struct monitor {
	uint64_t other;
	uint64_t header;
};

static unsigned hash_shift_of(unsigned release)
{
	return release < 25 ? 8 : 11;
}

static struct vm *vm_of(unsigned release)
{
	struct vm *vm = fake_vm(release);
	vm->entries.mark_age_shift = CONSTANT(3);
	vm->entries.mark_hash_shift = CONSTANT(hash_shift_of(release));
	vm->entries.mark_klass_shift = CONSTANT(42);
	vm->entries.monitor_header = MEMBER(struct monitor, header);
	return vm;
}

static struct mark check_lock(struct vm *vm, uint64_t word, const char *lock)
{
	struct mark mark = read_mark(vm, fake_place(vm, &word, sizeof(word)));
	assert_int_equal(mark.word, word);
	assert_string_equal(mark.lock, lock);
	return mark;
}

static void check_mark(struct vm *vm, uint64_t word, const char *lock, unsigned age, uint32_t hash)
{
	struct mark mark = check_lock(vm, word, lock);
	assert_true(mark.has_header);
	assert_int_equal(mark.age, age);
	assert_int_equal(mark.hash, hash);
}

TEST(captured_marks_of_jdk_8)
{
	AUTO_VM *vm = vm_of(8);
	fake_flag(vm, "UseBiasedLocking", true);
	const uint64_t header = 0x4aa298b711;
	fake_map(vm, 0x7f96f41fe898, &header, sizeof(header));
	fake_map(vm, 0x7f96dc0050e8, &(struct monitor){ .header = header }, sizeof(struct monitor));
	check_mark(vm, 0x5, "biasable", 0, 0);
	check_mark(vm, 0x7f96ec00c005, "biased", 0, 0);
	check_mark(vm, header, "unlocked", 2, 0x4aa298b7);
	check_mark(vm, 0x7f96f41fe898, "locked", 2, 0x4aa298b7);
	check_mark(vm, 0x7f96dc0050ea, "monitor", 2, 0x4aa298b7);
}

TEST(captured_marks_of_jdk_25)
{
	AUTO_VM *vm = vm_of(25);
	fake_flag(vm, "LockingMode", LIGHTWEIGHT_LOCKING);
	const uint64_t header = 0x1d38fa6e811;
	fake_map(vm, 0x7fc0cc09a200, &(struct monitor){ .header = header }, sizeof(struct monitor));
	check_mark(vm, 0x1, "unlocked", 0, 0);
	check_mark(vm, 0x0, "locked", 0, 0);
	check_mark(vm, header, "unlocked", 2, 0x3a71f4dd);
	check_mark(vm, 0x1d38fa6e810, "locked", 2, 0x3a71f4dd);
	check_mark(vm, 0x7fc0cc09a202, "monitor", 2, 0x3a71f4dd);
}

TEST(captured_marks_of_compact_headers)
{
	AUTO_VM *vm = vm_of(25);
	fake_flag(vm, "LockingMode", LIGHTWEIGHT_LOCKING);
	fake_flag(vm, "UseObjectMonitorTable", true);
	check_mark(vm, 0x17240000000001, "unlocked", 0, 0);
	check_mark(vm, 0x172442f6f3d809, "unlocked", 1, 0x85ede7b);
	check_mark(vm, 0x172442f6f3d808, "locked", 1, 0x85ede7b);
	check_mark(vm, 0x172442f6f3d80a, "monitor", 1, 0x85ede7b);
}

/* The ways in which a JVM can lock. A flag is absent where its value is negative. */
static const struct locking {
	unsigned release;
	int biased, mode, monitor_table;
	bool lock_displaces;
} lockings[] = {
	{ 8, true, -1, -1, true },
	{ 17, false, -1, -1, true },
	{ 21, -1, STACK_LOCKING, -1, true },
	{ 21, -1, LIGHTWEIGHT_LOCKING, -1, false },
	{ 25, -1, STACK_LOCKING, false, true },
	{ 25, -1, LIGHTWEIGHT_LOCKING, false, false },
	{ 25, -1, LIGHTWEIGHT_LOCKING, true, false },
	{ NEWEST_KNOWN_RELEASE + 1, -1, -1, false, false },
};

static struct vm *vm_with(const struct locking *locking)
{
	struct vm *vm = vm_of(locking->release);
	if (locking->biased >= 0)
		fake_flag(vm, "UseBiasedLocking", locking->biased);
	if (locking->mode >= 0)
		fake_flag(vm, "LockingMode", locking->mode);
	if (locking->monitor_table >= 0)
		fake_flag(vm, "UseObjectMonitorTable", locking->monitor_table);
	return vm;
}

static void check_every_state(const struct locking *locking, unsigned age, uint32_t hash)
{
	AUTO_VM *vm = vm_with(locking);
	unsigned shift = hash_shift_of(locking->release);
	uint64_t other_bits = UINT64_MAX << (shift + 31) | ((1U << shift) - (1U << 7));
	uint64_t bits = (random_u64() & other_bits) | (uint64_t)hash << shift | age << 3;
	struct monitor monitor = { random_u64(), bits | UNLOCKED };
	uint64_t in_frame = fake_place(vm, &monitor.header, sizeof(monitor.header));
	uint64_t in_monitor = fake_place(vm, &monitor, sizeof(monitor));
	check_mark(vm, bits | UNLOCKED, "unlocked", age, hash);
	check_mark(vm, (locking->lock_displaces ? in_frame : bits) | LOCKED, "locked", age, hash);
	check_mark(vm, (locking->monitor_table > 0 ? bits : in_monitor) | MONITOR, "monitor", age,
		   hash);
	assert_false(check_lock(vm, bits | MARKED, "marked").has_header);

	uint64_t biasable = random_below(4) << 8 | age << 3 | 4 | UNLOCKED;
	if (locking->biased <= 0) {
		check_lock(vm, biasable, "unlocked");
		return;
	}
	check_mark(vm, biasable, "biasable", age, 0);
	check_mark(vm, UINT64_C(1) << 10 | biasable, "biased", age, 0);
	check_mark(vm, (random_u64() | 2) << 10 | biasable, "biased", age, 0);
}

TEST(age_and_hash_come_back_in_every_lock_state)
{
	for (size_t i = 0; i < COUNT_OF(lockings); i++) {
		check_every_state(&lockings[i], 0, INT32_MAX);
		check_every_state(&lockings[i], 15, 0);
		for (unsigned round = 0; round < ROUNDS; round++) {
			unsigned age = random_below(16);
			check_every_state(&lockings[i], age, random_u32() / 2);
		}
	}
}

TEST(a_displaced_header_that_is_cut_or_is_no_header_is_not_used)
{
	AUTO_VM *vm = vm_of(17);
	struct monitor monitor = { .header = 0x2b71fc7e09 };
	for (size_t size = 0; size < sizeof(monitor.header); size++) {
		uint64_t in_frame = fake_place(vm, &monitor.header, size);
		uint64_t in_monitor = fake_place(vm, &monitor, sizeof(monitor.other) + size);
		assert_false(check_lock(vm, in_frame | LOCKED, "locked").has_header);
		assert_false(check_lock(vm, in_monitor | MONITOR, "monitor").has_header);
	}
	for (unsigned bits = LOCKED; bits <= MARKED; bits++) {
		monitor.header = 0x2b71fc7e08 | bits;
		uint64_t in_frame = fake_place(vm, &monitor.header, sizeof(monitor.header));
		assert_int_equal(check_lock(vm, in_frame, "locked").has_header, bits == UNLOCKED);
	}
	/* The mark is 0 while a stack lock is being turned into a monitor. */
	assert_false(check_lock(vm, 0, "locked").has_header);
}

TEST(a_vm_that_does_not_export_the_shifts_gives_only_the_lock)
{
	AUTO_VM *vm = fake_vm(17);
	lose_capability(&vm->entries, CAP_HASHES, "markWord::hash_shift");
	assert_false(check_lock(vm, 0x2b71fc7e09, "unlocked").has_header);
}

/* The shifts come from the target, and so may be anything too. */
TEST(random_words_and_shifts_stay_in_range)
{
	static const char *const locks[] = { "locked", "unlocked", "monitor", "marked" };
	for (unsigned round = 0; round < 10 * ROUNDS; round++) {
		AUTO_VM *vm = vm_with(&lockings[1 + round % (COUNT_OF(lockings) - 1)]);
		vm->entries.mark_age_shift.value = random_magnitude();
		vm->entries.mark_hash_shift.value = random_magnitude();
		struct bytes near = random_bytes(24);
		uint64_t word = fake_place(vm, near.data, near.size);
		word += random_below(2) ? random_below(24) : random_u64();
		struct mark mark = check_lock(vm, word, locks[word % 4]);
		assert_in_range(mark.age, 0, 15);
		assert_in_range(mark.hash, 0, INT32_MAX);
	}
}

#define COMPRESSED VM_COMPRESSED_CLASS_POINTERS
#define COMPACT (VM_COMPRESSED_CLASS_POINTERS | VM_COMPACT_HEADERS)

struct header {
	unsigned traits;
	uint64_t base;
	unsigned shift;
	uint64_t words[2];
};

static uint64_t klass_of(struct header header)
{
	AUTO_VM *vm = vm_of(25);
	vm->model->vm = (struct vm_record){ .traits = header.traits,
					    .klass_base = header.base,
					    .klass_shift = header.shift };
	struct header_format format = header_format_of(vm);
	uint64_t object = fake_place(vm, header.words, header.traits == COMPACT ? 8 : 16);
	const uint8_t *bytes = memory_view(vm->memory, object).bytes;
	return klass_of_bits(&format, header_class_bits(&format, bytes));
}

/* Of JDK 8, 17 and 25. */
TEST(captured_headers_lead_to_the_klass_of_object)
{
	assert_int_equal(klass_of((struct header){ COMPRESSED, 0, 3, { 5, 0xf80001ed } }),
			 0x7c0000f68);
	assert_int_equal(klass_of((struct header){ COMPRESSED, 0x7ff5ec000000, 0, { 1, 0xd68 } }),
			 0x7ff5ec000d68);
	assert_int_equal(klass_of((struct header){ COMPACT, 0x1d000000, 10, { 0x172442f6f3d809 } }),
			 0x1d172400);
}

/* The bits beside a class pointer belong to the mark, a field or an array's length. */
TEST(a_class_pointer_comes_back_from_each_encoding)
{
	for (unsigned round = 0; round < ROUNDS; round++) {
		uint64_t noise = random_u64(), klass = random_u64(), base = random_u64() >> 17;
		uint64_t narrow = round ? random_magnitude() : UINT32_MAX, tiny = narrow >> 10;
		unsigned shift = random_below(11);
		struct header plain = { 0, 0, 0, { noise, klass } };
		struct header compressed = {
			COMPRESSED, base, shift, { noise, noise << 32 | narrow }
		};
		struct header compact = { COMPACT, base, shift, { tiny << 42 | noise >> 22 } };
		assert_int_equal(klass_of(plain), klass);
		assert_int_equal(klass_of(compressed), base + (narrow << shift));
		assert_int_equal(klass_of(compact), base + (tiny << shift));
	}
}

TEST(only_a_forwarding_into_the_heap_replaces_a_compact_class_pointer)
{
	AUTO_VM *vm = vm_of(25);
	const uint64_t start = 0x700000000, end = 0x800000000;
	vm->model->vm =
		(struct vm_record){ .traits = COMPACT, .heap_start = start, .heap_end = end };
	for (unsigned bits = LOCKED; bits <= MARKED; bits++) {
		assert_int_equal(mark_pointer((end - 8) | bits), end - 8);
		assert_int_equal(mark_replaces_class(vm, start | bits), bits == MARKED);
	}
	assert_false(mark_replaces_class(vm, end | MARKED));
	assert_false(mark_replaces_class(vm, 0x17240000000000 | MARKED));
	vm->model->vm.traits = COMPRESSED;
	assert_false(mark_replaces_class(vm, start | MARKED));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(captured_marks_of_jdk_8),
		cmocka_unit_test(captured_marks_of_jdk_25),
		cmocka_unit_test(captured_marks_of_compact_headers),
		cmocka_unit_test(age_and_hash_come_back_in_every_lock_state),
		cmocka_unit_test(a_displaced_header_that_is_cut_or_is_no_header_is_not_used),
		cmocka_unit_test(a_vm_that_does_not_export_the_shifts_gives_only_the_lock),
		cmocka_unit_test(random_words_and_shifts_stay_in_range),
		cmocka_unit_test(captured_headers_lead_to_the_klass_of_object),
		cmocka_unit_test(a_class_pointer_comes_back_from_each_encoding),
		cmocka_unit_test(only_a_forwarding_into_the_heap_replaces_a_compact_class_pointer),
	};
	return cmocka_run_group_tests(tests, start_random_tests, NULL);
}
