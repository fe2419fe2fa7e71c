/*
 * A stack holds many stale return addresses, some even of calls to the same function, so none is
 * taken for its looks. The instructions from the function's entry to the pc tell how large the
 * frame is, and so which one word is the return address and where the caller's registers are. That
 * word must follow a call, and if the call's target is known, the target must lead to the pc.
 */
#include "core/unwind_by_code.h"

#include "core/code_walk.h"

#define MAX_CALL_SIZE 8
#define MAX_SEARCHED_WORDS 256
#define WORD sizeof(uint64_t)

struct known_walk {
	uint64_t entry;
	uint64_t pc;
	enum walk_result result;
	struct frame_shape shape;
};

/* Most threads wait at the same few places, so the last walks are kept. */
struct walked_code {
	struct known_walk walks[256];
	struct function_starts starts[]; /* by module */
};

struct attempt {
	struct core *core;
	const struct arch *arch;
	const struct memory *memory;
	const struct function_starts *starts;
	const struct registers *registers;
	uint64_t instruction; /* the one that was interrupted, or the call that has not returned */
};

void forget_walked_code(struct core *core)
{
	for (size_t i = 0; core->walked && i < core->modules.count; i++)
		vector_free(&core->walked->starts[i]);
	free(core->walked);
}

static const struct function_starts *starts_of(struct core *core, const struct module *module)
{
	if (!core->walked)
		core->walked =
			calloc(1, sizeof(*core->walked) +
					  core->modules.count * sizeof(*core->walked->starts));
	if (!core->walked)
		return NULL;
	struct function_starts *starts = &core->walked->starts[module - core->modules.items];
	if (!starts->count)
		find_function_starts(starts, core->dump.arch, &core->space.memory, module);
	return starts->failed ? NULL : starts;
}

static struct known_walk walk_from(const struct attempt *attempt, uint64_t entry)
{
	struct walked_code *walked = attempt->core->walked;
	uint64_t pc = attempt->instruction;
	struct known_walk *walk =
		&walked->walks[hash_u64(hash_u64(entry) ^ pc) % COUNT_OF(walked->walks)];
	if (walk->entry != entry || walk->pc != pc) {
		*walk = (struct known_walk){ .entry = entry, .pc = pc };
		walk->result = walk_to(attempt->arch, attempt->memory, attempt->starts, entry, pc,
				       &walk->shape);
	}
	return *walk;
}

/* Finds the call that ends at an address. The last bytes of a direct call may look like another. */
static bool call_before(const struct attempt *attempt, uint64_t address, struct code_step *call)
{
	const struct segment *segment = dump_segment_at(&attempt->core->dump, address - 1);
	struct code_step step;
	*call = (struct code_step){ 0 };
	/* gcore writes no segment for code that it omits. */
	if (segment && !(segment->flags & PF_X))
		return false;
	for (unsigned size = 1; size <= MAX_CALL_SIZE && !call->target; size++)
		if (attempt->arch->read_step(attempt->memory, address - size, &step) &&
		    step.flow == STEP_CALLS && step.size == size &&
		    (!step.target || memory_readable(attempt->memory, step.target)))
			*call = step;
	return call->size;
}

/* A handler returns to code that sets the number of a system call, and makes that call. */
static bool is_signal_frame(const struct attempt *attempt, const struct registers *registers,
			    struct registers *interrupted)
{
	const struct arch *arch = attempt->arch;
	uint64_t pc = registers->value[arch->pc];
	struct code_step first, call;
	return arch->read_step(attempt->memory, pc, &first) && first.flow == STEP_GOES_ON &&
	       arch->is_system_call(attempt->memory, pc + first.size) &&
	       !call_before(attempt, pc, &call) &&
	       arch->read_signal_frame(attempt->memory, registers->value[arch->sp], interrupted);
}

