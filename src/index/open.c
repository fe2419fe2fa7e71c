/* Makes an index from a file or from a model. */
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "index/format.h"

#define REBUILD "write it again from the core with --report"

static const uint32_t record_sizes[SECTION_COUNT] = {
#define RECORD_SIZE(section, member, type) [SECTION_##section] = sizeof(type),
	[SECTION_VM] = sizeof(struct vm_record), [SECTION_STRINGS] = 1, MODEL_TABLES(RECORD_SIZE)
#undef RECORD_SIZE
};

static struct index *index_new(void)
{
	struct index *index = calloc(1, sizeof(*index));
	for (size_t i = 0; index && i < SECTION_COUNT; i++)
		index->tables[i].record_size = record_sizes[i];
	return index;
}

void index_set_table(struct index *index, enum section section, const void *records, size_t count)
{
	struct table *table = &index->tables[section];
	free(table->verified);
	*table = (struct table){ records, count, .record_size = table->record_size };
}

struct error *index_over_model(const struct model *model, struct index **out)
{
	struct index *index = index_new();
	if (!index)
		return error_out_of_memory();
	index_set_table(index, SECTION_VM, &model->vm, 1);
	index_set_table(index, SECTION_STRINGS, model->strings.text.items,
			model->strings.text.count);
#define SET_TABLE(section, member, type)                                                           \
	index_set_table(index, SECTION_##section, model->member.items, model->member.count);
	MODEL_TABLES(SET_TABLE)
#undef SET_TABLE
	*out = index;
	return NULL;
}

void index_adopt_mapping(struct index *index, enum section section, struct span mapping)
{
	index_set_table(index, section, mapping.bytes, mapping.size / record_sizes[section]);
	index->tables[section].is_mapping = mapping.size;
}

static struct error *check_header(const struct file_header *header, uint64_t size)
{
	if (memcmp(header->magic, INDEX_MAGIC, INDEX_MAGIC_SIZE) != 0)
		return error_new(ERROR_WRONG_INPUT, "not a jcoreaddr index");
	if (header->version > INDEX_VERSION)
		return error_new(ERROR_UNSUPPORTED,
				 "index format version %" PRIu32 " is newer than this jcoreaddr "
				 "reads (%d); upgrade jcoreaddr",
				 header->version, INDEX_VERSION);
	uint64_t framing = sizeof(*header) + header->section_count * sizeof(struct section_entry);
	if (header->section_count <= MAX_SECTIONS && framing > size)
		return error_new(ERROR_DAMAGED,
				 "damaged index: it is cut inside its header; " REBUILD);
	if (!header->version || header->section_count > MAX_SECTIONS ||
	    header->checksum != crc32_z(0, (const uint8_t *)header + CHECKED_HEADER_START,
					framing - CHECKED_HEADER_START))
		return error_new(ERROR_DAMAGED,
				 "damaged index: its header fails its checksum; " REBUILD);
	if (header->file_size != size)
		return error_new(ERROR_DAMAGED,
				 "damaged index: it has %" PRIu64 " bytes, not %" PRIu64
				 "; " REBUILD,
				 size, header->file_size);
	return NULL;
}

static bool fits(const struct index *index, uint64_t offset, uint64_t count, uint64_t item_size)
{
	return offset % 8 == 0 && offset <= index->mapping_size &&
	       count <= (index->mapping_size - offset) / item_size;
}

static struct error *map_section(struct index *index, struct table *table,
				 const struct section_entry *entry)
{
	table->count = entry->count;
	if (entry->record_size != table->record_size ||
	    !fits(index, entry->offset, entry->count, table->record_size) ||
	    !fits(index, entry->checksums, table_blocks(table), sizeof(uint32_t)))
		return error_new(ERROR_DAMAGED,
				 "damaged index: a section lies outside the file; " REBUILD);
	const uint8_t *file = index->mapping;
	table->bytes = file + entry->offset;
	table->checksums = (const uint32_t *)(file + entry->checksums);
	table->verified = calloc(table_blocks(table) + 1, sizeof(*table->verified));
	return table->verified ? NULL : error_out_of_memory();
}

static struct error *map_file(struct index *index, int fd)
{
	struct stat status;
	if (fstat(fd, &status))
		return error_from_errno("cannot read the index");
	if ((size_t)status.st_size < sizeof(struct file_header))
		return error_new(ERROR_DAMAGED,
				 "damaged index: it is cut inside its header; " REBUILD);
	void *mapping = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (mapping == MAP_FAILED)
		return error_from_errno("cannot map the index");
	index->mapping = mapping;
	index->mapping_size = status.st_size;

	/* Sections that this release does not know are skipped; those the file lacks are empty. */
	const struct file_header *header = mapping;
	const struct section_entry *entries = (const void *)(header + 1);
	struct error *err = check_header(header, status.st_size);
	for (size_t i = 0; !err && i < MIN(header->section_count, SECTION_COUNT); i++)
		err = map_section(index, &index->tables[i], &entries[i]);
	if (err)
		return err;
	index_vm(index);
	return index_check(index);
}

struct error *index_open(int fd, struct index **out)
{
	struct index *index = index_new();
	if (!index)
		return error_out_of_memory();
	struct error *err = map_file(index, fd);
	if (err)
		index_close(index);
	else
		*out = index;
	return err;
}

struct error *index_check(const struct index *index)
{
	if (index->damaged)
		return error_new(ERROR_DAMAGED,
				 "damaged index: a part of it fails its check; " REBUILD);
	return NULL;
}

void index_close(struct index *index)
{
	if (!index)
		return;
	for (struct table *table = index->tables; table < index->tables + SECTION_COUNT; table++) {
		free(table->verified);
		if (table->is_mapping)
			munmap((void *)table->bytes, table_size(table));
	}
	if (index->mapping)
		munmap(index->mapping, index->mapping_size);
	free(index);
}
