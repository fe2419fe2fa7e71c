#include "view/heap/refs.h"
#include "cli/heap_command.h"

static struct error *run(struct session *session)
{
	AUTO_GRAPH graph = { 0 };
	struct heap_item object;
	struct error *err = open_object(session, &graph, &object);
	if (err)
		return err;
	bool wants_path = session->request.switches & SWITCH_PATH;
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
	.usage = "CORE ADDRESS",
	.summary = "List who refers to an object, or why it is alive",
	.details = "Referrers may be garbage themselves. --path gives a shortest chain from a "
		   "root.",
	.example = "refs core.1234 0xfd673b60 --path",
	.min_arguments = 1,
	.max_arguments = 1,
	.switches = SWITCH_PATH | SWITCH_NARROW,
	.parts = PARTS_FOR_ROOTS,
	.needs_core = true,
	.check = check_object_argument,
	.run = run,
};
