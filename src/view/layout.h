/* Where the header, fields and holes of some classes lie. */
#ifndef JCOREADDR_VIEW_LAYOUT_H
#define JCOREADDR_VIEW_LAYOUT_H

#include "emit/output.h"
#include "query/search.h"

void layout_write(struct output *output, const struct class_matches *classes);

#endif
