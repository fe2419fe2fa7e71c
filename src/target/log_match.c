/*
 * In a container every run has the same pid, and without address randomization the same addresses.
 * So a log must also describe this program, this code and this crash.
 */
#include "target/log_match.h"

#include "arch/arch.h"
#include "hserr/describe.h"
#include "hserr/words.h"

/*
 * The top frames in the log of an internal error may be those that were writing the log. They have
 * run on by the time of the core, so they are not compared.
 */
#define REPORTER_FRAMES 2

static uint64_t libjvm_base(const struct model *model)
{
	VECTOR_FOR_EACH(module, &model->modules)
		if (!strcmp(file_name_of(model_text(model, module->path)), "libjvm.so"))
			return module->base;
	return 0;
}

/* Compares the first words only as far as both go, since either may be cut. */
static bool words_differ(const char *logged, const char *dumped)
{
	return logged && strncmp(logged, dumped, MIN(strcspn(logged, " "), strlen(dumped))) != 0;
}

static const char *other_program(const struct crash_log *log, const struct model *model)
{
	uint64_t logged_base = module_base(log, "libjvm.so"), base = libjvm_base(model);
	const char *command = log->facts[FACT_JAVA_COMMAND].text;
	if (logged_base && base && logged_base != base)
		return "libjvm.so lies elsewhere";
	if (!skip(command, "<") && words_differ(command, model_text(model, model->vm.main_class)))
		return "it ran another main class";
	return NULL;
}

/* A VM gives each compile id once, and the order of compilations differs from run to run. */
static const char *other_code(const struct crash_log *log, const struct model *model)
{
	AUTO(id_map_free) struct id_map logged = { 0 }; /* places in the log, by compile id */
	for (size_t i = 0; i < log->compilations.count; i++)
		if (log->compilations.items[i].blob)
			id_map_put(&logged, log->compilations.items[i].id, i);
	VECTOR_FOR_EACH(code, &model->codes) {
		uint32_t place = id_map_get(&logged, code->compile_id);
		if (place != NO_ID && code->state == CODE_IN_USE &&
		    log->compilations.items[place].blob != code->blob)
			return "its compiled methods lie elsewhere";
	}
	return NULL;
}

/* The frames of one kernel thread, which a virtual thread and its carrier share. */
struct thread_frames {
	VECTOR(const struct frame_record *);
	bool crashed;
	bool has_gaps;
};

static void add_frames_of(const struct model *model, const struct stack_record *stack,
			  struct thread_frames *frames)
{
	bool crashed = stack->traits & STACK_CRASHED;
	frames->crashed |= crashed;
	frames->has_gaps |= stack->cut_reason != 0;
	for (uint32_t depth = 0; depth < stack->frame_count; depth++) {
		const struct frame_record *frame = &model->frames.items[stack->first_frame + depth];
		frames->has_gaps |= !!(frame->traits & FRAME_CALLERS_MISSING);
		/* Where a healthy thread happened to be stopped is no sign of a crash. */
		if (depth || crashed)
			VECTOR_PUSH(frames, frame);
	}
}

static bool has_frame(const struct thread_frames *frames, uint64_t pc, unsigned traits)
{
	VECTOR_FOR_EACH(frame, frames)
		if ((*frame)->pc == pc && ((*frame)->traits & traits) == traits)
			return true;
	return false;
}

/* The thread that writes a log never returns from the functions that found the error. */
static bool is_in_logged_error(const struct crash_log *log, const struct thread_frames *frames)
{
	size_t depth = 0, compared = 0;
	VECTOR_FOR_EACH(frame, &log->native_frames) {
		/* Code outside libjvm may keep no frame pointer, so its frames are unreliable. */
		if (frame->type != 'V')
			break;
		uint64_t pc = frame_pc(log, frame);
		if (depth++ < REPORTER_FRAMES || !pc)
			continue;
		if (!has_frame(frames, pc, 0))
			return false;
		compared++;
	}
	return compared || frames->crashed;
}

static const char *other_registers(const struct crash_log *log, const struct model *model)
{
	const struct fault_record *fault = model->faults.items;
	const struct arch *arch = model_arch(model);
	if (!model->faults.count || fault->registers[arch->pc] != log->pc ||
	    fault->registers[arch->sp] != log->sp)
		return NULL;
	size_t words = MIN(log->stack_word_count, fault->stack_word_count);
	if ((log->has_fault_address && log->fault_address != fault->address) ||
	    memcmp(log->stack_words, fault->stack_words, words * sizeof(uint64_t)) != 0)
		return "it crashed at the same instruction, but with other values";
	return NULL;
}

static const char *other_crash(const struct crash_log *log, const struct model *model)
{
	AUTO(vector_free) struct thread_frames frames = { 0 };
	bool has_thread = false;
	VECTOR_FOR_EACH(stack, &model->stacks) {
		if (log->thread.tid && stack->tid != log->thread.tid)
			continue;
		if (stack->address && log->thread.address && stack->address != log->thread.address)
			continue;
		has_thread = true;
		add_frames_of(model, stack, &frames);
	}
	/* A core that has lost its threads cannot contradict the log. */
	if (!model->stacks.count || frames.failed)
		return NULL;
	if (!has_thread)
		return "the core lacks the thread that crashed";
	bool is_signal = log->kind == CRASH_SIGNAL;
	if (is_signal ? has_frame(&frames, log->pc, FRAME_INTERRUPTED)
		      : is_in_logged_error(log, &frames))
		return is_signal ? other_registers(log, model) : NULL;
	/* Frames that could not be unwound may be the log's, if the process ended by a crash. */
	if (frames.has_gaps && (frames.crashed || !is_fatal_signal(model->vm.signal)))
		return NULL;
	return frames.crashed ? "the core shows another crash" : "the core shows no such crash";
}

struct error *match_log_to_core(const struct crash_log *log, const struct model *model)
{
	const struct arch *arch = model_arch(model);
	if (log->arch && (arch_of_log(log->arch) != arch || log_is_32_bit(log)))
		return error_new(
			ERROR_WRONG_INPUT,
			"it is the log of another process: its CPU is %.40s, the core's %s",
			log->arch, arch->log_name);
	if (!log->pid)
		return error_new(
			ERROR_LACKING,
			"it has lost its pid, so nothing shows that it is of this process");
	if (log->pid != model->vm.pid)
		return error_new(ERROR_WRONG_INPUT,
				 "it is the log of another process: its pid is %u, the core's %u",
				 log->pid, model->vm.pid);
	const char *difference =
		other_program(log, model) ?: other_crash(log, model) ?: other_code(log, model);
	return difference ? error_new(ERROR_WRONG_INPUT, "it is the log of " SAME_PID ": %s",
				      difference)
			  : NULL;
}