static bool undo_frame(const struct attempt *attempt, const struct frame_shape *shape,
		       struct registers *caller)
{
	const struct arch *arch = attempt->arch;
	const uint64_t *r = attempt->registers->value;
	uint64_t top =
		shape->lost_sp ? r[arch->fp] + shape->fp_depth : r[arch->sp] + shape->sp_depth;
	if ((shape->lost_sp && !shape->has_fp) || top < r[arch->sp])
		return false;
	*caller = *attempt->registers;
	caller->value[arch->sp] = top;
	for (unsigned i = 0; i < arch->register_count; i++)
		if (shape->save_depths[i] &&
		    !memory_read(attempt->memory, top - shape->save_depths[i], &caller->value[i],
				 WORD))
			return false;
	/* A function that has made a call no longer has its own return address in a register. */
	if (arch->return_column != arch->pc) {
		caller->value[arch->return_column] &= ~attempt->core->dump.signature_bits;
		if (attempt->instruction != r[arch->pc] && !shape->save_depths[arch->return_column])
			return false;
	}
	return arch->undo_call(attempt->memory, caller);
}

static bool is_caller(const struct attempt *attempt, const struct frame_shape *shape,
		      const struct registers *caller)
{
	struct code_step call;
	struct registers interrupted;
	if (!call_before(attempt, caller->value[attempt->arch->pc], &call))
		return is_signal_frame(attempt, caller, &interrupted);
	if (!call.target)
		return true;
	struct known_walk walk = walk_from(attempt, call.target);
	return walk.result == WALK_UNKNOWN ||
	       (walk.result == WALK_REACHED &&
		(shape->lost_sp || walk.shape.sp_depth == shape->sp_depth));
}

static enum unwind_result try_entry(const struct attempt *attempt, uint64_t entry,
				    struct registers *caller)
{
	if (!entry)
		return UNWIND_FAILED;
	struct known_walk walk = walk_from(attempt, entry);
	if (walk.result != WALK_REACHED)
		return UNWIND_FAILED;
	/* Only a thread that clone has started on a new stack pops more than its function pushed.
	 */
	if (walk.shape.made_system_call && walk.shape.sp_depth < 0 && !walk.shape.lost_sp)
		return UNWIND_FIRST_FRAME;
	return undo_frame(attempt, &walk.shape, caller) && is_caller(attempt, &walk.shape, caller)
		       ? UNWIND_RETURNED
		       : UNWIND_FAILED;
}

/*
 * Some code is only jumped to: a function's cold part, or the target of a tail call. A word on the
 * stack may then suggest the entry, but counts only if it is the return address that follows.
 */
static bool try_word(const struct attempt *attempt, uint64_t word, struct registers *caller)
{
	struct code_step call;
	word &= ~attempt->core->dump.signature_bits;
	return call_before(attempt, word, &call) &&
	       try_entry(attempt, call.target, caller) == UNWIND_RETURNED &&
	       caller->value[attempt->arch->pc] == word;
}

static enum unwind_result find_caller(const struct attempt *attempt, struct registers *caller)
{
	const struct arch *arch = attempt->arch;
	const uint64_t *r = attempt->registers->value;
	enum unwind_result result = try_entry(
		attempt, function_around(attempt->starts, attempt->instruction).start, caller);
	if (result != UNWIND_FAILED)
		return result;
	bool found = arch->return_column != arch->pc &&
		     try_word(attempt, r[arch->return_column], caller);
	for (unsigned i = 0; !found && i < MAX_SEARCHED_WORDS; i++)
		found = try_word(attempt, memory_u64(attempt->memory, r[arch->sp] + i * WORD),
				 caller);
	return found ? UNWIND_RETURNED : UNWIND_FAILED;
}

enum unwind_result unwind_by_code(struct core *core, const struct module *module,
				  struct registers *registers, bool interrupted)
{
	const struct arch *arch = core->dump.arch;
	struct attempt attempt = { core,
				   arch,
				   &core->space.memory,
				   starts_of(core, module),
				   registers,
				   registers->value[arch->pc] };
	struct registers caller = *registers;
	struct code_step call = { 0 };
	enum unwind_result result = UNWIND_FAILED;
	if (is_signal_frame(&attempt, registers, &caller)) {
		result = UNWIND_INTERRUPTED;
	} else if (attempt.starts &&
		   (interrupted || call_before(&attempt, attempt.instruction, &call))) {
		attempt.instruction -= call.size;
		result = find_caller(&attempt, &caller);
	}
	if (result == UNWIND_RETURNED || result == UNWIND_INTERRUPTED)
		*registers = caller;
	return result;
}
