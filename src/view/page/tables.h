/* The members of the page's data from which it draws its tables. */
#ifndef JCOREADDR_VIEW_PAGE_TABLES_H
#define JCOREADDR_VIEW_PAGE_TABLES_H

#include "emit/emit.h"
#include "query/histogram.h"

void page_classes(struct emitter *out, const struct index *index,
		  const struct histogram *histogram);
void page_compiled(struct emitter *out, const struct index *index);
void page_threads(struct emitter *out, const struct index *index);

#endif
