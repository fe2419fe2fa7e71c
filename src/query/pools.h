/* The use of the VM's memory outside the heap: metaspace and the code cache. */
#pragma once

#include "index/index.h"

/* The sum of the pools of a kind, as sure as the least sure. False if the index has none. */
bool pool_total(const struct index *index, enum pool_kind kind, struct pool_record *total);

/* "exact", "approximate" or "unknown", for an `enum measure` as an index has it. */
const char *measure_name(uint32_t measure);
