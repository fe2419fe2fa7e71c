/* The members of the page's data that list what an index holds: memory, classes, code, threads. */
#pragma once

#include "emit/emit.h"
#include "query/histogram.h"

void page_tables(struct emitter *out, const struct index *index, uint32_t epoch,
		 const struct histogram *histogram);
