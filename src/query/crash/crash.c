#include "query/crash/crash.h"

#include <signal.h>

#include "hserr/blame.h"
#include "hserr/describe.h"
#include "hserr/parse.h"
#include "hserr/stored.h"
#include "hserr/words.h"
#include "query/names.h"

#define LOWEST_ADDRESS (64 * KIB)

bool has_crash(const struct index *index)
{
	return index_count(index, SECTION_CRASH) || index_count(index, SECTION_FAULTS) ||
	       is_fatal_signal(index_vm(index)->signal);
}

const char *crash_kind_name(enum crash_kind kind)
{
	static const char *const names[] = { NULL, "signal", "internal-error", "out-of-memory" };
	return names[kind];
}

static uint32_t crashed_stack(const struct index *index)
{
	for (uint32_t id = 0; id < index_count(index, SECTION_STACKS); id++)
		if (index_stack(index, id)->traits & STACK_CRASHED)
			return id;
	return NO_ID;
}

static const char *string_of(const void *index, string_id id)
{
	return index_string(index, id);
}

static struct error *read_records(struct crash *crash)
{
	const struct index *index = crash->index;
	size_t count = index_count(index, SECTION_CRASH);
	const struct crash_record *records = index_records(index, SECTION_CRASH, 0, count);
	crash->has_log = count && records;
	if (crash->has_log)
		return load_log(&crash->log, records, count,
				(struct string_source){ string_of, index });
	struct text text = { 0 };
	word_core_as_log(&text, index, crash->stack);
	text_char(&text, '\0');
	if (text.failed) {
		vector_free(&text);
		return error_out_of_memory();
	}
	return log_parse(&crash->log, text.items, text.count - 1, 0);
}

/* The core has what a log loses when it is cut, or when its writer fails. */
static void take_fault(struct crash_log *log, const struct fault_record *fault)
{
	static const char *const names[REGISTER_COUNT] = { "RAX", "RDX", "RCX", "RBX", "RSI", "RDI",
							   "RBP", "RSP", "R8",  "R9",  "R10", "R11",
							   "R12", "R13", "R14", "R15", "RIP" };
	if (log->kind != CRASH_SIGNAL || log->pc != fault->registers[REGISTER_PC])
		return;
	log->registers.count = 0;
	for (size_t i = 0; i < REGISTER_COUNT; i++) {
		struct log_register *added =
			VECTOR_PUSH(&log->registers, { .value = fault->registers[i] });
		if (added)
			memcpy(added->name, names[i], strlen(names[i]));
	}
	log->sp = fault->registers[REGISTER_SP];
	log->stack_word_count = MIN(fault->stack_word_count, LOGGED_STACK_WORDS);
	memcpy(log->stack_words, fault->stack_words, sizeof(log->stack_words));
	if (fault->instruction_size >= log->instruction_size) {
		log->instruction_size = MIN(fault->instruction_size, LOGGED_INSTRUCTION_SIZE);
		memcpy(log->instruction, fault->instruction, sizeof(log->instruction));
	}
	if (!log->has_fault_address && fault->code > 0 && fault->code != SI_KERNEL) {
		log->has_fault_address = true;
		log->fault_address = fault->address;
	}
}

/* Adds the symbol and the line that the core, --jdk or --sysroot know. */
static void enrich_frame(struct crash *crash, struct log_frame *frame)
{
	struct crash_log *log = &crash->log;
	struct answer answer;
	frame->pc = frame_pc(log, frame);
	if (!frame->module || !frame->pc)
		return;
	resolve(crash->index, frame->pc - (frame->pc != log->pc), LAST_EPOCH, &answer);
	if (answer.kind != KIND_NATIVE)
		return;
	if (answer.name && !frame->symbol) {
		AUTO_FREE char *demangled = demangle(answer.name);
		frame->symbol = log_copy_until(log, demangled ?: answer.name, "");
		frame->symbol_offset = frame->pc - answer.extent.start;
	}
	if (answer.line && !frame->file) {
		frame->file = answer.file;
		frame->file_line = answer.line;
	}
}

/* What a core adds to its log may lead a rule to a line that the log alone did not. */
static void keep_quoted_evidence(const struct crash_log *log, struct cause *cause)
{
	size_t kept = 0;
	for (size_t i = 0; i < cause->evidence_count; i++)
		if (log_quote(log, cause->evidence[i]))
			cause->evidence[kept++] = cause->evidence[i];
	cause->evidence_count = kept;
}

struct error *crash_open(struct crash *crash, const struct index *index)
{
	struct crash_log *log = &crash->log;
	crash->index = index;
	crash->stack = crashed_stack(index);
	struct error *err = read_records(crash);
	if (err)
		return err;
	/* First, so that it does not depend on the files at hand. */
	crash->signature = crash_signature(log);
	if (index_count(index, SECTION_FAULTS))
		take_fault(log, index_record(index, SECTION_FAULTS, 0));
	enrich_frame(crash, &log->frame);
	VECTOR_FOR_EACH(frame, &log->native_frames)
		enrich_frame(crash, frame);
	crash->cause_count = find_causes(log, crash->causes);
	for (size_t i = 0; i < crash->cause_count; i++)
		keep_quoted_evidence(log, &crash->causes[i]);
	explain_instruction(crash);
	return crash->signature && !log->registers.failed && !log->copies.failed &&
			       !crash->explanation.failed
		       ? NULL
		       : error_out_of_memory();
}

void crash_free(struct crash *crash)
{
	log_free(&crash->log);
	free(crash->signature);
	vector_free(&crash->explanation);
}

bool label_value(const struct crash *crash, uint64_t value, struct label *label)
{
	const struct vm_record *vm = index_vm(crash->index);
	*label = (struct label){ 0 };
	resolve(crash->index, value, LAST_EPOCH, &label->answer);
	if (value < LOWEST_ADDRESS)
		return false;
	if (label->answer.kind != KIND_UNMAPPED)
		return true;
	/*
	 * Compiled code keeps references compressed. Few other numbers decode to an object's start.
	 */
	if (!(vm->traits & VM_COMPRESSED_OOPS) || value > UINT32_MAX)
		return false;
	struct answer object;
	resolve(crash->index, decode_narrow_oop(vm, value), LAST_EPOCH, &object);
	if (object.kind == KIND_OBJECT && !answer_offset(&object))
		*label = (struct label){ object, .has_narrow = true, .narrow = value };
	return label->has_narrow;
}
