/*
 * In a prologue, an epilogue or a stub the frame is not complete. The CPU's descriptor traces or
 * guesses where the caller is; either result is used only if it leads all the way to the call stub.
 */
#include "hotspot/stack/top_frame.h"

#include "hotspot/stack/code_site.h"
#include "hotspot/stack/frame_slots.h"

/* Stubs call each other, but not deeply. */
#define MAX_PARTIAL_FRAMES 4

/* A frame whose code is known, though it may not be complete. */
struct partial_frame {
	struct java_frame frame;
	struct located_site at;
};

static struct partial_frame frame_at(const struct frame_walker *walker,
				     const struct registers *registers, bool interrupted)
{
	const struct arch *arch = walker->vm->arch;
	const uint64_t *r = registers->value;
	return (struct partial_frame){ { r[arch->pc], r[arch->sp], r[arch->fp],
					 interrupted ? r[arch->bcp] : 0,
					 .interrupted = interrupted },
				       locate_site(walker, r[arch->pc], interrupted) };
}

static bool is_interpreted(const struct partial_frame *top)
{
	return range_contains(top->at.site.interpreter, top->frame.pc);
}

static void add_partial_frame(struct frame_walker *walker, const struct partial_frame *top)
{
	if (top->at.site.kind == GENERATED_METHOD)
		add_compiled_frame(walker, &top->frame, top->at.blob, top->at.code);
	else
		add_stub_frame(walker, &top->frame);
}

static struct java_exit give_up(void)
{
	return (struct java_exit){
		.failure = "the thread was stopped where its frame is not complete"
	};
}

static bool is_true_caller(struct frame_walker *walker, const struct java_frame *top,
			   struct java_frame caller)
{
	struct frame_walker strict = *walker;
	strict.guessing = true;
	return caller.sp >= top->sp && range_contains(walker->cache.range, caller.pc) &&
	       leads_to_call_stub(&strict, caller);
}

/* The frame of a thread that is in the call stub itself, with no Java frame above that stub's. */
static struct java_frame in_call_stub(const struct frame_walker *walker,
				      const struct java_frame *top)
{
	return (struct java_frame){ .pc = walker->call_stub_return, .sp = top->sp, .fp = top->fp };
}

static struct java_exit walk_by_guessing(struct frame_walker *walker,
					 const struct registers *registers)
{
	const struct vm *vm = walker->vm;
	const struct arch *arch = vm->arch;
	const struct partial_frame partial = frame_at(walker, registers, true);
	const struct java_frame top = partial.frame;
	const struct code_site *site = &partial.at.site;
	bool interpreted = is_interpreted(&partial), compiled = site->kind == GENERATED_METHOD;
	enum generated_code kind = interpreted ? GENERATED_INTERPRETER
				   : compiled  ? GENERATED_METHOD
					       : GENERATED_STUB;

	/*
	 * While the interpreter builds a frame, the frame pointer is the caller's or that of a much
	 * older frame, and the register of the bcp holds the caller's sp.
	 */
	bool is_building =
		site->kind == GENERATED_METHOD_ENTRY && top.bcp >= top.sp && top.bcp <= top.fp;
	struct caller guesses[1 + MAX_CALLER_GUESSES];
	size_t count = compiled && arch->caller_of_partial_frame(vm->memory, registers, site->entry,
								 site->frame_size, guesses);
	bool likely_complete = compiled ? !count : interpreted && !is_building;
	if (likely_complete && leads_to_call_stub(walker, top))
		return walk_java_frames(walker, top);

	count += arch->guess_callers(vm->memory, registers, kind, site->extent, guesses + count);
	for (size_t i = 0; i < count; i++) {
		struct java_frame caller = { .pc = guesses[i].pc,
					     .sp = guesses[i].sp,
					     .fp = guesses[i].fp };
		if (!is_true_caller(walker, &top, caller))
			continue;
		add_partial_frame(walker, &partial);
		return walk_java_frames(walker, caller);
	}

	/* The frame may be complete after all, perhaps with arguments pushed below it. */
	bool has_frame = interpreted || (partial.at.blob && frame_size_of(vm, partial.at.blob));
	unsigned most_pushed = compiled ? arch->max_pushed_arguments : 0;
	for (unsigned pushed = 0; has_frame && pushed <= most_pushed; pushed++) {
		struct java_frame frame = top;
		frame.sp += pushed * POINTER_SIZE;
		if (leads_to_call_stub(walker, frame))
			return walk_java_frames(walker, frame);
	}
	if (kind == GENERATED_STUB && leads_to_call_stub(walker, in_call_stub(walker, &top)))
		return walk_java_frames(walker, in_call_stub(walker, &top));
	if (!interpreted || !add_interpreted_frame(walker, &top))
		add_partial_frame(walker, &partial);
	return give_up();
}

