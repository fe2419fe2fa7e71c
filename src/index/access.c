/* Checked reads of an index's records. */
#include "index/format.h"

void index_mark_damaged(const struct index *index)
{
	/* Readers share the index as const; this one flag is theirs to set. */
	((struct index *)index)->damaged = true;
}

bool index_is_damaged(const struct index *index)
{
	return index->damaged;
}

static bool verify(const struct table *table, uint64_t start, uint64_t end)
{
	if (!table->verified)
		return true;
	for (uint64_t block = start / BLOCK_SIZE; block * BLOCK_SIZE < end; block++) {
		if (LIKELY(atomic_load_explicit(&table->verified[block], memory_order_relaxed)))
			continue;
		if (block_checksum(table, block) != table->checksums[block])
			return false;
		atomic_store_explicit(&table->verified[block], true, memory_order_relaxed);
	}
	return true;
}

size_t index_count(const struct index *index, enum section section)
{
	return index->tables[section].count;
}

static const union {
	struct vm_record vm;
	struct code_record code;
	struct fault_record fault;
	uint8_t any_other[128];
} zeroed_record;

const void *index_records(const struct index *index, enum section section, uint64_t first,
			  uint64_t count)
{
	const struct table *table = &index->tables[section];
	if (!count)
		return &zeroed_record;
	uint64_t start = first * table->record_size;
	if (LIKELY(first < table->count && count <= table->count - first &&
		   verify(table, start, start + count * table->record_size)))
		return table->bytes + start;
	index_mark_damaged(index);
	return NULL;
}

const void *index_record(const struct index *index, enum section section, uint64_t id)
{
	return index_records(index, section, id, 1) ?: &zeroed_record;
}

const char *index_string(const struct index *index, string_id id)
{
	if (!id)
		return "";
	const struct table *table = &index->tables[SECTION_STRINGS];
	if (id >= table->count) {
		index_mark_damaged(index);
		return "";
	}
	const char *text = (const char *)table->bytes + id;
	size_t length = strnlen(text, table->count - id);
	return index_records(index, SECTION_STRINGS, id, length + 1) ? text : "";
}

const struct epoch_record *index_epoch(const struct index *index, uint32_t epoch)
{
	return index_record(index, SECTION_EPOCHS,
			    epoch == LAST_EPOCH ? index_count(index, SECTION_EPOCHS) - 1 : epoch);
}

uint32_t epoch_with_number(const struct index *index, uint32_t number)
{
	uint32_t epoch = FIRST_INDEX_WHERE(i, index_count(index, SECTION_EPOCHS),
					   epoch_number(index, i) > number);
	while (epoch-- && epoch_number(index, epoch) == number)
		if (index_epoch(index, epoch)->phase == PHASE_PROGRAM)
			return epoch;
	return NO_ID;
}

const char *index_flag_value(const struct index *index, const char *name)
{
	for (size_t id = 0; id < index_count(index, SECTION_FLAGS); id++)
		if (!strcmp(index_string(index, index_flag(index, id)->name), name))
			return index_string(index, index_flag(index, id)->value);
	return NULL;
}

uint32_t caller_scope(const struct index *index, uint32_t scope)
{
	uint32_t caller = index_scope(index, scope)->caller;
	if (caller == NO_ID || caller < scope)
		return caller;
	index_mark_damaged(index);
	return NO_ID;
}

bool index_chunk_data(const struct index *index, const struct chunk_record *record,
		      struct chunk *chunk)
{
	const void *data =
		index_records(index, SECTION_CHUNK_DATA, record->data, record->data_size);
	struct range range = { record->start, record->end };
	if (data && record->data % 8 == 0 && chunk_parse(chunk, range, data, record->data_size))
		return true;
	index_mark_damaged(index);
	return false;
}

struct error *index_check_all(const struct index *index)
{
	for (enum section section = 0; section < SECTION_COUNT; section++)
		index_records(index, section, 0, index_count(index, section));
	return index_check(index);
}
