/*
 * Writes a sidecar. Entries gather in memory and go out as one frame, after the rows that the model
 * has gained, so that every whole frame refers only to what lies before or in it.
 */
#pragma once

#include <lz4frame.h>

#include "model/model.h"
#include "sidecar/format.h"

struct entry_buffer {
	VECTOR(uint8_t);
};

/* Start with the descriptor and the limit set, and the rest zeroed. */
struct sidecar_writer {
	int fd;
	uint64_t limit;
	uint64_t size;
	struct entry_buffer pending;
	struct entry_buffer frame;
	struct entry_buffer compressed;
	LZ4F_cctx *compressor;
	uint32_t group_count;
	size_t strings_written;
#define COUNT_ROWS(name, member, dropped) size_t member##_written;
	SIDECAR_TABLES(COUNT_ROWS)
#undef COUNT_ROWS

	/* The last snapshot's chunks by their hash, so that an unchanged one is written once. */
	struct id_map chunk_numbers;
	VECTOR(uint64_t) chunk_offsets;
	uint64_t chunk_data_size;
};

/* The run is that of this process, so the file names the CPU that this code was built for. */
struct error *sidecar_begin(struct sidecar_writer *writer, const struct run_start *start);

void sidecar_put(struct sidecar_writer *writer, enum entry_type type, const void *payload,
		 size_t size);

/* Takes the model's regions out as a group that begins in this epoch, and gives its number. */
uint32_t sidecar_put_group(struct sidecar_writer *writer, struct model *model,
			   uint32_t first_epoch);

/* Takes the model's one epoch out. Chunks that the last snapshot had too are not written again. */
struct error *sidecar_put_snapshot(struct sidecar_writer *writer, struct model *model,
				   uint32_t number);

struct error *sidecar_flush(struct sidecar_writer *writer, struct model *model);

/* Drops what is pending, says why the file ends if it still can, and frees the buffers. */
void sidecar_end(struct sidecar_writer *writer, const char *early_reason);
