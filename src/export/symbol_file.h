/* An ELF file with symbols and DWARF for the generated code, at its true addresses. */
#pragma once

#include "emit/output.h"

/* It holds no instructions: a debugger reads those from the core or the process. */
struct error *write_symbol_file(struct output *output);