/* The frames that tracing has passed, and the first one that is in its normal state. */
struct trace {
	struct partial_frame passed[MAX_PARTIAL_FRAMES];
	size_t count;
	struct java_frame whole;
};

/* A return address that follows no call was put there by the VM, as the return barrier is. */
static bool is_planted(const struct frame_walker *walker, const struct partial_frame *here)
{
	return !here->frame.interrupted && here->at.site.kind == GENERATED_STUB &&
	       !walker->vm->arch->follows_call(walker->vm->memory, here->frame.pc);
}

/*
 * A method's own stubs, such as the trampoline of a far call, run between it and its callee. True
 * if a return address leads there, which marks a whole frame that has been deoptimized.
 */
static bool set_stubs_apart(const struct vm *vm, struct partial_frame *here)
{
	struct code_site *site = &here->at.site;
	if (here->at.code == NO_ID)
		return false;
	uint64_t stubs = vm->model->codes.items[here->at.code].stubs;
	if (here->frame.pc < stubs) {
		site->extent.end = stubs;
		return false;
	}
	site->kind = GENERATED_STUB;
	site->extent.start = stubs;
	return !here->frame.interrupted;
}

/* False if no frame in its normal state is found. */
static bool trace_frames(const struct frame_walker *walker, struct registers registers,
			 bool interrupted, struct trace *trace)
{
	const struct vm *vm = walker->vm;
	const struct arch *arch = vm->arch;
	uint64_t *r = registers.value;
	for (; trace->count < MAX_PARTIAL_FRAMES; interrupted = false) {
		struct partial_frame here = frame_at(walker, &registers, interrupted);
		trace->whole = here.frame;
		trace->whole.called_java = is_planted(walker, &here);
		if (here.frame.pc == walker->call_stub_return || trace->whole.called_java ||
		    set_stubs_apart(vm, &here))
			return true;
		enum traced_frame traced = arch->trace_frame(vm->memory, &here.at.site, &registers);
		if (traced == TRACED_OWN_FRAME) {
			trace->whole.sp = r[arch->sp];
			trace->whole.fp = r[arch->fp];
			return true;
		}
		r[arch->pc] &= ~walker->signature_bits;
		bool leaves_java = !range_contains(walker->cache.range, r[arch->pc]);
		if (traced == TRACED_CALLER && leaves_java &&
		    r[arch->sp] == frame_end(vm, here.frame.fp)) {
			trace->whole = in_call_stub(walker, &here.frame);
			return true;
		}
		/* Its slots are not where its debug information says, so it counts as interrupted.
		 */
		here.frame.interrupted |= here.at.site.kind == GENERATED_METHOD;
		trace->passed[trace->count++] = here;
		if (traced == TRACED_NOTHING || leaves_java)
			return false;
		/* An interpreted caller's sp lies below its unused room, which the callee takes. */
		if (range_contains(walker->interpreter, r[arch->pc]))
			r[arch->sp] = MAX(r[arch->sp], here.frame.sp);
	}
	return false;
}

static struct java_exit walk_by_tracing(struct frame_walker *walker,
					const struct registers *registers, bool interrupted)
{
	struct trace trace = { 0 };
	bool found = trace_frames(walker, *registers, interrupted, &trace);
	if (found && !trace.count)
		return walk_java_frames(walker, trace.whole);
	bool is_valid = found && is_true_caller(walker, &trace.passed->frame, trace.whole);
	for (size_t i = 0; i < (is_valid ? trace.count : 1); i++)
		add_partial_frame(walker, &trace.passed[i]);
	return is_valid ? walk_java_frames(walker, trace.whole) : give_up();
}

struct java_exit walk_from_registers(struct frame_walker *walker, const struct registers *registers,
				     bool interrupted)
{
	if (walker->vm->arch->trace_frame)
		return walk_by_tracing(walker, registers, interrupted);
	/* The caller of a leaf routine may have aligned the stack or saved registers. */
	struct java_frame caller = frame_at(walker, registers, false).frame;
	if (!interrupted && leads_to_call_stub(walker, caller))
		return walk_java_frames(walker, caller);
	return walk_by_guessing(walker, registers);
}
