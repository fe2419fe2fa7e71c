/*
 * A core shows one moment, and its trace the time before. A history finds, for each part of the
 * core, the line of the trace from which that part has had its final meaning. It goes by the stores
 * that start and end a collector's pause, and by those that build a code blob or a thread.
 */
#pragma once

#include "index/resolve.h"
#include "trace/syntax.h"

/* So many of a trace's last accesses may show where a thread came to rest. */
#define HISTORY_TAIL 64

struct last_store {
	uint64_t line;  /* 0 if the trace has none */
	uint64_t count; /* of the stores since the trace first used the heap */
	uint64_t first_counted_line;
	bool precedes_heap; /* a store came before the first use of the heap */
};

/* Once the trace has been added, any number of threads may ask. */
struct history {
	const struct index *index;
	struct range heap;
	struct range archive;
	uint32_t first_tid;
	uint32_t first_missing_compile_id; /* code from this id on may lie where other code did */

	struct id_map places; /* in `stores`, by address */
	VECTOR(struct last_store) stores;
	bool has_used_heap; /* before that, stores to the counter only initialize it */
	struct access tail[HISTORY_TAIL];
	uint64_t accesses;

	/* Set by history_finish(). */
	uint64_t first_pause; /* the first line of the first pause, or 0 */
	uint64_t last_pause;  /* the last line of the last pause, or 0 */
	bool outlives_core;   /* the trace has a collection that came after the core */
	bool has_all_pauses;  /* the trace has every pause from some time up to the core */
	bool reaches_core;    /* the trace ends where a thread of the core stands */
};

/* The thread that the launcher started to run main(). Its stack has had no earlier owner. */
uint32_t first_started_tid(const struct index *index);

/* Fills a zeroed history. False if out of memory. */
bool history_begin(struct history *history, const struct index *index);
void history_free(struct history *history);

/* False if the core alone proves that no address has changed its meaning. */
bool history_needs_trace(const struct history *history);

static inline bool history_watches(const struct history *history, const struct access *access)
{
	return access->traits & ACCESS_WRITES &&
	       id_map_get(&history->places, access->address) != NO_ID;
}

/* Takes, in their order, the watched accesses, the first access to the heap, and the last ones. */
void history_add(struct history *history, const struct access *access, uint64_t line);
void history_finish(struct history *history);

/* How far an answer from the core holds for the lines before `since`, and for the rest. */
struct validity {
	uint64_t since;
	uint8_t before; /* enum answer_status */
	uint8_t after;
};

struct validity validity_of(const struct history *history, const struct answer *answer);

/* Makes an answer from the core no surer than `status`, and says why. */
void weaken_answer(struct answer *answer, enum answer_status status);
