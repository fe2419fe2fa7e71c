/* Writes an index file. */
#include "base/cleanup.h"
#include "base/file.h"
#include "base/parallel.h"
#include "index/format.h"

#define LEAST_BLOCKS_PER_JOB 64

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

/* The checksums of all tables, one table after the other. */
struct summing {
	const struct index *index;
	uint32_t *checksums;
	uint64_t first_block[SECTION_COUNT + 1];
	atomic_uint_least64_t next_block;
};

static void sum_blocks(void *context)
{
	struct summing *summing = context;
	const uint64_t *first = summing->first_block;
	size_t i = 0;
	for (uint64_t block; (block = summing->next_block++) < first[SECTION_COUNT];) {
		while (block >= first[i + 1])
			i++;
		summing->checksums[block] =
			block_checksum(&summing->index->tables[i], block - first[i]);
	}
}

struct error *index_write(const struct index *index, int fd, unsigned jobs)
{
	/* An index that is copied is checked first, or new checksums would hide its damage. */
	struct error *err = index_check_all(index);
	if (err)
		return err;
	struct summing summing = { .index = index };
	uint64_t *first = summing.first_block;
	for (size_t i = 0; i < SECTION_COUNT; i++)
		first[i + 1] = first[i] + table_blocks(&index->tables[i]);
	AUTO_FREE uint32_t *checksums = calloc(first[SECTION_COUNT] + 1, sizeof(*checksums));
	if (!checksums)
		return error_out_of_memory();
	summing.checksums = checksums;
	parallel_run(MIN(jobs, first[SECTION_COUNT] / LEAST_BLOCKS_PER_JOB), sum_blocks, &summing);

	struct framing framing = plan(index);
	err = write_padded(fd, &framing, sizeof(framing));
	for (size_t i = 0; !err && i < SECTION_COUNT; i++)
		err = write_padded(fd, index->tables[i].bytes, table_size(&index->tables[i]))
			      ?: write_padded(fd, checksums + first[i],
					      (first[i + 1] - first[i]) * sizeof(*checksums));
	return err;
}
