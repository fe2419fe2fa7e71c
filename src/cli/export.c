#include <inttypes.h>

#include "cli/heap_command.h"
#include "cli/messages.h"
#include "export/hprof.h"
#include "export/perf_map.h"
#include "export/symbol_file.h"

static struct error *check_binary(const struct request *request)
{
	if ((!request->output || is_standard_stream(request->output)) && isatty(STDOUT_FILENO))
		return error_new(ERROR_USAGE, "%s writes a binary file: give -o FILE",
				 request->command->name);
	return NULL;
}

static void report_losses(struct session *session, const struct hprof_losses *losses)
{
	if (losses->cut_stacks)
		session_warn(session,
			     "the stacks of %" PRIu64
			     " threads end early; the rest of each is searched "
			     "for roots",
			     losses->cut_stacks);
	if (losses->cut_arrays)
		session_warn(session, "%" PRIu64 " arrays are cut to the 4 GB that a record holds",
			     losses->cut_arrays);
	if (losses->objects)
		session_partial(session,
				"%" PRIu64
				" objects are left out, since the core lacks their bytes",
				losses->objects);
	report_lost_references(session, losses->references, "they are null in the dump");
}

static struct error *run_hprof(struct session *session)
{
	AUTO_GRAPH graph = { 0 };
	struct hprof_losses losses = { 0 };
	struct error *err = open_heap(session, &graph);
	if (err)
		return err;
	const struct hprof_options options = { session->request.switches & SWITCH_REDACT,
					       session->request.target.jobs,
					       session->input.st_mtime * UINT64_C(1000),
					       session->request.target.progress };
	err = write_hprof(&session->output, &graph, &options, &losses);
	clear_progress();
	report_losses(session, &losses);
	return err;
}

static struct error *run_gdb(struct session *session)
{
	return session_open(session)
		       ?: session_input_error(session, write_symbol_file(&session->output));
}

static struct error *run_perf_map(struct session *session)
{
	struct error *err = session_open(session);
	if (!err)
		write_perf_map(&session->output, session->request.switches & SWITCH_UNFOLD);
	return err;
}

const struct command export_hprof_command = {
	.name = "export hprof",
	.usage = "CORE -o FILE",
	.summary = "Write a heap dump for Eclipse MAT or VisualVM",
	.details =
		"Object ids are the true addresses. The dump holds all of the heap's data, unless "
		"--redact is given.",
	.example = "export hprof core.1234 -o heap.hprof",
	.switches = SWITCH_REDACT,
	.parts = PARTS_FOR_ROOTS,
	.needs_core = true,
	.check = check_binary,
	.run = run_hprof,
};

const struct command export_gdb_command = {
	.name = "export gdb",
	.usage = "INPUT -o FILE",
	.summary = "Write symbols and lines of Java code for GDB",
	.details = "After `add-symbol-file FILE`, GDB names Java methods, lines and inlined calls, "
		   "and `break 'Main.m'` finds every compiled version.",
	.example = "export gdb core.1234 -o java.sym",
	.parts = PART_CODE,
	.check = check_binary,
	.run = run_gdb,
};

const struct command export_perf_map_command = {
	.name = "export perf-map",
	.usage = "INPUT -o FILE",
	.summary = "Write the names of Java code for perf",
	.details = "perf report reads /tmp/perf-PID.map.",
	.example = "export perf-map run.jcs --unfold -o /tmp/perf-1234.map",
	.switches = SWITCH_UNFOLD,
	.parts = PART_CODE,
	.run = run_perf_map,
};
