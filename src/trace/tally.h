/* The rows of a profile. One tally serves one thread; they are merged at the end. */
#pragma once

#include "base/id_map.h"
#include "base/vector.h"

/* Parts that are not among the profile's keys are 0. */
struct tally_key {
	uint32_t data; /* ids in the profile's key table */
	uint32_t code;
	uint64_t actor;  /* as in an event; a key of every profile */
	uint64_t thread; /* one more than its number; 0 if the trace gives none */
	uint64_t object;
	uint64_t cache_line;
	uint64_t epoch; /* one more than its number; only with an object or a line of the heap */
};

struct tally_row {
	struct tally_key key;
	uint64_t reads;
	uint64_t writes;
	uint64_t accesses;
	uint64_t approximate;

	/* By cache line: which fields and elements were written, and by which threads. */
	uint64_t written; /* a bit for the byte of the line at which each starts, so 64 at most */
	uint64_t lowest_writer; /* numbered like the key's thread */
	uint64_t highest_writer;
};

struct tally {
	VECTOR(struct tally_row) rows;
	struct id_map by_hash;
};

/* Finds or adds a row. NULL if out of memory. */
struct tally_row *tally_row(struct tally *tally, const struct tally_key *key);

void tally_add_writer(struct tally_row *row, uint64_t thread);

/* Adds the counts of a row, which lies outside the tally, to the row with the same key. */
void tally_add(struct tally *tally, const struct tally_row *source);

/* Moves all rows of `part` into `total`, and frees `part`. False if either ran out of memory. */
bool tally_merge(struct tally *total, struct tally *part);
void tally_free(struct tally *tally);

static inline bool tally_failed(const struct tally *tally)
{
	return tally->rows.failed || tally->by_hash.failed;
}

/* Two threads wrote the line, and not only to one and the same part. */
static inline bool row_is_false_sharing(const struct tally_row *row)
{
	return row->lowest_writer != row->highest_writer && (row->written & (row->written - 1));
}
