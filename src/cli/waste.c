#include <inttypes.h>

#include "cli/heap_command.h"
#include "view/heap/waste.h"

#define ROWS_OF_TEXT 20

static struct error *read_limit(const struct request *request, uint64_t *limit)
{
	*limit = request->format == FORMAT_TEXT ? ROWS_OF_TEXT : UINT64_MAX;
	return switch_number(request, SWITCH_LIMIT, INT32_MAX, limit);
}

static struct error *check(const struct request *request)
{
	uint64_t limit;
	return read_limit(request, &limit);
}

static struct error *run(struct session *session)
{
	AUTO_GRAPH graph = { 0 };
	AUTO(waste_free) struct waste waste = { 0 };
	uint64_t limit;
	struct error *err = read_limit(&session->request, &limit) ?: open_heap(session, &graph);
	if (!err)
		err = waste_find(&graph, &waste);
	if (err)
		return err;
	report_lost_references(session, waste.lost_references,
			       "what only they kept alive is not counted");
	if (waste.unreadable)
		session_partial(session,
				"%" PRIu64 " strings and arrays cannot be read, so no duplicate "
				"among them is counted",
				waste.unreadable);
	write_waste(&session->output, &waste, limit);
	return NULL;
}

const struct command waste_command = {
	.name = "waste",
	.usage = "CORE",
	.summary = "Find duplicates, idle collections, boxes and padding",
	.details = "Counts the bytes of live objects that hold no information, by the field that "
		   "holds those objects. No byte counts twice. Text has the 20 largest rows, and "
		   "JSON and CSV all of them, unless --limit says otherwise.",
	.example = "waste core.1234 --limit 10",
	.switches = SWITCH_LIMIT,
	.parts = PARTS_FOR_ROOTS,
	.needs_core = true,
	.check = check,
	.run = run,
};
