/* The tables that a collector maps beside the heap: mark bitmaps, block offsets, the mark stack. */
#pragma once

#include "hotspot/vm/vm.h"
#include "model/ledger.h"

/*
 * Claims those that are found, and adds a region for each. `data` holds libjvm's variables.
 * False if the collector has some and none was found, or if its mark bitmap was not.
 */
bool claim_gc_tables(struct vm *vm, struct range data, uint64_t page_size, struct ledger *ledger);
