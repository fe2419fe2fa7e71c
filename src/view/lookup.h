/* The line or record with which `lookup` answers for one address. */
#pragma once

#include "emit/output.h"
#include "query/label.h"

/* Given the memory that holds the `instructions`, it also disassembles around the address. */
void lookup_write(struct output *output, const struct label *label,
		  const struct memory *instructions);
