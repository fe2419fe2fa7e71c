#include "view/objects.h"
#include "cli/session.h"

static struct error *run(struct session *session)
{
	AUTO(vector_free) struct class_matches classes = { 0 };
	struct error *err = session_open_classes(session, &classes);
	if (err)
		return err;
	objects_write_heading(&session->output);
	return visit_instances(session->index, session->output.epoch, &classes, object_write,
			       &session->output);
}

const struct command objects_command = {
	.name = "objects",
	.usage = "INPUT CLASS",
	.summary = "List the address, size and space of each instance",
	.details = "Instances of subclasses are not listed. The package may be left out.",
	.example = "objects core.1234 'java.util.HashMap$Node'",
	.min_arguments = 1,
	.max_arguments = 1,
	.parts = PART_HEAP,
	.run = run,
};
