/*
 * Reads a trace once before it is answered, since later lines say what earlier ones meant: with a
 * sidecar until a line tells the time, and with a core alone to the end.
 */
#pragma once

#include "trace/clock.h"
#include "trace/history.h"
#include "trace/reader.h"

struct survey {
	struct block_reader *reader;

	/* One of the two is set. The clock stays fixed if the trace never tells the time. */
	struct trace_clock *clock;
	struct history *history;

	/* Results. */
	bool has_accesses;
	bool has_times;
};

/* Refuses a trace of another run. Otherwise puts the reader back at the start of the trace. */
struct error *survey_trace(struct survey *survey);
