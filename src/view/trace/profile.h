/* Writes a profile: as a table, JSON Lines, CSV or, if it is BY_CHAIN, as folded stacks. */
#pragma once

#include "emit/output.h"
#include "trace/profile.h"

/*
 * Writes the rows with the most accesses. Rows that read the same in the output's format are joined
 * first, so a profile can be written only once. Gives the number of rows that it then has.
 */
size_t profile_write(struct output *output, struct profile *profile, size_t most_rows);
