/* What the account of a process's memory needs from its core. */
#pragma once

#include "core/core.h"
#include "model/ledger.h"

/* Fills an empty ledger with every mapping that the core lists, as a segment or as a file. */
void core_open_ledger(const struct core *core, struct ledger *ledger);

/* Adds the stacks of the threads that the model does not hold yet, as core_describe() would. */
void core_describe_threads(const struct core *core, struct model *model);

/*
 * ZGC maps one file several times, or at addresses that its tables may not give. Adds those
 * mappings to the claims, and gives how many distinct bytes of the file they show.
 */
uint64_t core_heap_file(const struct core *core, struct claims *mappings);

uint64_t core_page_size(const struct core *core);

/* Where libjvm starts, and where it has its variables. */
uint64_t core_vm_start(const struct core *core);
struct range core_vm_data(const struct core *core);
