#include "heap/verify.h"
#include "cli/session.h"
#include "view/heap/verification.h"

static struct error *run(struct session *session)
{
	AUTO(verification_free) struct verification result = { 0 };
	struct error *err =
		session_open(session)
			?: verify(session->target, session->request.target.jobs, &result);
	if (err)
		return err;
	write_verification(&session->output, session->target, &result);
	session->partial |= result.findings.count || result.missing_bytes;
	if (!result.objects)
		session_partial(session, "no object could be checked");
	return NULL;
}

const struct command verify_command = {
	.name = "verify",
	.usage = "CORE",
	.summary = "Find corrupt objects, references and code blobs",
	.details = "Names the first damaged objects with their neighbours. Native code that wrote "
		   "past the end of an array shows as damage right after that array. Exits with 3 "
		   "if anything is damaged or missing, or no object could be checked.",
	.example = "verify core.1234",
	.parts = PART_HEAP | PART_CODE,
	.needs_core = true,
	.run = run,
};
