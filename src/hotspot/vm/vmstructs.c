#include "hotspot/vm/vmstructs.h"

#include <stdio.h>

#include "base/numbers.h"

#define MAX_ROWS 65536
#define MAX_NAME 256

/* An entry's layout has been the same in every release; the VM confirms it by the stride. */
struct member_entry {
	uint64_t owner, name, type;
	int32_t is_static;
	uint64_t offset, address;
};

struct type_entry {
	uint64_t name, base;
	int32_t is_oop, is_integer, is_unsigned;
	uint64_t size;
};

struct constant_entry {
	uint64_t name, value;
};

union entry {
	uint64_t name; /* null after the last entry */
	struct member_entry member;
	struct type_entry type;
	struct constant_entry constant;
};

struct reader {
	const struct memory *memory;
	struct vmstructs *tables;
	bool lost_text;
};

static const char *read_text(struct reader *reader, uint64_t address, char text[MAX_NAME])
{
	text[0] = '\0';
	if (address && !memory_string(reader->memory, address, text, MAX_NAME))
		reader->lost_text = true;
	return text;
}

static string_id intern(struct reader *reader, const char *text)
{
	return string_pool_intern(&reader->tables->names, text, strlen(text));
}

static void add_row(struct reader *reader, const char *key, struct vmstructs_row row)
{
	struct vmstructs *tables = reader->tables;
	row.key = intern(reader, key);
	if (VECTOR_PUSH(&tables->rows, row))
		id_map_put(&tables->by_key, hash_bytes(key, strlen(key)), tables->rows.count - 1);
}

static char *without_qualifiers(char *type)
{
	static const char *const qualifiers[] = { "const ", "volatile ", " const", " volatile" };
	for (size_t i = 0; i < COUNT_OF(qualifiers); i++) {
		size_t length = strlen(qualifiers[i]);
		for (char *found; (found = strstr(type, qualifiers[i]));)
			memmove(found, found + length, strlen(found + length) + 1);
	}
	return type;
}

static void add_member(struct reader *reader, const union entry *entry)
{
	const struct member_entry *member = &entry->member;
	char owner[MAX_NAME], name[MAX_NAME], type[MAX_NAME], key[2 * MAX_NAME + 2];
	read_text(reader, member->type, type);
	struct vmstructs_row row = {
		.owner = intern(reader, read_text(reader, member->owner, owner)),
		.name = intern(reader, read_text(reader, member->name, name)),
		.type = intern(reader, without_qualifiers(type)),
		.value = member->is_static ? member->address : member->offset,
		.is_static = member->is_static,
	};
	snprintf(key, sizeof(key), "%s::%s", owner, name);
	add_row(reader, key, row);
}

static void add_type(struct reader *reader, const union entry *entry)
{
	char name[MAX_NAME], key[MAX_NAME + 8];
	string_id base = intern(reader, read_text(reader, entry->type.base, name));
	snprintf(key, sizeof(key), "sizeof %s", read_text(reader, entry->type.name, name));
	add_row(reader, key, (struct vmstructs_row){ .type = base, .value = entry->type.size });
}

static void add_long_constant(struct reader *reader, const union entry *entry)
{
	char name[MAX_NAME];
	add_row(reader, read_text(reader, entry->name, name),
		(struct vmstructs_row){ .value = entry->constant.value });
}

static void add_int_constant(struct reader *reader, const union entry *entry)
{
	union entry widened = { .constant = { entry->name, (int32_t)entry->constant.value } };
	add_long_constant(reader, &widened);
}

static const struct table_spec {
	const char *symbol;
	const char *stride_symbol;
	size_t stride;
	void (*add)(struct reader *reader, const union entry *entry);
} table_specs[] = {
	{ "gHotSpotVMStructs", "gHotSpotVMStructEntryArrayStride", sizeof(struct member_entry),
	  add_member },
	{ "gHotSpotVMTypes", "gHotSpotVMTypeEntryArrayStride", sizeof(struct type_entry),
	  add_type },
	{ "gHotSpotVMIntConstants", "gHotSpotVMIntConstantEntryArrayStride",
	  sizeof(struct constant_entry), add_int_constant },
	{ "gHotSpotVMLongConstants", "gHotSpotVMLongConstantEntryArrayStride",
	  sizeof(struct constant_entry), add_long_constant },
};

