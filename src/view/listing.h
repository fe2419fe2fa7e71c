/* Disassembled code, with the Java or native line of each instruction and its target's name. */
#ifndef JCOREADDR_VIEW_LISTING_H
#define JCOREADDR_VIEW_LISTING_H

#include "emit/output.h"
#include "index/resolve.h"

/*
 * Each adds to the record that the output ends with: lines to text, the key `instructions` to JSON.
 */
void list_compiled_method(struct output *output, const struct memory *memory,
			  const struct code_record *code);

/* The instructions around an address, unless it is known not to be in code. */
void list_around(struct output *output, const struct memory *memory, const struct answer *answer);

#endif
