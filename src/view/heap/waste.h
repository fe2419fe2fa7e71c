/* The table of `waste`. */
#pragma once

#include "emit/output.h"
#include "heap/waste.h"

/* Writes at most `limit` rows. Text ends with the totals of all rows by kind. */
void write_waste(struct output *output, const struct waste *waste, uint64_t limit);
