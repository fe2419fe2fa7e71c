/* The oop maps of compiled code. sample.md tells where the captured bytes come from. */
#include <stdio.h>

#include "hotspot/stack/oop_map.h"

#include "fake_vm.h"

#define ROUNDS 400
#define MAX_MAPS 5
#define MAX_ENTRIES 20

enum type {
	OOP,
	NARROW,
	SAVED,
	DERIVED,
	TYPE_COUNT
};

/* The constants that these releases export on x86-64. */
static const struct format {
	unsigned release;
	unsigned type_bits;
	unsigned types[TYPE_COUNT];
	uint64_t first_stack_place;
	unsigned map_header_size; /* 0 where a map points to its entries */
} formats[] = {
	{ 8, 5, { 1, 4, 8, 16 }, 184, 0 },
	{ 17, 2, { 0, 1, 2, 3 }, 584, 4 },
	{ 21, 2, { 0, 1, 2, 3 }, 584, 12 },
	{ 25, 2, { 0, 1, 2, 3 }, 616, 12 },
};

/* JDK 8: a set points to an array of pointers to maps. */
struct linked_set {
	uint64_t count;
	uint64_t maps;
};

struct linked_map {
	uint32_t pc;
	uint32_t count;
	uint64_t entries;
};

/* Later: a set is followed by its pairs, and those by the maps. */
struct flat_set {
	uint32_t count;
	uint32_t size;
};

struct pair {
	uint32_t pc;
	uint32_t offset; /* of the map, from the end of the pairs */
};

static struct vm *vm_of(const struct format *format)
{
	struct vm *vm = fake_vm(format->release);
	struct vm_entries *entries = &vm->entries;
	entries->blob_oop_maps = (struct vm_entry){ 0, sizeof(uint64_t), true, false };
	entries->first_stack_slot =
		(struct vm_entry){ fake_place(vm, &format->first_stack_place, sizeof(uint64_t)),
				   sizeof(uint64_t), true, false };
	entries->oop_map_slot_shift = CONSTANT(format->type_bits);
	entries->oop_map_oop = CONSTANT(format->types[OOP]);
	entries->oop_map_narrow = CONSTANT(format->types[NARROW]);
	entries->oop_map_saved = CONSTANT(format->types[SAVED]);
	entries->oop_map_derived = CONSTANT(format->types[DERIVED]);
	entries->oop_maps_count = MEMBER(struct flat_set, count);
	if (format->map_header_size) {
		entries->oop_maps_size = CONSTANT(sizeof(struct flat_set));
		entries->oop_map_pair_size = CONSTANT(sizeof(struct pair));
		entries->oop_map_pc = MEMBER(struct pair, pc);
		entries->oop_map_offset = MEMBER(struct pair, offset);
		entries->oop_map_count = (struct vm_entry){ 0, sizeof(uint32_t), true, false };
		entries->oop_map_size = CONSTANT(format->map_header_size);
	} else {
		entries->oop_maps_data = MEMBER(struct linked_set, maps);
		entries->oop_map_pc = MEMBER(struct linked_map, pc);
		entries->oop_map_count = MEMBER(struct linked_map, count);
		entries->oop_map_data = MEMBER(struct linked_map, entries);
	}
	return vm;
}

static uint64_t blob_with_set(struct vm *vm, const void *set, size_t size)
{
	uint64_t address = fake_place(vm, set, size);
	return fake_place(vm, &address, sizeof(address));
}

static void check_slots(const struct vm *vm, uint64_t blob, uint32_t pc,
			const struct oop_slot *slots, size_t count)
{
	struct oop_map map;
	struct oop_slot slot;
	assert_true(oop_map_find(vm, blob, pc, &map));
	for (size_t i = 0; i < count; i++) {
		assert_true(oop_map_next(&map, &slot));
		assert_int_equal(slot.is_narrow, slots[i].is_narrow);
		assert_int_equal(slot.in_register, slots[i].in_register);
		assert_int_equal(slot.offset, slots[i].offset);
	}
	assert_false(oop_map_next(&map, &slot));
	assert_false(map.stream.failed);
}

