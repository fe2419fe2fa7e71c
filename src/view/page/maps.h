/* The members of the page's data from which it draws its pictures of memory. */
#ifndef JCOREADDR_VIEW_PAGE_MAPS_H
#define JCOREADDR_VIEW_PAGE_MAPS_H

#include "emit/emit.h"
#include "index/index.h"

void page_areas(struct emitter *out, const struct index *index, uint32_t epoch);
void page_heap_grid(struct emitter *out, const struct index *index, uint32_t epoch);

#endif
