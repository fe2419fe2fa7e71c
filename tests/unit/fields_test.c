/* The two encodings of a class's fields. sample.md tells where the captured bytes come from. */
#include "hotspot/vm/fields.h"

#include "fake_vm.h"

#define ROUNDS 300
#define MAX_FIELDS 20

/* The last release that has rows, and the first that has a stream. */
#define ROWS 20
#define STREAM 21

/* From the JVM specification. */
#define ACC_STATIC 0x0008
#define ACC_VOLATILE 0x0040

/* Sample's constant pool as javap shows it, and two slots whose numbers take two packed bytes. */
static const char *const pool[] = {
	[11] = "LIMIT", [12] = "I",  [15] = "shared", [16] = "Ljava/lang/Object;",
	[17] = "count", [18] = "J",  [19] = "names",  [20] = "Ljava/util/List;",
	[23] = "flag",  [24] = "B",  [25] = "grid",   [26] = "[[I",
	[300] = "far",  [301] = "C",
};

/* A field that the VM injects has its name and type in this table of the VM's own instead. */
static const char *const vm_symbols[] = { [11] = "vmindex", [12] = "J" };

/* What a field must be read as, and the slot of its name. Its descriptor is in the next slot. */
struct field {
	const char *name;
	const char *type;
	unsigned slot;
	unsigned size;
	unsigned traits;
	uint32_t offset;
};

static const struct field sample[] = {
	{ "LIMIT", "int", 11, 4, FIELD_STATIC, 116 },
	{ "shared", "java.lang.Object", 15, 4, FIELD_STATIC | FIELD_REFERENCE, 112 },
	{ "count", "long", 17, 8, FIELD_VOLATILE, 16 },
	{ "names", "java.util.List", 19, 4, FIELD_REFERENCE, 24 },
	{ "flag", "byte", 23, 1, 0, 12 },
	{ "grid", "int[][]", 25, 4, FIELD_REFERENCE, 28 },
};
static const struct field far = { "far", "char", 300, 2, 0, 0 };
static const struct field injected = { "vmindex", "long", 11, 8, FIELD_INJECTED, 0 };

struct table {
	unsigned release;
	struct bytes bytes;
	unsigned java_fields; /* those that are not injected */
};

struct klass {
	uint64_t pool;
	uint64_t fields;
	uint16_t java_fields;
};

/* Reads a table of which only the first `readable` bytes are in memory, in two runs. */
static bool read_table(struct vm *vm, const struct table *table, size_t readable)
{
	struct vm_entries *entries = &vm->entries;
	bool has_rows = table->release <= ROWS;
	entries->klass_constants = MEMBER(struct klass, pool);
	entries->klass_fields = MEMBER(struct klass, fields);
	if (has_rows)
		entries->klass_java_field_count = MEMBER(struct klass, java_fields);
	/* The positions of a field's flags, as JDK 21 to 27 export them. */
	entries->field_is_initialized = CONSTANT(0);
	entries->field_is_injected = CONSTANT(1);
	entries->field_is_generic = CONSTANT(2);
	entries->field_is_contended = CONSTANT(4);
	entries->array_length = (struct vm_entry){ 0, sizeof(uint32_t), true, false };
	entries->byte_array_data = entries->short_array_data = CONSTANT(sizeof(uint32_t));
	entries->vm_symbols = CONSTANT(fake_symbols(vm, vm_symbols, COUNT_OF(vm_symbols)));

	struct bytes array = { 0 };
	put_integer(&array, table->bytes.size / (has_rows ? 2 : 1), sizeof(uint32_t));
	put_bytes(&array, table->bytes.data, readable);
	struct klass klass = { .pool = fake_pool(vm, pool, COUNT_OF(pool)),
			       .java_fields = table->java_fields };
	size_t split = random_below(2) ? array.size : random_below(array.size);
	klass.fields = fake_place_split(vm, array.data, array.size, split);
	return read_fields(vm, fake_place(vm, &klass, sizeof(klass)));
}

static bool is_readable(const struct table *table, size_t readable)
{
	AUTO_VM *vm = fake_vm(table->release);
	return read_table(vm, table, readable);
}

