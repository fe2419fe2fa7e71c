/* Compiled methods, in the order of their compilation. */
#ifndef JCOREADDR_VIEW_CODE_H
#define JCOREADDR_VIEW_CODE_H

#include "emit/output.h"

/*
 * Lists the code of the methods whose ids are keys, or with NULL all. Returns how many.
 * Given the memory, it disassembles them too.
 */
size_t code_write(struct output *output, const struct id_map *methods, bool with_pcs,
		  const struct memory *instructions);

#endif
