/* report.html: the page's own files with the report's data between them. */
#ifndef JCOREADDR_VIEW_PAGE_PAGE_H
#define JCOREADDR_VIEW_PAGE_PAGE_H

#include "view/report.h"

void page_write(struct output *output, const struct report *report);

#endif
