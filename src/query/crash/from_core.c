#include "query/crash/from_core.h"

#include <signal.h>
#include <stdio.h>

#include "arch/arch.h"
#include "hserr/evidence.h"
#include "hserr/words.h"
#include "index/resolve.h"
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
		CODE(SIGILL, ILL_ILLOPN),   CODE(0, SI_TKILL),        CODE(0, SI_QUEUE),
		CODE(SIGILL, ILL_ILLTRP),   CODE(SIGILL, ILL_PRVOPC), CODE(SIGTRAP, TRAP_BRKPT),
#undef CODE
	};
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (names[i].code == code && (!names[i].signal || names[i].signal == signal))
			return names[i].name;
	return NULL;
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

/* The kernel gives an address only with a positive code, and then not with SI_KERNEL. */
static void take_fault_address(struct crash_log *log, const struct fault_record *fault)
{
	if (log->has_fault_address || fault->code <= 0 || fault->code == SI_KERNEL)
		return;
	log->has_fault_address = true;
	log->fault_address = fault->address;
}

static void take_signal(struct crash_log *log, const struct fault_record *fault)
{
	char name[16];
	snprintf(name, sizeof(name), "SIG%s", sigabbrev_np((int)fault->signal) ?: "UNKNOWN");
	log->siginfo_line = CORE_LINE_SIGNAL;
	log->signal = log_copy_until(log, name, "");
	log->signal_code = code_name(fault->signal, fault->code);
	take_fault_address(log, fault);
}

/* HotSpot ends with abort() after an error of its own, so only the stack tells which error. */
static void take_kind(struct crash_log *log, const struct index *index,
		      const struct stack_record *stack, const struct fault_record *fault)
{
	bool aborted = fault->signal == SIGABRT;
	log->header_line = CORE_LINE_HEADER;
	if (aborted && has_symbol(index, stack, "report_vm_out_of_memory")) {
		log->kind = CRASH_OUT_OF_MEMORY;
	} else if (aborted && has_symbol(index, stack, "VMError::report_and_die")) {
		log->kind = CRASH_INTERNAL_ERROR;
		if (has_symbol(index, stack, "report_java_out_of_memory"))
			log->message = (struct log_text){ CORE_LINE_MESSAGE,
							  "fatal error: OutOfMemory encountered" };
	} else {
		log->kind = CRASH_SIGNAL;
		log->pc = fault->registers[index_arch(index)->pc];
	}
}

static bool is_in_jvm(const struct named_frame *frame)
{
	return find(frame->module, "/libjvm.so");
}

static void take_thread(struct crash_log *log, const struct index *index,
			const struct stack_record *stack, uint64_t sp)
{
	/* After an overflow the stack pointer may lie beyond the stack, so ask an outer frame. */
	uint32_t count = frame_count_of(index, stack);
	struct answer place;
	resolve(index, count ? index_frame(index, stack->first_frame + count - 1)->sp : sp,
		LAST_EPOCH, &place);
	AUTO_NAMED_FRAME top = count ? name_frame(index, stack, 0) : (struct named_frame){ 0 };
	bool in_native = count && top.record->kind == FRAME_NATIVE && !is_in_jvm(&top);
	log->thread = (struct log_thread){
		.line = CORE_LINE_THREAD,
		.address = stack->address,
		.type = stack->traits & STACK_JAVA ? "JavaThread" : "Thread",
		.name = log_copy_until(log, index_string(index, stack->name), ""),
		.state = in_native && stack->address ? "in_native" : NULL,
		.tid = stack->tid,
		.stack = place.kind == KIND_STACK ? place.extent : (struct range){ 0 },
	};
}

static struct log_frame native_frame(struct crash_log *log, const struct index *index,
				     const struct named_frame *frame)
{
	uint64_t base = 0;
	for (size_t id = 0; frame->module && id < index_count(index, SECTION_MODULES); id++)
		if (index_string(index, index_module(index, id)->path) == frame->module)
			base = index_module(index, id)->base;
	if (!base)
		return (struct log_frame){ .type = 'C', .pc = frame->record->pc };
	return (struct log_frame){
		.type = is_in_jvm(frame) ? 'V' : 'C',
		.pc = frame->record->pc,
		.module = file_name_of(frame->module),
		.module_offset = frame->record->pc - base,
		.symbol = log_copy_until(log, frame->symbol, ""),
		.symbol_offset = frame->symbol ? frame->offset : 0,
	};
}

