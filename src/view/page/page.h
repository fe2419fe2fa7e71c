/* report.html: the page's own files with the report's data between them. */
#ifndef JCOREADDR_VIEW_PAGE_PAGE_H
#define JCOREADDR_VIEW_PAGE_PAGE_H

#include "emit/output.h"
#include "query/histogram.h"
#include "trace/overview.h"

void page_write(struct output *output, const struct histogram *histogram,
		const struct overview *trace);

#endif
