#include <inttypes.h>

#include "cli/heap_command.h"
#include "view/heap/inspection.h"

#define DEFAULT_LIMIT 20

static struct error *read_inspection(const struct request *request, struct inspection *inspection)
{
	*inspection = (struct inspection){ .limit = DEFAULT_LIMIT };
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
	struct heap_item object;
	struct error *err = read_inspection(&session->request, &inspection)
				    ?: open_object(session, &graph, &object);
	uint64_t unreadable = 0;
	if (!err)
		err = write_inspection(&session->output, &graph, &object, inspection, &unreadable);
	if (unreadable)
		session_partial(session, "%" PRIu64 " values cannot be read; each says why",
				unreadable);
	return err;
}

const struct command inspect_command = {
	.name = "inspect",
	.usage = "CORE ADDRESS",
	.summary = "Print the header and the values of an object",
	.details = "ADDRESS may lie anywhere inside it. For a class's static fields, inspect its "
		   "java.lang.Class.",
	.example = "inspect core.1234 0xfd673b60 --depth 2",
	.min_arguments = 1,
	.max_arguments = 1,
	.switches = SWITCH_DEPTH | SWITCH_LIMIT | SWITCH_NARROW,
	.parts = PART_HEAP,
	.needs_core = true,
	.check = check,
	.run = run,
};
