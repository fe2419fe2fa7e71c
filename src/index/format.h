/* The index file's framing, shared by its reader and writer. formats/index.md specifies it. */
#pragma once

#include <stdatomic.h>
#include <zlib.h>

#include "index/index.h"

#define INDEX_VERSION 2
#define BLOCK_SIZE (16 * KIB)
#define MAX_SECTIONS 1024

struct file_header {
	char magic[INDEX_MAGIC_SIZE];
	uint32_t version;
	uint32_t checksum; /* of the rest of the header and the section table */
	uint64_t file_size;
	uint32_t section_count;
	uint32_t reserved;
};

#define CHECKED_HEADER_START offsetof(struct file_header, file_size)

struct section_entry {
	uint64_t offset;
	uint64_t count;
	uint64_t checksums; /* the offset of one CRC-32 per block */
	uint32_t record_size;
	uint32_t reserved;
};

struct table {
	const uint8_t *bytes;
	uint64_t count;
	uint32_t record_size;
	const uint32_t *checksums;
	atomic_bool *verified; /* per block; NULL if the table never left memory */
	bool is_mapping;       /* the table has a mapping of its own, which is unmapped at close */
};

struct index {
	struct table tables[SECTION_COUNT];
	atomic_bool damaged;
	void *mapping;
	size_t mapping_size;
};

static inline uint64_t table_size(const struct table *table)
{
	return table->count * table->record_size;
}

static inline uint64_t table_blocks(const struct table *table)
{
	return howmany(table_size(table), BLOCK_SIZE);
}

static inline uint32_t block_checksum(const struct table *table, uint64_t block)
{
	uint64_t start = block * BLOCK_SIZE;
	return crc32_z(0, table->bytes + start, MIN(BLOCK_SIZE, table_size(table) - start));
}
