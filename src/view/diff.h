/* The classes that grew or shrank between two heaps. */
#pragma once

#include "emit/output.h"
#include "query/diff.h"

void diff_write(struct output *output, const struct diff *diff);