/* The JVM printed {rbp=NarrowOop [0]=Oop [8]=Oop [16]=NarrowOop} for two pcs, then {} for two. */
static void check_captured(const struct format *format, const char *hex, const uint32_t *pcs)
{
	static const struct oop_slot slots[] = {
		{ .is_narrow = true, .in_register = true },
		{ .offset = 0 },
		{ .offset = 8 },
		{ .is_narrow = true, .offset = 16 },
	};
	AUTO_VM *vm = vm_of(format);
	struct bytes set = bytes_of_hex(hex);
	uint64_t blob = blob_with_set(vm, set.data, set.size);
	for (size_t i = 0; i < 4; i++) {
		check_slots(vm, blob, pcs[i], slots, i < 2 ? COUNT_OF(slots) : 0);
		assert_false(oop_map_find(vm, blob, pcs[i] - 1, &(struct oop_map){ 0 }));
	}
}

/* One of the captured maps below: {rbp=NarrowOop [0]=Oop [8]=Oop [16]=NarrowOop}. */
static bool fits_small_frame(const char *count_and_entries)
{
	AUTO_VM *vm = vm_of(&formats[1]);
	char hex[128];
	snprintf(hex, sizeof(hex), "01000000 00000000 9400000000000000 %s", count_and_entries);
	struct bytes set = bytes_of_hex(hex);
	struct oop_map map;
	assert_true(oop_map_find(vm, blob_with_set(vm, set.data, set.size), 0x94, &map));
	return oop_map_fits(map, 32);
}

TEST(a_map_that_outgrows_its_frame_does_not_fit)
{
	assert_true(fits_small_frame("04000000 29 e021 e821 f121"));
	assert_false(fits_small_frame("04000010 29 e021 e821 f121"));
	assert_false(fits_small_frame("04000000 29 e021 e821 f1ff21"));
}

TEST(captured_maps_match_what_the_jvm_printed)
{
	check_captured(&formats[1],
		       "04000000 40000000"
		       "9400000000000000 9001000000000000 8402000010000000 9002000010000000"
		       "04000000 29 e021 e821 f121 0000000000  00000000 00000000",
		       (uint32_t[]){ 0x94, 0x190, 0x284, 0x290 });
	check_captured(&formats[2],
		       "04000000 50000000"
		       "a000000000000000 a001000000000000 a802000018000000 bc02000018000000"
		       "040000000400000000000000 2a e122 e922 f222 0000000000"
		       "000000000000000000000000 00000000",
		       (uint32_t[]){ 0xa0, 0x1a0, 0x2a8, 0x2bc });
}

struct map {
	uint32_t entry_count;
	struct bytes entries;
	size_t slot_count;
	struct oop_slot slots[MAX_ENTRIES];
};

/*
 * An entry is a place above a type. Places count in four bytes, first through the registers and
 * then through the frame. A saved register and a derived pointer are followed by a second place.
 */
static void fill_randomly(struct map *map, const struct format *format)
{
	unsigned bias = bias_of_release(format->release);
	*map = (struct map){ .entry_count = 1 + random_below(MAX_ENTRIES) };
	for (uint32_t i = 0; i < map->entry_count; i++) {
		enum type type = random_below(TYPE_COUNT);
		uint64_t place = random_below(2) ? random_magnitude() >> format->type_bits
						 : format->first_stack_place - 1 + random_below(3);
		put_unsigned5(&map->entries, place << format->type_bits | format->types[type],
			      bias);
		if (type == SAVED || type == DERIVED) {
			put_unsigned5(&map->entries, random_magnitude(), bias);
			continue;
		}
		bool in_register = place < format->first_stack_place;
		map->slots[map->slot_count++] = (struct oop_slot){
			.is_narrow = type == NARROW,
			.in_register = in_register,
			.offset = in_register ? 0 : 4 * (place - format->first_stack_place),
		};
	}
}

static uint32_t pc_of_map(size_t i)
{
	return 8 * (i + 1);
}

