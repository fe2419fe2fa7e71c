/*
 * In a prologue, an epilogue or a stub the frame is not complete. The instructions say where the
 * return address most likely is; a guess is used only if it leads all the way to the call stub.
 */
#include "hotspot/stack/top_frame.h"

#include "hotspot/code/nmethod.h"
#include "hotspot/stack/frame_slots.h"

/* Finds the likely caller of a compiled method whose frame is not complete. False if it is. */
static bool caller_of_partial_frame(const struct vm *vm, const struct registers *registers,
				    const struct code_record *code, struct caller *caller)
{
	/* A method that was compiled for a running loop is entered only there, by its OSR entry. */
	uint64_t pc = registers->value[vm->arch->pc], entry = code->verified_entry;
	if (code->osr_entry)
		entry = pc >= code->osr_entry ? code->osr_entry : 0;
	return vm->arch->caller_of_partial_frame(vm->memory, registers, entry,
						 frame_size_of(vm, code->blob), caller);
}

/*
 * Whether the interpreter is still building a method's frame. Until then the frame pointer is the
 * caller's, or that of a much older frame, and the register of the bcp holds the caller's sp.
 */
static bool is_in_method_entry(const struct frame_walker *walker, const struct java_frame *top)
{
	const struct vm *vm = walker->vm;
	const struct vm_entries *entries = &vm->entries;
	uint64_t codelet = walker->interpreter.start;
	for (uint64_t size;
	     (size = vm_get(vm, codelet, entries->codelet_size)) && codelet + size <= top->pc;)
		codelet += size;
	char description[32];
	memory_string(vm->memory, vm_get(vm, codelet, entries->codelet_description), description,
		      sizeof(description));
	return !strncmp(description, "method entry", strlen("method entry")) &&
	       top->bcp >= top->sp && top->bcp <= top->fp;
}

static bool is_true_caller(struct frame_walker *walker, const struct java_frame *top,
			   struct java_frame caller)
{
	struct frame_walker strict = *walker;
	strict.guessing = true;
	return caller.sp >= top->sp && range_contains(walker->cache.range, caller.pc) &&
	       leads_to_call_stub(&strict, caller);
}

struct java_exit walk_from_registers(struct frame_walker *walker, const struct registers *registers)
{
	const struct vm *vm = walker->vm;
	const struct arch *arch = vm->arch;
	const uint64_t *r = registers->value;
	struct java_frame top = { r[arch->pc], r[arch->sp], r[arch->fp], r[arch->bcp],
				  .interrupted = true };
	bool interpreted = range_contains(walker->interpreter, top.pc);
	struct range extent = interpreted ? (struct range){ 0 } : blob_at(&walker->cache, top.pc);
	uint64_t blob = extent.start;
	uint32_t code = blob ? known_code(vm, blob) : NO_ID;
	enum generated_code kind = interpreted ? GENERATED_INTERPRETER : GENERATED_STUB;

	struct caller guesses[1 + MAX_CALLER_GUESSES];
	size_t count = 0;
	bool likely_complete = interpreted && !is_in_method_entry(walker, &top);
	if (code != NO_ID) {
		kind = GENERATED_METHOD;
		count = caller_of_partial_frame(vm, registers, &vm->model->codes.items[code],
						guesses);
		likely_complete = !count;
	}
	if (likely_complete && leads_to_call_stub(walker, top))
		return walk_java_frames(walker, top);

	count += arch->guess_callers(vm->memory, registers, kind, extent, guesses + count);
	for (size_t i = 0; i < count; i++) {
		struct java_frame caller = { .pc = guesses[i].pc,
					     .sp = guesses[i].sp,
					     .fp = guesses[i].fp };
		if (!is_true_caller(walker, &top, caller))
			continue;
		if (kind == GENERATED_METHOD)
			add_compiled_frame(walker, &top, blob, code);
		else
			add_stub_frame(walker, &top);
		return walk_java_frames(walker, caller);
	}

	/* The frame may be complete after all, perhaps with arguments pushed below it. */
	bool has_frame = interpreted || (blob && frame_size_of(vm, blob));
	unsigned most_pushed = kind == GENERATED_METHOD ? arch->max_pushed_arguments : 0;
	for (unsigned pushed = 0; has_frame && pushed <= most_pushed; pushed++) {
		struct java_frame frame = top;
		frame.sp += pushed * POINTER_SIZE;
		if (leads_to_call_stub(walker, frame))
			return walk_java_frames(walker, frame);
	}

	/* The thread may be in the call stub itself, with no Java frame above that stub's frame. */
	struct java_frame in_call_stub = { .pc = walker->call_stub_return,
					   .sp = top.sp,
					   .fp = top.fp };
	if (kind == GENERATED_STUB && leads_to_call_stub(walker, in_call_stub))
		return walk_java_frames(walker, in_call_stub);
	if (kind == GENERATED_METHOD)
		add_compiled_frame(walker, &top, blob, code);
	else if (!interpreted || !add_interpreted_frame(walker, &top))
		add_stub_frame(walker, &top);
	return (struct java_exit){
		.failure = "the thread was stopped where its frame is not complete"
	};
}
