/*
 * What lies at an address. Strings in an answer belong to the index, are the target's bytes, and
 * are NULL where they do not apply; ids are NO_ID.
 */
#pragma once

#include "index/index.h"

enum answer_status {
	STATUS_EXACT,
	STATUS_APPROXIMATE,
	STATUS_UNKNOWN,
};

enum answer_kind {
	KIND_OBJECT,
	KIND_HEAP,
	KIND_COMPILED,
	KIND_INTERPRETER,
	KIND_STUB,
	KIND_METADATA,
	KIND_GC,
	KIND_STACK,
	KIND_NATIVE,
	KIND_UNMAPPED,
	KIND_COUNT,
};

enum answer_part {
	AT_NOTHING,
	AT_HEADER, /* of an object or of a compiled method's blob */
	AT_LENGTH,
	AT_FIELD,
	AT_STATIC,
	AT_ELEMENT,
	AT_PADDING,
	AT_CODE,
	AT_STUBS,
	AT_DATA,
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): ordered by topic, and never many */
struct answer {
	uint64_t address;
	enum answer_status status;
	enum answer_kind kind;
	enum answer_part part;
	const char *reason; /* why it is not exact */
	const char *what;   /* finer than the kind: "tlab", "bytecodes", "card_table", ... */

	/* The object, gap, blob, structure, stack, symbol or mapping that holds the address. */
	struct range extent;

	/* A space, codelet, stub, C++ member or mangled symbol, by kind. */
	const char *name;

	uint32_t class_id; /* object, forwarded object, metadata */
	uint32_t thread;   /* TLAB, JavaThread, stack */

	/* object */
	uint32_t field; /* with AT_FIELD and AT_STATIC */
	uint32_t declared_in;
	uint32_t mirror_of;
	const char *label; /* of a watched object */
	uint64_t element;  /* with AT_ELEMENT */
	uint64_t length;   /* arrays */

	uint64_t forwarded_to; /* heap; 0 if not known */
	struct range covers;   /* card table: the card's part of the heap */

	/* compiled: follow `scope` for the frames; without one, the code's method is all we know */
	uint32_t code;
	uint32_t scope;
	bool freed;    /* the code was freed, and nothing is known to have replaced it */
	uint64_t blob; /* compiled, stub */

	const char *bytecode; /* interpreter: the template's mnemonic */

	/* metadata, and the interpreter within a trace */
	uint32_t method;
	int32_t bci; /* -1 outside the bytecodes */

	/* native */
	const char *module; /* or the path of a mapped file */
	const char *file;
	uint32_t line;
	struct range allocation; /* of a buffer, or what a chunk of malloc gives its user */
	uint64_t owner;          /* the buffer's object, whose class is `class_id`; or 0 */
	bool is_buffer;
	bool is_of_moment; /* it rests on malloc or a buffer, which only the core's moment shows */
};

static inline struct answer unmapped_answer(uint64_t address)
{
	return (struct answer){
		.address = address,
		.kind = KIND_UNMAPPED,
		.class_id = NO_ID,
		.thread = NO_ID,
		.field = NO_ID,
		.declared_in = NO_ID,
		.mirror_of = NO_ID,
		.code = NO_ID,
		.scope = NO_ID,
		.method = NO_ID,
		.bci = -1,
	};
}

static inline void answer_unsure(struct answer *answer, enum answer_status status,
				 const char *reason)
{
	answer->status = status;
	answer->reason = reason;
}

/* For an access of a trace, or an earlier epoch: memory may be freed and reused unseen. */
static inline void answer_at_other_time(struct answer *answer)
{
	if (answer->is_of_moment && answer->status == STATUS_EXACT)
		answer_unsure(answer, STATUS_APPROXIMATE,
			      "this is what the core shows, and the memory may have had another "
			      "use at the time");
}

/* Adds to an answer in the interpreter what a trace shows it to have been running. */
static inline void answer_interpreted(struct answer *answer, uint32_t method, int32_t bci)
{
	answer->method = method;
	answer->bci = bci;
	answer_unsure(answer, STATUS_APPROXIMATE,
		      "taken from the thread's preceding bytecode fetch");
}

/* The answer for an access to the heap by the collector or the agent, rather than the program. */
static inline struct answer answer_for_actor(uint64_t address, enum phase actor)
{
	struct answer answer = unmapped_answer(address);
	answer.kind = KIND_GC;
	answer.what = actor == PHASE_AGENT ? "agent" : "collector";
	return answer;
}

/* The names that the JSON uses. */
const char *answer_status_name(enum answer_status status);
const char *answer_kind_name(enum answer_kind kind);
const char *answer_part_name(enum answer_part part);
