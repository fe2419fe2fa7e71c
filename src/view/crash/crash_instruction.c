/* Says in words what the faulting instruction tried to do. */
#include <inttypes.h>

#include "hserr/words.h"
#include "query/crash/crash.h"

/* Nothing is ever mapped below this, so a pointer that leads here was null, or nearly. */
#define NULL_REACH (64 * KIB)

struct operand_values {
	const struct memory_operand *operand;
	const struct log_register *base; /* NULL if it has none */
	const struct log_register *index;
	uint64_t address;
};

static const struct log_register *find_register(const struct crash_log *log, const char *name)
{
	VECTOR_FOR_EACH(logged, &log->registers)
		if (name && !strcasecmp(logged->name, name))
			return logged;
	return NULL;
}

/* False if the log lacks one of its registers. */
static bool evaluate(const struct crash_log *log, const struct memory_operand *operand,
		     struct operand_values *values)
{
	const struct log_register *base = find_register(log, operand->base),
				  *index = find_register(log, operand->index);
	uint64_t address = (base ? base->value : 0) + (index ? index->value * operand->scale : 0) +
			   operand->displacement;
	*values = (struct operand_values){ operand, base, index,
					   log_is_32_bit(log) ? (uint32_t)address : address };
	return !operand->base == !base && !operand->index == !index;
}

/* Of several operands, such as those of movs or call, the one nearest to the fault address. */
static bool choose_operand(const struct crash *crash, struct operand_values *chosen)
{
	uint64_t least = UINT64_MAX, fault = crash->log.fault_address;
	for (unsigned i = 0; i < crash->instruction.operand_count; i++) {
		struct operand_values values;
		if (!evaluate(&crash->log, &crash->instruction.operands[i], &values))
			return false;
		/* The CPU reports no address for one that is not canonical. */
		uint64_t distance = (int64_t)(values.address << 16) >> 16 != (int64_t)values.address
					    ? 0
					    : MIN(values.address - fault, fault - values.address);
		if (distance < least || !i) {
			least = distance;
			*chosen = values;
		}
	}
	return crash->instruction.operand_count;
}

static void add_register(struct text *text, const char *before, const struct log_register *logged)
{
	text_name(text, before, logged->name);
	text_address(text, " is ", logged->value);
}

static void explain_operand(struct crash *crash, const struct operand_values *values)
{
	struct text *text = &crash->explanation;
	const struct memory_operand *operand = values->operand;
	const struct log_register *pointer = values->base;
	/* Compiled code adds a compressed reference to the heap's base, which it keeps in R12. */
	if (values->index && (!pointer || !strcasecmp(pointer->name, "R12")))
		pointer = values->index;
	text_add(text, operand->reads && operand->writes ? "updates"
		       : operand->writes                 ? "writes"
							 : "reads");
	if (pointer && !pointer->value && values->address < NULL_REACH &&
	    (pointer == values->index || !values->index || !values->index->value)) {
		if (values->address)
			text_format(text, " %" PRIu64 " byte%s past", values->address,
				    values->address == 1 ? "" : "s");
		text_name(text, values->address ? " a null " : " through a null ", pointer->name);
		return;
	}
	text_address(text, " ", values->address);
	if (values->base)
		add_register(text, ", where ", values->base);
	if (values->index)
		add_register(text, values->base ? " and " : ", where ", values->index);
	struct label label;
	if (label_value(crash, values->address, &label) || label.answer.status == STATUS_EXACT) {
		text_add(text, ": ");
		label_name(text, crash->index, &label.answer);
	}
}

void explain_instruction(struct crash *crash)
{
	const struct crash_log *log = &crash->log;
	struct operand_values values = { 0 };
	if (log->kind != CRASH_SIGNAL)
		return;
	bool is_access = has_any(log->signal, "SEGV|BUS|ACCESS_VIOLATION|IN_PAGE|STACK_OVERFLOW") &&
			 !has_any(log->signal_code, "SI_USER|SI_TKILL");
	if (is_access && log->has_fault_address && log->fault_address == log->pc) {
		text_add(&crash->explanation,
			 log->pc ? "a call, jump or return led to an address without code"
				 : "a call through a null pointer");
		return;
	}
	const struct arch *arch = arch_of_log(log->arch);
	if (!arch || !arch->decode((struct span){ log->instruction, log->instruction_size },
				   log->pc, !log_is_32_bit(log), &crash->instruction))
		crash->instruction.size = 0;
	else if (has_any(log->signal, "SIGFPE|DIVIDE|INT_OVERFLOW") &&
		 find(crash->instruction.text, "div "))
		text_add(&crash->explanation, "divides by zero, or the quotient overflows");
	else if (is_access && choose_operand(crash, &values))
		explain_operand(crash, &values);
}
