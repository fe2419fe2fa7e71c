#include <inttypes.h>

#include "cli/heap_command.h"
#include "view/heap/inspection.h"

#define DEFAULT_LIMIT 20

static struct error *read_inspection(const struct request *request, struct inspection *inspection)
{
	bool is_raw = request->switches & SWITCH_RAW;
	*inspection = (struct inspection){
		.limit = DEFAULT_LIMIT,
		.wants_contents = !is_raw,
		.wants_all_fields = is_raw || request->format == FORMAT_JSON,
	};
	return switch_number(request, SWITCH_DEPTH, MAX_INSPECT_DEPTH, &inspection->depth)
		       ?: switch_number(request, SWITCH_LIMIT, INT32_MAX, &inspection->limit);
}

static struct error *check(const struct request *request)
{
	struct inspection inspection;
	if (request->format == FORMAT_CSV)
		return error_new(ERROR_USAGE, "inspect gives text or JSON, not CSV");
	return check_object_argument(request) ?: read_inspection(request, &inspection);
}

static struct error *run(struct session *session)
{
	AUTO_GRAPH graph = { 0 };
	struct inspection inspection;
	struct named_value place;
	struct error *err = read_inspection(&session->request, &inspection)
				    ?: open_value(session, &graph, &place);
	struct inspection_faults faults = { 0 };
	if (!err)
		err = write_inspection(&session->output, &graph, &place, inspection, &faults);
	if (faults.values)
		session_partial(session, "%" PRIu64 " values cannot be read; each says why",
				faults.values);
	if (faults.collections)
		session_partial(session,
				"%" PRIu64 " collections were being changed, or are damaged; each "
				"says what is amiss, and --raw shows its fields",
				faults.collections);
	return err;
}

const struct command inspect_command = {
	.name = "inspect",
	.usage = "CORE OBJECT",
	.summary = "Print the header and the values of an object",
	.details = "OBJECT is any address inside it, or a class for its static fields. Fields may "
		   "follow either, as in Server.instance.sessions. Collections are shown as their "
		   "entries, a byte[] as hex and text, and a Throwable with its stack.",
	.example = "inspect core.1234 java.lang.System.props --limit 100",
	.min_arguments = 1,
	.max_arguments = 1,
	.switches = SWITCH_DEPTH | SWITCH_LIMIT | SWITCH_NARROW | SWITCH_RAW,
	.parts = PART_HEAP,
	.needs_core = true,
	.check = check,
	.run = run,
};
