/*
 * A site is an answer without what varies from address to address: one field of one class, one
 * inline chain, one thread's stack. A trace touches few sites, so whatever is derived from an
 * answer is derived once per site. One table serves one thread.
 */
#pragma once

#include "index/resolve.h"
#include "trace/history.h"

#define SITE_IDENTITY_WORDS 13
#define ADDRESS_CACHE_BITS 16
#define PART_CACHE_BITS 12
#define CHUNK_CACHE_SIZE 8192

struct site {
	uint32_t memos[2]; /* for what the consumer derives from the site; 0 at first */

	uint32_t part_offset;    /* objects: where the field or other part starts in the object */
	uint32_t part_size;      /* of the field, or of one element */
	uint8_t bytecode_length; /* in the interpreter: the length of the bytecode, if fixed */
	bool is_collector_code;  /* native code of the collector's concurrent threads */
	struct validity validity;
	uint32_t weakened[STATUS_UNKNOWN]; /* one more than the ids of its weaker forms; or 0 */
	struct answer answer;              /* of the first address that was seen */
	uint64_t identity[SITE_IDENTITY_WORDS];
};

struct site_table {
	const struct index *index;
	const struct history *history; /* NULL if every answer holds for the whole trace */
	VECTOR(struct site) sites;
	uint64_t generation; /* rises whenever the sites are forgotten */
	struct id_map by_identity;

	struct cached_address {
		uint64_t address;
		uint32_t epoch;
		uint32_t site_plus_one;
	} addresses[1 << ADDRESS_CACHE_BITS];

	struct cached_part {
		uint64_t shape;
		uint32_t offset;
		uint32_t site_plus_one;
	} parts[1 << PART_CACHE_BITS];

	struct cached_chunk {
		struct chunk chunk;
		uint32_t epoch;
	} chunks[CHUNK_CACHE_SIZE];

	/* The part of the heap without objects that was last met. */
	struct cached_gap {
		struct range range;
		uint32_t epoch;
		uint32_t site;
	} gap;

	/* By class: the offset of the first element, or UINT32_MAX for a class that is no array. */
	VECTOR(uint32_t) element_offsets;

	struct id_map watched; /* as keys: where a watched object lay in any epoch */
	struct range heap;
	unsigned header_size;
};

/* NULL if out of memory. Site 0 always exists, and stands in where an allocation fails. */
struct site_table *site_table_new(const struct index *index, const struct history *history);
void site_table_free(struct site_table *table);
bool site_table_failed(const struct site_table *table);

/* Forgets all sites, so that ids from before are void. */
void site_table_clear(struct site_table *table);

/* Clears the table if it has many sites, which bounds memory. */
void site_table_trim(struct site_table *table);

uint32_t site_of_answer(struct site_table *table, const struct answer *answer);
uint32_t site_of_new_address(struct site_table *table, uint64_t address, uint32_t epoch);

static inline struct cached_address *address_slot(struct site_table *table, uint64_t address)
{
	return &table->addresses[(address * UINT64_C(0x9e3779b97f4a7c15)) >>
				 (64 - ADDRESS_CACHE_BITS)];
}

static inline uint32_t site_of_address(struct site_table *table, uint64_t address, uint32_t epoch)
{
	const struct cached_address *slot = address_slot(table, address);
	if (LIKELY(slot->address == address && slot->epoch == epoch && slot->site_plus_one))
		return slot->site_plus_one - 1;
	return site_of_new_address(table, address, epoch);
}

/* As site_of_address(), and quick for addresses of the heap that never repeat. */
uint32_t site_of_data(struct site_table *table, uint64_t address, uint32_t epoch, uint64_t *object);

static inline size_t chunk_slot(uint64_t address)
{
	return address / CHUNK_SPAN % CHUNK_CACHE_SIZE;
}

static inline const struct chunk *cached_chunk_for(const struct site_table *table, uint64_t address)
{
	return &table->chunks[chunk_slot(address)].chunk;
}

/* The form that a site takes at a time when its answer is only as sure as `status`. */
uint32_t weakened_site(struct site_table *table, uint32_t id, enum answer_status status);

/* The site of one of the interpreter's templates while it runs a given bytecode of a method. */
uint32_t site_of_interpreted(struct site_table *table, uint32_t template, uint32_t method,
			     int32_t bci);
