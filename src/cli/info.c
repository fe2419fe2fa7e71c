#include "view/info.h"
#include "cli/session.h"

static struct error *run(struct session *session)
{
	return session_write_histogram(session, info_write);
}

const struct command info_command = {
	.name = "info",
	.usage = "INPUT",
	.summary = "Summarize the JDK, collector, pointer modes, memory and flags",
	.details = "`jcoreaddr INPUT` does the same.",
	.example = "info core.1234 --format json",
	.parts = PART_HEAP | PART_POOLS,
	.run = run,
};
