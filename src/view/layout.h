/* The layout of a class: a table in text, one JSON object, or a CSV row for each field. */
#ifndef JCOREADDR_VIEW_LAYOUT_H
#define JCOREADDR_VIEW_LAYOUT_H

#include "emit/output.h"
#include "query/layout.h"

/* Several layouts may follow each other. The first gets the CSV header. */
void layout_write(struct output *output, const struct layout *layout, bool is_first);

#endif
