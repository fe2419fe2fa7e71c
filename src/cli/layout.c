#include "view/layout.h"
#include "cli/session.h"

static struct error *run(struct session *session)
{
	AUTO(vector_free) struct class_matches classes = { 0 };
	struct error *err = session_open_classes(session, &classes);
	for (size_t i = 0; i < classes.count && !err; i++) {
		AUTO_LAYOUT layout = { 0 };
		err = layout_read(session->index, classes.items[i].id, &layout);
		if (!err)
			layout_write(&session->output, &layout, i == 0);
	}
	return err;
}

const struct command layout_command = {
	.name = "layout",
	.usage = "INPUT CLASS",
	.summary = "Show a class's header, fields, offsets and padding",
	.details = "Fields are listed by offset, inherited ones too; `order` is the place in the "
		   "class file. The package may be left out.",
	.example = "layout core.1234 java.lang.String",
	.min_arguments = 1,
	.max_arguments = 1,
	.parts = PART_HEAP,
	.needs_no_objects = true,
	.run = run,
};
