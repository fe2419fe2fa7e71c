/* Finds a module's separate debug file, where GDB would look for it. */
#pragma once

#include "core/module.h"

/*
 * By build id, then by the debug link in the module's own file, which may be NULL. A file of
 * another build is passed over. The caller ends the result, which is NULL if there is none.
 */
Elf *debug_file_open(const struct core_options *where, const struct module *module,
		     const struct memory *memory, Elf *own_file);
