/* The line table of a method. sample.md tells where the captured bytes come from. */
#include "fake_vm.h"
#include "hotspot/code/methods.h"

#define ROUNDS 200
#define MAX_LINES 40
#define HAS_LINES 1

/* The table follows the bytecodes, and the size in words includes it. */
struct const_method {
	uint64_t pool;
	uint32_t words;
	uint32_t flags;
	uint16_t name;
	uint16_t signature;
	uint32_t code_size;
};

/*
 * Adds a method whose ConstMethod ends exactly where the table does. Its memory is two runs, and
 * the second begins `split` bytes into the table.
 */
static const struct method_record *add_method(struct vm *vm, const struct bytes *table,
					      size_t split, uint32_t flags)
{
	struct vm_entries *entries = &vm->entries;
	entries->method_const = (struct vm_entry){ 0, sizeof(uint64_t), true, false };
	entries->const_size = CONSTANT(sizeof(struct const_method));
	entries->const_pool = MEMBER(struct const_method, pool);
	entries->const_words = MEMBER(struct const_method, words);
	entries->const_flags = MEMBER(struct const_method, flags);
	entries->const_name = MEMBER(struct const_method, name);
	entries->const_signature = MEMBER(struct const_method, signature);
	entries->const_code_size = MEMBER(struct const_method, code_size);
	entries->const_has_lines = CONSTANT(HAS_LINES);

	static const char *const pool[] = { NULL, "lines", "(I)I" };
	struct const_method header = { .pool = fake_pool(vm, pool, COUNT_OF(pool)),
				       .flags = flags,
				       .name = 1,
				       .signature = 2,
				       .code_size = 8 - table->size % 8 };
	header.words = (sizeof(header) + header.code_size + table->size) / 8;
	struct bytes bytes = { 0 };
	put_bytes(&bytes, &header, sizeof(header));
	put_integer(&bytes, UINT64_MAX, header.code_size);
	split += bytes.size;
	put_bytes(&bytes, table->data, table->size);
	uint64_t address = fake_place_split(vm, bytes.data, bytes.size, split);
	uint32_t id = method_id_of(vm, fake_place(vm, &address, sizeof(address)));
	assert_int_equal(id, vm->model->methods.count - 1);
	return &vm->model->methods.items[id];
}

/* A table that is cut anywhere leaves its method without lines, and earlier methods with theirs. */
static void check_table(unsigned release, struct bytes table, const struct line_record *lines,
			size_t count)
{
	AUTO_VM *vm = fake_vm(release);
	size_t split = random_below(table.size + 1);
	assert_int_equal(add_method(vm, &table, split, HAS_LINES)->line_count, count);
	assert_int_equal(add_method(vm, &table, split, ~HAS_LINES)->line_count, 0);
	while (table.size) {
		table.size -= 1 + random_below(1 + table.size / 20);
		assert_int_equal(add_method(vm, &table, table.size, HAS_LINES)->line_count, 0);
	}
	assert_int_equal(vm->model->lines.count, count);
	assert_memory_equal(vm->model->lines.items, lines, count * sizeof(*lines));
}

TEST(captured_tables_match_javap)
{
	static const struct line_record lines[] = {
		{ 0, 10 }, { 2, 11 }, { 9, 12 }, { 13, 11 }, { 19, 314 },
	};
	check_table(17, bytes_of_hex("ff0014 11 39 ff0801 ff0cde06 00"), lines, COUNT_OF(lines));
	check_table(21, bytes_of_hex("ff0115 11 39 ff0902 ff0ddf07 00"), lines, COUNT_OF(lines));
}

/* A step is one byte of five bits for the bci and three for the line, unless that is 0 or 0xff. */
static struct bytes encode(unsigned release, const struct line_record *lines, size_t count)
{
	struct bytes table = { 0 };
	struct line_record previous = { 0 };
	for (size_t i = 0; i < count; previous = lines[i++]) {
		int bcis = lines[i].bci - previous.bci, rows = lines[i].line - previous.line;
		int step = bcis * 8 + rows;
		if (rows >= 0 && rows < 8 && step > 0 && step < 0xff) {
			put_integer(&table, step, 1);
			continue;
		}
		put_integer(&table, 0xff, 1);
		put_signed5(&table, bcis, bias_of_release(release));
		put_signed5(&table, rows, bias_of_release(release));
	}
	put_integer(&table, 0, 1);
	return table;
}

TEST(steps_at_the_limits_come_back)
{
	static const struct line_record lines[] = {
		{ 0, 0 },   { 0, 1 },    { 1, 1 },         { 32, 7 }, { 62, 14 },
		{ 93, 21 }, { 125, 21 }, { 65535, 65535 }, { 0, 0 },  { 0, 8 },
	};
	for (unsigned release = 19; release <= 20; release++)
		check_table(release, encode(release, lines, COUNT_OF(lines)), lines,
			    COUNT_OF(lines));
}

TEST(random_tables_come_back)
{
	for (unsigned round = 0; round < ROUNDS; round++) {
		struct line_record lines[MAX_LINES], line = { 0 };
		size_t count = random_below(MAX_LINES + 1);
		for (size_t i = 0; i < count; i++) {
			line.bci += random_below(8) ? random_below(34) : random_magnitude();
			line.line += random_below(8) ? random_below(10) : random_magnitude();
			lines[i] = line;
		}
		unsigned release = round % 2 ? 19 : 20;
		check_table(release, encode(release, lines, count), lines, count);
	}
}

TEST(random_bytes_give_no_more_lines_than_fit_before_an_end_mark)
{
	for (unsigned round = 0; round < 5 * ROUNDS; round++) {
		AUTO_VM *vm = fake_vm(round % 2 ? 17 : 21);
		struct bytes table = random_bytes(30);
		const uint8_t *last_zero = memrchr(table.data, 0, table.size);
		assert_in_range(add_method(vm, &table, table.size, HAS_LINES)->line_count, 0,
				last_zero ? last_zero - table.data : 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(captured_tables_match_javap),
		cmocka_unit_test(steps_at_the_limits_come_back),
		cmocka_unit_test(random_tables_come_back),
		cmocka_unit_test(random_bytes_give_no_more_lines_than_fit_before_an_end_mark),
	};
	return cmocka_run_group_tests(tests, start_random_tests, NULL);
}
