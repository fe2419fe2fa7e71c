/* The totals of one epoch's heap, read from the chunks' palettes. Strings belong to the index. */
#ifndef JCOREADDR_QUERY_CENSUS_H
#define JCOREADDR_QUERY_CENSUS_H

#include "index/index.h"

struct class_total {
	const char *name;
	uint32_t id;
	uint64_t klass;
	uint64_t instances;
	uint64_t bytes;
};

struct space_total {
	const char *name;
	uint64_t used; /* up to each top, gaps included */
	uint64_t capacity;
	VECTOR(struct range) ranges; /* neighbours are joined */
};

struct census {
	const char *unknown_reason; /* why the objects are not known, or NULL */
	uint64_t objects;
	uint64_t used;
	uint64_t unparsed;
	VECTOR(struct class_total) classes; /* those with instances, most bytes first */
	VECTOR(struct space_total) spaces;  /* one per name, by lowest address */
};

#define AUTO_CENSUS AUTO(census_free) struct census

/* Fills a zeroed census, which is to be freed even after an error. */
struct error *census_take(const struct index *index, uint32_t epoch, struct census *census);

/* Takes the totals of classes anew: between these two calls, the caller counts each object. */
void census_recount(const struct index *index, struct census *census);
void census_rank(const struct index *index, struct census *census);

static inline void census_count(struct census *census, uint32_t class_id, uint64_t instances,
				uint64_t bytes)
{
	census->classes.items[class_id].instances += instances;
	census->classes.items[class_id].bytes += bytes;
	census->objects += instances;
	census->used += bytes;
}

void census_free(struct census *census);

#endif