static void check_table(const struct table *table, const struct field *fields, size_t count)
{
	AUTO_VM *vm = fake_vm(table->release);
	assert_true(read_table(vm, table, table->bytes.size));
	assert_int_equal(vm->model->fields.count, count);
	for (size_t i = 0; i < count; i++) {
		const struct field_record *read = &vm->model->fields.items[i];
		assert_string_equal(model_text(vm->model, read->name), fields[i].name);
		assert_string_equal(model_text(vm->model, read->type), fields[i].type);
		assert_int_equal(read->offset, fields[i].offset);
		assert_int_equal(read->size, fields[i].size);
		assert_int_equal(read->traits, fields[i].traits);
	}
}

static struct table captured_rows(void)
{
	return (struct table){ 17,
			       bytes_of_hex(
				       "1800 0b00 0c00 0e00 d1010000 0800 0f00 1000 0000 c1010000"
				       "4000 1100 1200 0000 41000000 0008 1300 1400 0000 61000000"
				       "0000 1700 1800 0000 31000000 0000 1900 1a00 0000 71000000"
				       "1600"),
			       COUNT_OF(sample) };
}

/* In the JVM a zero byte follows, which ends the stream and is not needed to read it. */
static struct table captured_stream(void)
{
	return (struct table){ 21,
			       bytes_of_hex("0701 0c0d7519020f 1011710901 1213114101 141519010517"
					    "18190d0101 1a1b1d0101"),
			       COUNT_OF(sample) };
}

TEST(captured_tables_match_reflection)
{
	const struct table tables[] = { captured_rows(), captured_stream() };
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		check_table(&tables[i], sample, COUNT_OF(sample));
}

TEST(a_table_whose_end_is_not_in_memory_fails)
{
	const struct table tables[] = { captured_rows(), captured_stream() };
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		for (size_t readable = 0; readable < tables[i].bytes.size; readable++)
			assert_false(is_readable(&tables[i], readable));
}

TEST(a_stream_that_is_shorter_than_its_count_fails)
{
	struct table table = captured_stream();
	while (table.bytes.size--)
		assert_false(is_readable(&table, table.bytes.size));
}

/* With random bits that the decoder must ignore: public, private, protected, final, transient. */
static unsigned access_of(const struct field *field)
{
	return (field->traits & FIELD_STATIC ? ACC_STATIC : 0) |
	       (field->traits & FIELD_VOLATILE ? ACC_VOLATILE : 0) | (random_u32() & 0x97);
}

/*
 * A row is the access flags, the slots of name, descriptor and initial value, and the offset above
 * a tag of two bits. After the last row come the slots of the generic signatures.
 */
static void encode_rows(struct bytes *bytes, const struct field *fields, size_t count)
{
	const unsigned has_generic_signature = 0x800, tag_of_offsets = 1;
	unsigned signatures = 0, percent_generic = random_below(3) * 50;
	for (const struct field *field = fields; field < fields + count; field++) {
		bool is_generic = random_below(100) < percent_generic;
		signatures += is_generic;
		put_integer(bytes, access_of(field) | (is_generic ? has_generic_signature : 0), 2);
		put_integer(bytes, field->slot, 2);
		put_integer(bytes, field->slot + 1, 2);
		put_integer(bytes, random_u32(), 2);
		put_integer(bytes, field->offset * 4 + tag_of_offsets, 4);
	}
	for (; signatures; signatures--)
		put_integer(bytes, 22, 2);
}

/*
 * The stream is the numbers of Java and of injected fields, then for each field its name,
 * descriptor, offset, access flags and the VM's flags. Three of those flags add an integer each.
 */
static void encode_stream(struct bytes *bytes, const struct field *fields, size_t count,
			  size_t java_fields)
{
	enum {
		INITIALIZED = 1,
		INJECTED = 2,
		GENERIC = 4,
		STABLE = 8,
		CONTENDED = 16
	};
	put_unsigned5(bytes, java_fields, 1);
	put_unsigned5(bytes, count - java_fields, 1);
	for (const struct field *field = fields; field < fields + count; field++) {
		unsigned flags = random_u32() & (INITIALIZED | GENERIC | STABLE | CONTENDED);
		put_unsigned5(bytes, field->slot, 1);
		put_unsigned5(bytes, field->slot + 1, 1);
		put_unsigned5(bytes, field->offset, 1);
		put_unsigned5(bytes, access_of(field), 1);
		put_unsigned5(bytes, flags | (field->traits & FIELD_INJECTED ? INJECTED : 0), 1);
		if (flags & INITIALIZED)
			put_unsigned5(bytes, random_magnitude(), 1);
		if (flags & GENERIC)
			put_unsigned5(bytes, random_magnitude(), 1);
		if (flags & CONTENDED)
			put_unsigned5(bytes, random_magnitude(), 1);
	}
}