/* The type is 0 for a frame that is left out: one that is inlined, or whose names are lost. */
static struct log_frame logged_frame(struct crash_log *log, const struct index *index,
				     const struct named_frame *frame)
{
	const struct frame_record *record = frame->record;
	const struct method_names *names = &frame->names;
	bool is_java = record->method != NO_ID, interpreted = record->kind == FRAME_INTERPRETED;
	if (record->kind == FRAME_INLINED ||
	    (is_java && (!*names->class_name || !find(names->descriptor, ")"))))
		return (struct log_frame){ 0 };
	if (is_java)
		return (struct log_frame){
			.type = interpreted ? 'j' : 'J',
			.class_name = names->class_name,
			.method = names->name,
			.descriptor = names->descriptor,
			.bci = interpreted ? MAX(record->bci, 0) : 0,
		};
	if (record->kind == FRAME_STUB)
		return (struct log_frame){
			.type = 'v', .symbol = log_copy_until(log, frame->symbol ?: "stub", "")
		};
	return native_frame(log, index, frame);
}

static void take_frames(struct crash_log *log, const struct index *index,
			const struct stack_record *stack)
{
	for (uint32_t depth = 0; depth < MIN(frame_count_of(index, stack), MAX_FRAMES); depth++) {
		AUTO_NAMED_FRAME named = name_frame(index, stack, depth);
		struct log_frame frame = logged_frame(log, index, &named);
		frame.line = CORE_LINE_FIRST_FRAME + log->native_frames.count;
		if (frame.type)
			VECTOR_PUSH(&log->native_frames, frame);
	}
}

/* Of all mappings, the rules need only the file that holds the faulting address. */
static void take_mapping(struct crash_log *log, const struct index *index,
			 const struct fault_record *fault)
{
	struct answer place;
	resolve(index, fault->address, LAST_EPOCH, &place);
	/* The answer's own extent may be that of a symbol. */
	const struct region_record *region = find_region(index, fault->address, LAST_EPOCH);
	if (fault->code > 0 && place.module && region)
		VECTOR_PUSH(&log->mappings, { { region->start, region->end },
					      CORE_LINE_FIRST_FRAME + log->native_frames.count,
					      .path = place.module });
}

struct error *log_from_core(struct crash_log *log, const struct index *index, uint32_t stack,
			    const struct fault_record *fault)
{
	static const struct stack_record no_stack;
	const struct stack_record *crashed = stack == NO_ID ? &no_stack : index_stack(index, stack);
	const struct arch *arch = index_arch(index);
	log->pid = index_vm(index)->pid;
	log->os = "linux";
	log->arch = arch->log_name;
	log_set_version(log, index_string(index, index_vm(index)->version));
	take_kind(log, index, crashed, fault);
	take_signal(log, fault);
	if (stack != NO_ID) {
		take_thread(log, index, crashed, fault->registers[arch->sp]);
		take_frames(log, index, crashed);
		take_mapping(log, index, fault);
	}
	note_signs(log);
	choose_quotes(log);
	return log_has_failed(log) ? error_out_of_memory() : NULL;
}

void take_machine_state(struct crash_log *log, const struct arch *arch,
			const struct fault_record *fault)
{
	if (log->kind != CRASH_SIGNAL || log->pc != fault->registers[arch->pc])
		return;
	log->registers.count = 0;
	for (size_t i = 0; i < arch->register_count; i++) {
		struct log_register added = { .value = fault->registers[i] };
		strncat(added.name, arch->register_names[i], sizeof(added.name) - 1);
		VECTOR_PUSH(&log->registers, added);
	}
	log->sp = fault->registers[arch->sp];
	log->stack_word_count = MIN(fault->stack_word_count, LOGGED_STACK_WORDS);
	memcpy(log->stack_words, fault->stack_words, sizeof(log->stack_words));
	if (fault->instruction_size >= log->instruction_size) {
		log->instruction_size = MIN(fault->instruction_size, LOGGED_INSTRUCTION_SIZE);
		memcpy(log->instruction, fault->instruction, sizeof(log->instruction));
	}
	take_fault_address(log, fault);
}
