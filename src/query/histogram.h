/* The totals of one epoch's heap, read from the chunks' palettes. Strings belong to the index. */
#pragma once

#include "query/loaders.h"

struct class_total {
	const char *name;
	uint32_t id;
	uint64_t klass;
	uint64_t instances;
	uint64_t bytes;
	uint64_t retained; /* 0 unless the histogram has it; then it ranks the classes */
	struct loader_label loader;
};

struct space_total {
	const char *name;
	uint64_t used; /* from each space's start to its allocation pointer, gaps included */
	uint64_t capacity;
	VECTOR(struct range) ranges; /* adjacent spaces make one range */
};

struct histogram {
	const char *unknown_reason; /* why the objects are not known, or NULL */
	uint64_t objects;
	uint64_t used;
	uint64_t unparsed;
	bool has_retained;
	bool is_earlier;                    /* than the core, since when a loader may have moved */
	VECTOR(struct class_total) classes; /* those with instances, most bytes first */
	VECTOR(struct space_total) spaces;  /* one per name, by lowest address */
};

#define AUTO_HISTOGRAM AUTO(histogram_free) struct histogram

/* Fills a zeroed histogram, which is to be freed even after an error. */
struct error *histogram_take(const struct index *index, uint32_t epoch,
			     struct histogram *histogram);

/*
 * To count only some objects: histogram_recount() clears the totals of classes, the caller passes
 * each object to histogram_count(), and histogram_rank() sorts the result.
 */
void histogram_recount(const struct index *index, struct histogram *histogram);
void histogram_rank(const struct index *index, struct histogram *histogram);

static inline void histogram_count(struct histogram *histogram, uint32_t class_id,
				   uint64_t instances, uint64_t bytes)
{
	histogram->classes.items[class_id].instances += instances;
	histogram->classes.items[class_id].bytes += bytes;
	histogram->objects += instances;
	histogram->used += bytes;
}

void histogram_free(struct histogram *histogram);
