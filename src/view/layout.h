/* The layout of a class: a table in text, one JSON object, or a CSV row for each field. */
#pragma once

#include "emit/output.h"
#include "query/layout.h"

/* Several layouts may follow each other. The first gets the CSV header. */
void layout_write(struct output *output, const struct layout *layout, bool is_first);
