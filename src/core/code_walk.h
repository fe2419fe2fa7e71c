/* Learns from the instructions of a module where its functions start and what their frames hold. */
#pragma once

#include "core/module.h"

/* The ascending addresses at which a module's functions are known to start. */
struct function_starts {
	VECTOR(uint64_t);
};

/* Fills an empty list with what is exported, called, or has its address taken. */
void find_function_starts(struct function_starts *starts, const struct arch *arch,
			  const struct memory *memory, const struct module *module);

/* From the last start that is not above an address to the next start; empty if there is none. */
struct range function_around(const struct function_starts *starts, uint64_t address);

/* A frame at one instruction. A depth counts the bytes below the sp at the function's entry. */
struct frame_shape {
	int32_t sp_depth;
	int32_t fp_depth;
	int32_t save_depths[MAX_REGISTERS]; /* of the caller's registers; 0 if not on the stack */
	bool lost_sp;                       /* so `sp_depth` is not known */
	bool has_fp;
	bool made_system_call;
};

enum walk_result {
	WALK_REACHED,
	WALK_MISSED,
	WALK_UNKNOWN, /* the function may leave by a jump whose target is not known */
};

/* Follows every path from a function's entry, over calls and through jumps, to an instruction. */
enum walk_result walk_to(const struct arch *arch, const struct memory *memory,
			 const struct function_starts *starts, uint64_t entry, uint64_t pc,
			 struct frame_shape *shape);
