/* Writes an index file. */
#include "base/cleanup.h"
#include "base/file.h"
#include "index/format.h"

struct framing {
	struct file_header header;
	struct section_entry entries[SECTION_COUNT];
};

static struct framing plan(const struct index *index)
{
	struct framing framing = { .header = { .version = INDEX_VERSION,
					       .section_count = SECTION_COUNT } };
	memcpy(framing.header.magic, INDEX_MAGIC, INDEX_MAGIC_SIZE);
	uint64_t offset = sizeof(framing);
	for (size_t i = 0; i < SECTION_COUNT; i++) {
		const struct table *table = &index->tables[i];
		uint64_t checksums = offset + align_up(table_size(table), 8);
		framing.entries[i] = (struct section_entry){ offset, table->count, checksums,
							     table->record_size, 0 };
		offset = checksums + align_up(table_blocks(table) * sizeof(uint32_t), 8);
	}
	framing.header.file_size = offset;
	framing.header.checksum = crc32_z(0, (const uint8_t *)&framing + CHECKED_HEADER_START,
					  sizeof(framing) - CHECKED_HEADER_START);
	return framing;
}

static struct error *write_padded(int fd, const void *bytes, size_t size)
{
	static const uint8_t padding[8];
	if (!write_all(fd, bytes, size) || !write_all(fd, padding, align_up(size, 8) - size))
		return error_from_errno("cannot write the index");
	return NULL;
}

static struct error *write_table(int fd, const struct table *table)
{
	uint64_t blocks = table_blocks(table);
	AUTO_FREE uint32_t *checksums = calloc(blocks + 1, sizeof(*checksums));
	if (!checksums)
		return error_out_of_memory();
	for (uint64_t block = 0; block < blocks; block++)
		checksums[block] = block_checksum(table, block);
	return write_padded(fd, table->bytes, table_size(table))
		       ?: write_padded(fd, checksums, blocks * sizeof(*checksums));
}

struct error *index_write(const struct index *index, int fd)
{
	struct framing framing = plan(index);
	/* An index that is copied is checked first, or new checksums would hide its damage. */
	struct error *err = index_check_all(index) ?: write_padded(fd, &framing, sizeof(framing));
	for (size_t i = 0; !err && i < SECTION_COUNT; i++)
		err = write_table(fd, &index->tables[i]);
	return err;
}