/* Nothing is readable after the entries of the last map. */
static uint64_t blob_with_maps(struct vm *vm, const struct format *format, const struct map *maps,
			       size_t count)
{
	struct bytes set = { 0 }, bodies = { 0 };
	if (!format->map_header_size) {
		for (size_t i = 0; i < count; i++) {
			const struct bytes *entries = &maps[i].entries;
			struct linked_map map = { pc_of_map(i), maps[i].entry_count,
						  fake_place(vm, entries->data, entries->size) };
			put_integer(&bodies, fake_place(vm, &map, sizeof(map)), sizeof(uint64_t));
		}
		struct linked_set linked = { count, fake_place(vm, bodies.data, bodies.size) };
		return blob_with_set(vm, &linked, sizeof(linked));
	}
	put_bytes(&set, &(struct flat_set){ .count = count }, sizeof(struct flat_set));
	for (size_t i = 0; i < count; i++) {
		put_bytes(&set, &(struct pair){ pc_of_map(i), bodies.size }, sizeof(struct pair));
		put_bytes(&bodies, (uint32_t[3]){ maps[i].entry_count }, format->map_header_size);
		put_bytes(&bodies, maps[i].entries.data, maps[i].entries.size);
	}
	put_bytes(&set, bodies.data, bodies.size);
	return blob_with_set(vm, set.data, set.size);
}

TEST(random_maps_come_back_by_their_pcs)
{
	for (unsigned round = 0; round < ROUNDS; round++) {
		const struct format *format = &formats[round % COUNT_OF(formats)];
		AUTO_VM *vm = vm_of(format);
		struct map maps[MAX_MAPS];
		size_t count = random_below(MAX_MAPS + 1);
		for (size_t i = 0; i < count; i++)
			fill_randomly(&maps[i], format);
		uint64_t blob = blob_with_maps(vm, format, maps, count);
		for (size_t i = 0; i < count; i++)
			check_slots(vm, blob, pc_of_map(i), maps[i].slots, maps[i].slot_count);
		assert_false(oop_map_find(vm, blob, pc_of_map(count), &(struct oop_map){ 0 }));
	}
}

/* The map claims more entries than its bytes hold. */
static void check_fails(const struct format *format, const struct map *cut)
{
	AUTO_VM *vm = vm_of(format);
	struct oop_map map;
	assert_true(oop_map_find(vm, blob_with_maps(vm, format, cut, 1), pc_of_map(0), &map));
	for (size_t slots = 0; oop_map_next(&map, &(struct oop_slot){ 0 }); slots++)
		assert_true(slots < cut->entries.size && !map.stream.failed);
	assert_true(map.stream.failed);
}

TEST(a_cut_map_fails)
{
	for (unsigned round = 0; round < ROUNDS / 4; round++) {
		const struct format *format = &formats[round % COUNT_OF(formats)];
		struct map map;
		fill_randomly(&map, format);
		while (map.entries.size--)
			check_fails(format, &map);
	}
}

TEST(random_entries_with_a_huge_count_end_with_the_bytes)
{
	for (unsigned round = 0; round < ROUNDS; round++)
		check_fails(
			&formats[round % COUNT_OF(formats)],
			&(struct map){ .entry_count = UINT32_MAX, .entries = random_bytes(60) });
}

TEST(a_set_with_a_huge_count_ends)
{
	AUTO_VM *vm = vm_of(&formats[1]);
	uint64_t blob = blob_with_set(vm, &(struct flat_set){ .count = UINT32_MAX }, 8);
	assert_false(oop_map_find(vm, blob, 8, &(struct oop_map){ 0 }));
}

TEST(no_map_is_found_without_a_credible_number_of_registers)
{
	static const uint64_t incredible[] = { 0, 1 << 20 };
	for (size_t i = 0; i < COUNT_OF(incredible); i++) {
		struct format format = formats[1];
		struct map map;
		fill_randomly(&map, &format);
		format.first_stack_place = incredible[i];
		AUTO_VM *vm = vm_of(&format);
		uint64_t blob = blob_with_maps(vm, &format, &map, 1);
		assert_false(oop_map_find(vm, blob, pc_of_map(0), &(struct oop_map){ 0 }));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(captured_maps_match_what_the_jvm_printed),
		cmocka_unit_test(random_maps_come_back_by_their_pcs),
		cmocka_unit_test(a_cut_map_fails),
		cmocka_unit_test(a_map_that_outgrows_its_frame_does_not_fit),
		cmocka_unit_test(random_entries_with_a_huge_count_end_with_the_bytes),
		cmocka_unit_test(a_set_with_a_huge_count_ends),
		cmocka_unit_test(no_map_is_found_without_a_credible_number_of_registers),
	};
	return cmocka_run_group_tests(tests, start_random_tests, NULL);
}
