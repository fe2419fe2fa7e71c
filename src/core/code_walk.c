#include "core/code_walk.h"

#include "base/cleanup.h"

/* These bound the work on a large or damaged module. musl has about 100,000 instructions. */
#define MAX_SWEPT_CODE (8 * MIB)
#define MAX_WALK_STEPS 20000
#define MAX_FRAME_SIZE (16 * MIB)

static void add_start(struct function_starts *starts, struct range code, uint64_t address)
{
	if (range_contains(code, address))
		VECTOR_PUSH(starts, address);
}

static void sweep(struct function_starts *starts, const struct arch *arch,
		  const struct memory *memory, struct range code)
{
	struct code_step step;
	for (uint64_t at = code.start; at < code.end && memory_readable(memory, at);) {
		if (!arch->read_step(memory, at, &step)) {
			at++;
			continue;
		}
		add_start(starts, code, step.flow == STEP_CALLS ? step.target : step.pointer);
		at += step.size;
	}
}

static void add_exported(struct function_starts *starts, const struct arch *arch,
			 const struct memory *memory, const struct module *module)
{
	AUTO(symbol_table_free)
	struct symbol_table symbols = module_dynamic_symbols(module, memory);
	for (size_t i = 0; i < symbols.count; i++) {
		Elf64_Sym symbol;
		struct code_step first;
		if (!symbol_table_get(&symbols, i, &symbol) ||
		    ELF64_ST_TYPE(symbol.st_info) != STT_FUNC)
			continue;
		uint64_t entry = module->bias + symbol.st_value;
		add_start(starts, module->range, entry);
		if (arch->read_step(memory, entry, &first) && first.flow == STEP_JUMPS &&
		    first.target - entry >= symbol.st_size)
			add_start(starts, module->range, first.target);
	}
}

void find_function_starts(struct function_starts *starts, const struct arch *arch,
			  const struct memory *memory, const struct module *module)
{
	uint64_t allowance = MAX_SWEPT_CODE;
	VECTOR_FOR_EACH(part, &module->headers) {
		if (part->p_type != PT_LOAD || !(part->p_flags & PF_X) ||
		    part->p_filesz > allowance)
			continue;
		struct range code = { .start = module->bias + part->p_vaddr };
		code.end = code.start + part->p_filesz;
		allowance -= part->p_filesz;
		sweep(starts, arch, memory, code);
		VECTOR_PUSH(starts, code.end); /* so that the last function has an end */
	}
	add_exported(starts, arch, memory, module);
	VECTOR_SORT(starts, compare_by_start);
}

struct range function_around(const struct function_starts *starts, uint64_t address)
{
	size_t next = FIRST_INDEX_WHERE(i, starts->count, starts->items[i] > address);
	return next && next < starts->count
		       ? (struct range){ starts->items[next - 1], starts->items[next] }
		       : (struct range){ 0 };
}

struct path {
	uint64_t at;
	struct frame_shape shape;
};

struct walk {
	const struct arch *arch;
	const struct memory *memory;
	const struct function_starts *starts;
	uint64_t goal;
	VECTOR(struct path) branches;
	VECTOR(struct path) after_calls;
	size_t calls_passed;
	struct id_map seen;
	struct path table_jump; /* a jump by register in the goal's function; `at` is 0 if none */
	bool may_leave;
};

