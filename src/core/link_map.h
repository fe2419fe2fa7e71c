/* Stands in for the NT_FILE note, which emulators do not write and a cut gcore has lost. */
#pragma once

#include "core/dump.h"
#include "core/options.h"

/*
 * Gives a dump that lists no mappings those of its programs and libraries, from ELF headers in
 * memory and the dynamic loader's list. False if memory ran out.
 */
bool recover_mappings(struct dump *dump, const struct core_options *where);
