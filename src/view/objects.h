/* The instances of some classes, by address. */
#ifndef JCOREADDR_VIEW_OBJECTS_H
#define JCOREADDR_VIEW_OBJECTS_H

#include "emit/output.h"
#include "query/search.h"

void objects_write(struct output *output, const struct class_matches *classes);

#endif
