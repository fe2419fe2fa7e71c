#include "trace/remarks.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "trace/provenance.h"

PRINTF_LIKE(3)
static void remark(struct remarks *remarks, enum note_severity severity, const char *format, ...)
{
	char *text;
	va_list args;
	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		remarks->failed = true;
	else if (!VECTOR_PUSH(remarks, { text, severity }))
		free(text);
	va_end(args);
}

void find_remarks(const struct trace_job *job, const struct trace_counts *counts,
		  struct remarks *remarks)
{
	if (counts->damage)
		remark(remarks, NOTE_PARTIAL, "%s: %s", job->name, error_message(counts->damage));
	if (counts->foreign_lines)
		remark(remarks, NOTE_WARNING,
		       "%s: %" PRIu64 " of %" PRIu64
		       " lines are torn or not part of the trace; the first is line %" PRIu64,
		       job->name, counts->foreign_lines, counts->lines, counts->first_foreign_line);
	if (!counts->accesses)
		remark(remarks, NOTE_WARNING, "%s holds no %s", job->name,
		       job->dialect.any_hex ? "0x number" : "access");
	else if (!job->dialect.any_hex && counts_suggest_other_run(counts))
		remark(remarks, NOTE_WARNING,
		       "%s: %" PRIu64 " of its %" PRIu64
		       " addresses are outside the process's address space; "
		       "the trace is probably of another run",
		       job->name, counts->unmapped_data + counts->unmapped_pcs,
		       counts->accesses + counts->with_pc);
	if (counts->missed_markers)
		remark(remarks, NOTE_PARTIAL,
		       "%s lacks some of the agent's markers; accesses just before the "
		       "next one may be in a later epoch than is given",
		       job->name);
	if (counts->clock_error > TOLERATED_CLOCK_ERROR)
		remark(remarks, NOTE_PARTIAL,
		       "%s: its timestamps differ from the agent's, so accesses near a pause may "
		       "be misplaced; record with `perf record -k CLOCK_MONOTONIC`",
		       job->name);
	if (counts->before_collection)
		remark(remarks, NOTE_PARTIAL,
		       "%" PRIu64
		       " accesses to the heap are unknown: a collection lies between them "
		       "and the core, which shows one instant; they need the agent's sidecar",
		       counts->before_collection);
	if (counts->maybe_before_collection)
		remark(remarks, NOTE_WARNING,
		       "%" PRIu64
		       " accesses to the heap are approximate: the VM has collected, and "
		       "the trace does not show that they came later; they need the agent's "
		       "sidecar, or --epoch 0 if you know that they did",
		       counts->maybe_before_collection);
}

void remarks_free(struct remarks *remarks)
{
	VECTOR_FOR_EACH(item, remarks)
		free(item->text);
	vector_free(remarks);
}
