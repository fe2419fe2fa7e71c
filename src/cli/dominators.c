#include "view/heap/dominators.h"

#include <inttypes.h>

#include "cli/heap_command.h"

#define DEFAULT_TEXT_LIMIT 20

static struct error *read_limit(const struct request *request, uint64_t *limit)
{
	*limit = request->format == FORMAT_TEXT ? DEFAULT_TEXT_LIMIT : UINT32_MAX;
	return switch_number(request, SWITCH_LIMIT, UINT32_MAX, limit);
}

static struct error *check(const struct request *request)
{
	uint64_t limit;
	return read_limit(request, &limit)
		       ?: (request->argument_count ? check_object_argument(request) : NULL);
}

static struct error *run(struct session *session)
{
	const struct request *request = &session->request;
	AUTO_GRAPH graph = { 0 };
	AUTO_DOMINATORS tree = { 0 };
	struct heap_item object = { 0 };
	uint64_t limit;
	struct error *err =
		read_limit(request, &limit)
			?: (request->argument_count ? open_object(session, &graph, &object)
						    : open_heap(session, &graph));
	if (!err)
		err = session_input_error(session,
					  dominators_build(&tree, &graph, request->target.jobs));
	if (err)
		return err;
	report_live_doubts(session, &tree.doubts);
	dominators_write_heading(&session->output);
	uint32_t node =
		request->argument_count ? dominators_node_at(&tree, object.range.start) : ROOT_NODE;
	if (node == NO_ID) {
		session_warn(session,
			     "no root keeps the object at 0x%" PRIx64
			     " alive, so it retains nothing",
			     object.range.start);
		return NULL;
	}
	struct node_list list = { 0 };
	err = dominators_largest(&tree, node, limit, &list);
	if (!err)
		dominators_write(&session->output, &tree, node, &list,
				 session->partial
					 ? "some objects, references or roots cannot be read"
					 : NULL);
	vector_free(&list.nodes);
	return err;
}

const struct command dominators_command = {
	.name = "dominators",
	.usage = "CORE [ADDRESS]",
	.summary = "List the objects that retain the most memory",
	.details = "An object retains what only it keeps alive. Without ADDRESS, this lists the "
		   "objects that no other retains. With it, that object and then those that it "
		   "retains directly. Text shows the largest 20.",
	.example = "dominators core.1234 0xfd673b60 --limit 5",
	.max_arguments = 1,
	.switches = SWITCH_LIMIT | SWITCH_NARROW,
	.parts = PARTS_FOR_ROOTS,
	.needs_core = true,
	.check = check,
	.run = run,
};