/* Fills `fields`, and gives their table. */
static struct table random_table(unsigned release, struct field *fields, size_t count)
{
	const uint32_t greatest_offset = UINT32_MAX / 4;
	struct table table = { release, .java_fields = count - random_below(MIN(count, 3) + 1) };
	for (size_t i = 0; i < count; i++) {
		size_t kind = random_below(COUNT_OF(sample) + 1);
		if (i >= table.java_fields)
			fields[i] = injected;
		else
			fields[i] = kind < COUNT_OF(sample) ? sample[kind] : far;
		fields[i].offset = random_below(10) ? random_magnitude() / 4 : greatest_offset;
		fields[i].traits ^= random_u32() & (FIELD_STATIC | FIELD_VOLATILE);
	}
	if (release <= ROWS)
		encode_rows(&table.bytes, fields, count);
	else
		encode_stream(&table.bytes, fields, count, table.java_fields);
	return table;
}

TEST(random_tables_come_back)
{
	for (unsigned round = 0; round < 2 * ROUNDS; round++) {
		struct field fields[MAX_FIELDS];
		size_t count = 1 + random_below(MAX_FIELDS);
		struct table table = random_table(round % 2 ? ROWS : STREAM, fields, count);
		check_table(&table, fields, count);
		assert_false(is_readable(&table, random_below(table.bytes.size)));
	}
}

TEST(a_stream_may_have_no_fields)
{
	check_table(&(struct table){ STREAM, bytes_of_hex("01 01 00"), 0 }, NULL, 0);
}

TEST(a_slot_without_a_symbol_fails)
{
	static const unsigned slots[] = { 0, 1, 12, COUNT_OF(pool) - 1, COUNT_OF(pool), 65534 };
	for (size_t i = 0; i < COUNT_OF(slots); i++) {
		struct field field = { .slot = slots[i] };
		struct table rows = { ROWS, .java_fields = 1 }, stream = { .release = STREAM };
		encode_rows(&rows.bytes, &field, 1);
		encode_stream(&stream.bytes, &field, 1, 1);
		assert_false(is_readable(&rows, rows.bytes.size));
		assert_false(is_readable(&stream, stream.bytes.size));
	}
}

TEST(a_huge_count_ends_with_the_bytes)
{
	struct table table = { STREAM, bytes_of_hex("c0fefdfdfd 02 1213114101"), 0 };
	assert_false(is_readable(&table, table.bytes.size));
}

TEST(damaged_tables_give_no_more_fields_than_fit)
{
	for (unsigned round = 0; round < 4 * ROUNDS; round++) {
		struct field fields[MAX_FIELDS];
		struct table table = random_table(round % 2 ? ROWS : STREAM, fields, MAX_FIELDS);
		struct bytes noise = random_bytes(round % 3 ? 3 : 60);
		memcpy(table.bytes.data + random_below(table.bytes.size), noise.data, noise.size);
		AUTO_VM *vm = fake_vm(table.release);
		read_table(vm, &table, table.bytes.size);
		size_t least_field_size = table.release <= ROWS ? 12 : 5;
		assert_in_range(vm->model->fields.count, 0, table.bytes.size / least_field_size);
		VECTOR_FOR_EACH(field, &vm->model->fields)
			assert_true(field->name && field->type && field->size);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(captured_tables_match_reflection),
		cmocka_unit_test(a_table_whose_end_is_not_in_memory_fails),
		cmocka_unit_test(a_stream_that_is_shorter_than_its_count_fails),
		cmocka_unit_test(random_tables_come_back),
		cmocka_unit_test(a_stream_may_have_no_fields),
		cmocka_unit_test(a_slot_without_a_symbol_fails),
		cmocka_unit_test(a_huge_count_ends_with_the_bytes),
		cmocka_unit_test(damaged_tables_give_no_more_fields_than_fit),
	};
	return cmocka_run_group_tests(tests, start_random_tests, NULL);
}
