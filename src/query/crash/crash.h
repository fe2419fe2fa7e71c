/* What an index knows of a crash: its log, its core's fault, or both. */
#ifndef JCOREADDR_QUERY_CRASH_CRASH_H
#define JCOREADDR_QUERY_CRASH_CRASH_H

#include "arch/instruction.h"
#include "hserr/rules.h"
#include "view/document.h"
#include "view/label.h"

struct crash {
	const struct index *index;
	struct crash_log log;
	bool has_log;   /* else `log` words the core's facts as a log would, and its lines have no
			   numbers */
	uint32_t stack; /* the crashed thread's in the core, or NO_ID */
	char *signature;
	struct cause causes[MAX_CAUSES];
	size_t cause_count;

	struct instruction instruction; /* its size is 0 if it is not decoded */
	struct text explanation;        /* "reads 16 bytes past a null RSI" */
};

#define AUTO_CRASH AUTO(crash_free) struct crash

/* False for a core of a process that had not crashed, and for a sidecar. */
bool has_crash(const struct index *index);

/* Fills a zeroed one, which is to be freed even after an error. */
struct error *crash_open(struct crash *crash, const struct index *index);
void crash_free(struct crash *crash);

/* "signal", "internal-error" or "out-of-memory"; NULL if the log has lost it. */
const char *crash_kind_name(enum crash_kind kind);

/* What a register or a word of the stack points to. False if it is more likely a plain number. */
bool label_value(const struct crash *crash, uint64_t value, struct label *label);

/* One screen from a log; with a core, its registers and mixed stack too. */
void crash_text(struct text *text, const struct crash *crash);
void crash_document(struct node root, const struct crash *crash);

/* crash_from_core.c */
void word_core_as_log(struct text *text, const struct index *index, uint32_t stack);

/* crash_instruction.c */
void explain_instruction(struct crash *crash);

#endif
