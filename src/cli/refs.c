#include "view/heap/refs.h"

#include <inttypes.h>

#include "cli/heap_command.h"
#include "view/heap/path_tree.h"

#define DEFAULT_BRANCHES 5

static struct error *check(const struct request *request)
{
	uint64_t limit;
	if (request->switches & SWITCH_LIMIT && !(request->switches & SWITCH_PATH))
		return error_new(ERROR_USAGE, "--limit applies to refs only with CLASS --path");
	return switch_number(request, SWITCH_LIMIT, UINT32_MAX, &limit)
		       ?: check_object_argument(request);
}

static struct error *write_merged_paths(struct session *session, const struct graph *graph,
					const struct class_matches *classes)
{
	AUTO(vector_free) struct path_tree tree = { 0 };
	uint64_t limit = DEFAULT_BRANCHES;
	struct error *err = switch_number(&session->request, SWITCH_LIMIT, UINT32_MAX, &limit)
				    ?: path_tree_build(&tree, graph, classes);
	if (err)
		return err;
	path_tree_write(&session->output, &tree, limit);
	report_lost_references(session, tree.lost, "a chain through one of them is missed");
	if (tree.unreached)
		session_warn(session, "no root leads to %" PRIu64 " of the %" PRIu64 " instances%s",
			     tree.unreached, tree.unreached + tree.reached,
			     session->partial ? "" : ", so those are garbage");
	else if (!tree.reached)
		session_warn(session, "the class has no instances");
	return NULL;
}

static struct error *run(struct session *session)
{
	AUTO_GRAPH graph = { 0 };
	AUTO(vector_free) struct class_matches classes = { 0 };
	struct heap_item object;
	bool wants_path = session->request.switches & SWITCH_PATH;
	struct error *err =
		open_object_or_classes(session, &graph, &object, wants_path ? &classes : NULL);
	if (err)
		return err;
	if (classes.count)
		return write_merged_paths(session, &graph, &classes);
	AUTO(vector_free) struct root_path path = { 0 };
	bool found;
	if (wants_path) {
		err = root_path_find(&path, &graph, &object);
		write_root_path(&session->output, &graph, &path);
		found = path.root;
	} else {
		found = write_referrers(&session->output, &graph, &object);
	}
	report_lost_references(session, path.lost, "a chain through one of them is missed");
	if (!err && !found)
		session_warn(session, "%s%s",
			     wants_path ? "no root leads to it" : "no root or field refers to it",
			     session->partial || shape_kind(object.shape) == ITEM_MIRROR
				     ? ""
				     : ", so it is garbage");
	return err;
}

const struct command refs_command = {
	.name = "refs",
	.usage = "CORE ADDRESS|CLASS",
	.summary = "List who refers to an object, or why it is alive",
	.details = "Referrers may be garbage themselves. --path gives a shortest chain from a "
		   "root. With a CLASS, it merges the chains to all instances into one tree, and "
		   "text shows the 5 largest branches at each fork.",
	.example = "refs core.1234 0xfd673b60 --path",
	.min_arguments = 1,
	.max_arguments = 1,
	.switches = SWITCH_PATH | SWITCH_NARROW | SWITCH_LIMIT,
	.parts = PARTS_FOR_ROOTS,
	.needs_core = true,
	.check = check,
	.run = run,
};