static uint64_t exported_value(const struct vm_image *image, const char *symbol)
{
	uint64_t address = image->exported_symbol(image->context, symbol);
	return address ? memory_u64(image->memory, address) : 0;
}

static struct error *read_table(struct reader *reader, const struct vm_image *image,
				const struct table_spec *spec)
{
	uint64_t address = exported_value(image, spec->symbol);
	if (!address)
		return error_new(ERROR_LACKING, "cannot find HotSpot's table %s", spec->symbol);
	uint64_t stride = exported_value(image, spec->stride_symbol);
	if (stride && stride != spec->stride)
		return error_new(ERROR_UNSUPPORTED,
				 "HotSpot's table %s has a layout that is not supported",
				 spec->symbol);
	for (size_t i = 0; i < MAX_ROWS; i++, address += spec->stride) {
		union entry entry;
		if (!memory_read(image->memory, address, &entry, spec->stride))
			break;
		if (!entry.name)
			return NULL;
		spec->add(reader, &entry);
		if (reader->lost_text)
			return error_new(ERROR_DAMAGED,
					 "the names in HotSpot's table %s are not readable",
					 spec->symbol);
	}
	return error_new(ERROR_DAMAGED, "HotSpot's table %s is damaged", spec->symbol);
}

struct error *vmstructs_read(const struct vm_image *image, struct vmstructs *tables)
{
	struct reader reader = { .memory = image->memory, .tables = tables };
	for (size_t i = 0; i < COUNT_OF(table_specs); i++) {
		struct error *err = read_table(&reader, image, &table_specs[i]);
		if (err)
			return err;
	}
	if (tables->rows.failed || tables->by_key.failed || tables->names.text.failed)
		return error_out_of_memory();
	return NULL;
}

void vmstructs_free(struct vmstructs *tables)
{
	string_pool_free(&tables->names);
	vector_free(&tables->rows);
	id_map_free(&tables->by_key);
}

static const struct vmstructs_row *find_row(const struct vmstructs *tables, const char *key,
					    size_t length)
{
	uint32_t id = id_map_get(&tables->by_key, hash_bytes(key, length));
	if (id == NO_ID)
		return NULL;
	const char *found = vmstructs_text(tables, tables->rows.items[id].key);
	return !strncmp(found, key, length) && !found[length] ? &tables->rows.items[id] : NULL;
}

const struct vmstructs_row *vmstructs_type(const struct vmstructs *tables, const char *name)
{
	char key[MAX_NAME + 8];
	snprintf(key, sizeof(key), "sizeof %s", name);
	return find_row(tables, key, strlen(key));
}

uint64_t vmstructs_member_size(const struct vmstructs *tables, const struct vmstructs_row *member)
{
	const char *type = vmstructs_text(tables, member->type);
	if (*type && type[strlen(type) - 1] == '*')
		return sizeof(uint64_t);
	const struct vmstructs_row *row = vmstructs_type(tables, type);
	if (row)
		return row->value;
	return strstr(type, "char") ? 1 : 0;
}

struct vm_entry vmstructs_find(const struct vmstructs *tables, const char *keys)
{
	for (size_t length; *keys; keys += length + (keys[length] == '|')) {
		length = strcspn(keys, "|");
		const struct vmstructs_row *row = find_row(tables, keys, length);
		if (!row)
			continue;
		uint64_t size = row->owner ? vmstructs_member_size(tables, row) : 0;
		return (struct vm_entry){ row->value, size && size < 8 ? size : 8, true,
					  row->is_static };
	}
	return (struct vm_entry){ 0 };
}
