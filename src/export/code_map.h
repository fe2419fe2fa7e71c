/* The generated code of one epoch, as disjoint pieces in the order of their addresses. */
#pragma once

#include "base/text.h"
#include "index/resolve.h"

/* A compiled method with its stubs, a stub, or a codelet of the interpreter. */
struct code_piece {
	struct range range;
	struct answer answer;  /* for its first byte */
	bool has_other_tenant; /* other compiled code lay there in another epoch */
};

struct code_map {
	VECTOR(struct code_piece);
};

void map_code(const struct index *index, uint32_t epoch, struct code_map *map);

/* "Main.m", "stub jbyte_arraycopy" or "interpreter iload_0" */
void piece_name(struct text *text, const struct index *index, const struct code_piece *piece);

/* Where calls, or the interpreter's loop, arrive. */
static inline uint64_t entry_of(const struct code_record *code)
{
	return code->osr_entry ?: code->verified_entry;
}

/* A stretch of a compiled method with one inline chain. Past the last PcDesc, `scope` is NO_ID. */
struct code_stretch {
	struct range range;
	uint32_t scope;
	uint32_t next_pc;
};

/* Steps through a compiled piece; start with a zeroed stretch. False after the last. */
bool next_stretch(const struct index *index, const struct code_piece *piece,
		  struct code_stretch *stretch);

typedef VECTOR(uint32_t) scope_chain;

/* Replaces the chain with the levels of a scope, innermost first. */
void read_chain(const struct index *index, uint32_t innermost, scope_chain *chain);
