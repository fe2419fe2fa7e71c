/*
 * The facts of a core in the words of a log, so that one parser and one table of rules serve both.
 */
#include <inttypes.h>
#include <signal.h>

#include "hserr/words.h"
#include "query/crash/crash.h"
#include "query/stacks.h"

#define MAX_FRAMES 100

static const char *code_name(uint32_t signal, int32_t code)
{
	static const struct {
		uint32_t signal; /* 0 for any */
		int32_t code;
		const char *name;
	} names[] = {
#define CODE(signal, name) { signal, name, #name }
		CODE(0, SI_USER),           CODE(0, SI_KERNEL),       CODE(SIGSEGV, SEGV_MAPERR),
		CODE(SIGSEGV, SEGV_ACCERR), CODE(SIGBUS, BUS_ADRALN), CODE(SIGBUS, BUS_ADRERR),
		CODE(SIGBUS, BUS_OBJERR),   CODE(SIGFPE, FPE_INTDIV), CODE(SIGILL, ILL_ILLOPC),
		CODE(SIGILL, ILL_ILLOPN),
#undef CODE
	};
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (names[i].code == code && (!names[i].signal || names[i].signal == signal))
			return names[i].name;
	return "";
}

static bool has_symbol(const struct index *index, const struct stack_record *stack,
		       const char *parts)
{
	for (uint32_t depth = 0; depth < MIN(frame_count_of(index, stack), MAX_FRAMES); depth++) {
		AUTO_NAMED_FRAME frame = name_frame(index, stack, depth);
		if (has_any(frame.symbol, parts))
			return true;
	}
	return false;
}

static void add_header(struct text *text, const struct index *index,
		       const struct stack_record *stack, const struct fault_record *fault)
{
	const struct vm_record *vm = index_vm(index);
	const char *signal = sigabbrev_np((int)fault->signal) ?: "UNKNOWN";
	bool aborted = fault->signal == SIGABRT;
	text_add(text, "# A fatal error has been detected by the Java Runtime Environment:\n");
	if (aborted && has_symbol(index, stack, "report_vm_out_of_memory"))
		text_add(text, "#  Out of Memory Error ()");
	else if (aborted && has_symbol(index, stack, "VMError::report_and_die"))
		text_add(text, "#  Internal Error ()");
	else
		text_format(text, "#  SIG%s (%#x) at pc=0x%" PRIx64, signal, fault->signal,
			    fault->registers[REGISTER_PC]);
	text_format(text, ", pid=%u, tid=%u\n", vm->pid, stack->tid);
	if (has_symbol(index, stack, "report_java_out_of_memory"))
		text_add(text, "#  fatal error: OutOfMemory encountered\n");
	if (vm->version) {
		text_name(text, "# JRE version: (build ", index_string(index, vm->version));
		text_add(text, ")\n");
	}
	text_add(text, "# Java VM: HotSpot 64-Bit VM (mixed mode, linux-amd64)\n");
	text_format(text, "siginfo: si_signo: %u (SIG%s), si_code: %d (%s)", fault->signal, signal,
		    fault->code, code_name(fault->signal, fault->code));
	if (fault->code > 0)
		text_address(text, ", si_addr: ", fault->address);
	text_char(text, '\n');
}

static void add_thread(struct text *text, const struct index *index,
		       const struct stack_record *stack, uint64_t sp)
{
	/* After an overflow the stack pointer may lie beyond the stack, so ask an outer frame. */
	uint32_t count = frame_count_of(index, stack);
	struct answer place;
	resolve(index, count ? index_frame(index, stack->first_frame + count - 1)->sp : sp,
		LAST_EPOCH, &place);
	AUTO_NAMED_FRAME top = count ? name_frame(index, stack, 0) : (struct named_frame){ 0 };
	text_format(text, "Current thread (0x%" PRIx64 "): %s", stack->address,
		    stack->traits & STACK_JAVA ? "JavaThread" : "Thread");
	if (stack->name) {
		text_name(text, " \"", index_string(index, stack->name));
		text_char(text, '"');
	}
	bool in_native =
		count && top.record->kind == FRAME_NATIVE && !find(top.module, "/libjvm.so");
	text_format(text, " [%sid=%u", in_native && stack->address ? "_thread_in_native, " : "",
		    stack->tid);
	if (place.kind == KIND_STACK)
		text_format(text, ", stack(0x%" PRIx64 ",0x%" PRIx64 ")", place.extent.start,
			    place.extent.end);
	text_add(text, "]\n");
}

static void add_native_frame(struct text *text, const struct index *index,
			     const struct named_frame *frame)
{
	uint64_t pc = frame->record->pc, base = 0;
	for (size_t id = 0; frame->module && id < index_count(index, SECTION_MODULES); id++)
		if (index_string(index, index_module(index, id)->path) == frame->module)
			base = index_module(index, id)->base;
	if (!base) {
		text_address(text, "C  ", pc);
		return;
	}
	text_name(text, find(frame->module, "/libjvm.so") ? "V  [" : "C  [",
		  file_name_of(frame->module));
	text_address(text, "+", pc - base);
	text_char(text, ']');
	if (frame->symbol) {
		text_name(text, "  ", frame->symbol);
		text_address(text, "+", frame->offset);
	}
}

static void add_frames(struct text *text, const struct index *index,
		       const struct stack_record *stack)
{
	text_add(text, "Native frames: (J=compiled Java code, j=interpreted, Vv=VM code, C=native "
		       "code)\n");
	for (uint32_t depth = 0; depth < MIN(frame_count_of(index, stack), MAX_FRAMES); depth++) {
		AUTO_NAMED_FRAME frame = name_frame(index, stack, depth);
		const struct frame_record *record = frame.record;
		if (record->kind == FRAME_INLINED)
			continue;
		if (record->method != NO_ID) {
			text_name(text, record->kind == FRAME_INTERPRETED ? "j  " : "J  ",
				  frame.names.class_name);
			text_name(text, ".", frame.names.name);
			text_name(text, "", frame.names.descriptor);
			if (record->kind == FRAME_INTERPRETED)
				text_number(text, "+", MAX(record->bci, 0));
		} else if (record->kind == FRAME_STUB) {
			text_name(text, "v  ~", frame.symbol ?: "stub");
		} else {
			add_native_frame(text, index, &frame);
		}
		text_char(text, '\n');
	}
}

void word_core_as_log(struct text *text, const struct index *index, uint32_t stack)
{
	static const struct stack_record no_stack;
	const struct stack_record *crashed = stack == NO_ID ? &no_stack : index_stack(index, stack);
	struct fault_record fault = { .signal = index_vm(index)->signal, .code = SI_USER };
	if (index_count(index, SECTION_FAULTS))
		fault = *(const struct fault_record *)index_record(index, SECTION_FAULTS, 0);
	add_header(text, index, crashed, &fault);
	if (stack == NO_ID)
		return;
	add_thread(text, index, crashed, fault.registers[REGISTER_SP]);
	add_frames(text, index, crashed);
	struct answer target;
	resolve(index, fault.address, LAST_EPOCH, &target);
	if (fault.code > 0 && target.module) {
		text_format(text, "Dynamic libraries:\n%" PRIx64 "-%" PRIx64 " ---- 0 0:0 0",
			    target.extent.start, target.extent.end);
		text_name(text, " ", target.module);
		text_char(text, '\n');
	}
}
