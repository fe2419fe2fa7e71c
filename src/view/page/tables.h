/* The members of the page's data that come from the index: its pictures of memory, and its tables.
 */
#ifndef JCOREADDR_VIEW_PAGE_TABLES_H
#define JCOREADDR_VIEW_PAGE_TABLES_H

#include "emit/emit.h"
#include "query/histogram.h"

void page_areas(struct emitter *out, const struct index *index, uint32_t epoch);
void page_heap_grid(struct emitter *out, const struct index *index, uint32_t epoch);
void page_classes(struct emitter *out, const struct index *index,
		  const struct histogram *histogram);
void page_compiled(struct emitter *out, const struct index *index);
void page_threads(struct emitter *out, const struct index *index);

#endif