static void apply_step(struct frame_shape *shape, const struct code_step *step)
{
	int64_t amount = step->amount;
	for (unsigned i = 0; i < step->save_count && !shape->lost_sp; i++) {
		/* Only the first store has the caller's value. */
		int32_t *depth = &shape->save_depths[step->saves[i].number];
		if (!*depth)
			*depth = (int32_t)MAX(shape->sp_depth - step->saves[i].offset, 0);
	}
	if (step->frame == STEP_LOSES_SP || (uint64_t)llabs(amount) > MAX_FRAME_SIZE ||
	    (uint64_t)abs(shape->sp_depth) > MAX_FRAME_SIZE) {
		shape->lost_sp = true;
	} else if (step->frame == STEP_MOVES_SP) {
		shape->sp_depth -= (int32_t)amount;
	} else if (step->frame == STEP_SETS_FP) {
		shape->has_fp = !shape->lost_sp;
		shape->fp_depth = shape->sp_depth - (int32_t)amount;
	} else {
		shape->lost_sp = !shape->has_fp;
		shape->sp_depth = shape->fp_depth - (int32_t)amount;
	}
	/* An epilogue has put back what now lies below the stack pointer. */
	bool shrinks = amount > 0 || step->frame == STEP_RESTORES_SP;
	for (unsigned i = 0; shrinks && !shape->lost_sp && i < MAX_REGISTERS; i++)
		if (shape->save_depths[i] > shape->sp_depth)
			shape->save_depths[i] = 0;
}

/* With a frame, such a jump is a `switch`, whose cases have that frame. Else it may be a call. */
static void note_unknown_jump(struct walk *walk, const struct path *path)
{
	walk->may_leave |= !path->shape.sp_depth;
	if (path->shape.sp_depth &&
	    range_contains(function_around(walk->starts, walk->goal), path->at))
		walk->table_jump = *path;
}

/* Moves a path on until it ends, calls, or meets an earlier one. True if it comes to the goal. */
static bool follow(struct walk *walk, struct path *path)
{
	struct code_step step;
	while (path->at != walk->goal) {
		if (walk->seen.count == MAX_WALK_STEPS || !id_map_visit(&walk->seen, path->at) ||
		    !walk->arch->read_step(walk->memory, path->at, &step) ||
		    step.flow == STEP_RETURNS || step.flow == STEP_TRAPS)
			return false;
		apply_step(&path->shape, &step);
		path->shape.made_system_call |= walk->arch->is_system_call(walk->memory, path->at);
		if (step.flow == STEP_BRANCHES)
			VECTOR_PUSH(&walk->branches, { step.target, path->shape });
		if (step.flow == STEP_JUMPS && !step.target) {
			note_unknown_jump(walk, path);
			return false;
		}
		uint64_t from = path->at;
		path->at = step.flow == STEP_JUMPS ? step.target : path->at + step.size;
		/* After a call that never returns, a path would run on into the next function. */
		if (step.flow != STEP_JUMPS && path->shape.sp_depth &&
		    function_around(walk->starts, from).end == path->at)
			return false;
		if (step.flow == STEP_CALLS) {
			VECTOR_PUSH(&walk->after_calls, *path);
			return false;
		}
	}
	return true;
}

/*
 * What follows a call that never returns may be a part of the function that has no frame. So of the
 * paths to an instruction, that with the fewest calls goes first.
 */
static bool take_next_path(struct walk *walk, struct path *path)
{
	if (walk->branches.count)
		*path = walk->branches.items[--walk->branches.count];
	else if (walk->calls_passed < walk->after_calls.count)
		*path = walk->after_calls.items[walk->calls_passed++];
	else
		return false;
	return true;
}

enum walk_result walk_to(const struct arch *arch, const struct memory *memory,
			 const struct function_starts *starts, uint64_t entry, uint64_t pc,
			 struct frame_shape *shape)
{
	struct walk walk = { arch, memory, starts, .goal = pc };
	struct path path = { .at = entry };
	bool reached = follow(&walk, &path);
	while (!reached && take_next_path(&walk, &path))
		reached = follow(&walk, &path);
	*shape = reached ? path.shape : walk.table_jump.shape;
	vector_free(&walk.branches);
	vector_free(&walk.after_calls);
	id_map_free(&walk.seen);
	return reached || walk.table_jump.at ? WALK_REACHED
	       : walk.may_leave              ? WALK_UNKNOWN
					     : WALK_MISSED;
}
