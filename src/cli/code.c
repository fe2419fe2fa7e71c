#include "view/code.h"
#include "cli/session.h"

static struct error *run(struct session *session)
{
	if (session->request.switches & SWITCH_DISASSEMBLE)
		session->request.target.parts = PART_NATIVE;
	struct error *err = session_open(session);
	if (err)
		return err;
	const struct request *request = &session->request;
	const char *name = request->argument_count ? request->arguments[0] : NULL;
	AUTO(id_map_free) struct id_map methods = { 0 };
	AUTO(vector_free) struct code_list codes = { 0 };
	if (name)
		err = session_input_error(session,
					  find_methods(session->index, name, text_name, &methods));
	if (err)
		return err;
	list_code(session->index, name ? &methods : NULL, IN_ORDER_OF_COMPILATION, &codes);
	if (codes.failed)
		return error_out_of_memory();
	code_write(&session->output, &codes, request->switches & SWITCH_PCS,
		   session_instructions(session));
	if (name && !codes.count)
		session_warn(session,
			     "found no compiled code of %s; it may be interpreted, or "
			     "inlined into its callers",
			     name);
	return NULL;
}

const struct command code_command = {
	.name = "code",
	.usage = "INPUT [METHOD]",
	.summary = "List every compiled version of a method, or of all",
	.details = "METHOD is CLASS.NAME, CLASS::NAME or a class alone. The package may be left "
		   "out, and a descriptor may follow.",
	.example = "code core.1234 String.hashCode --pcs",
	.max_arguments = 1,
	.switches = SWITCH_PCS | SWITCH_DISASSEMBLE,
	.parts = PART_CODE,
	.run = run,
};
