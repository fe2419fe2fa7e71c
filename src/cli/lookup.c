#include <ctype.h>

#include "cli/lines.h"
#include "cli/session.h"
#include "view/label.h"
#include "view/lookup.h"

#define MAX_QUOTED 40

/* Stores the values, unless `values` is NULL. */
static struct error *parse_arguments(const struct request *request, uint64_t *values)
{
	struct error *err = NULL;
	for (size_t i = 0; i < request->argument_count && !err; i++) {
		const char *word = request->arguments[i];
		uint64_t unused;
		err = parse_address(request, word, strlen(word), MAX_QUOTED,
				    values ? &values[i] : &unused);
	}
	return err;
}

static void answer(struct session *session, uint64_t value)
{
	struct answer candidates[2];
	struct label label;
	look_up_value(session->index, value, session->request.switches & SWITCH_NARROW,
		      session->output.epoch, candidates, &label);
	lookup_write(&session->output, &label, session_instructions(session));
}

static struct error *answer_line(struct scan line, void *context)
{
	struct session *session = context;
	for (const char *next = line.next; next < line.end && *next != '#';) {
		const char *word = next;
		while (next < line.end && !isspace((uint8_t)*next))
			next++;
		if (next == word) {
			next++;
			continue;
		}
		uint64_t value;
		struct error *err =
			parse_address(&session->request, word, next - word, MAX_QUOTED, &value);
		if (err)
			return err;
		answer(session, value);
	}
	return NULL;
}

static bool reads_stdin(const struct request *request)
{
	return !request->argument_count ||
	       (request->argument_count == 1 && is_standard_stream(request->arguments[0]));
}

static struct error *check(const struct request *request)
{
	if (!reads_stdin(request))
		return parse_arguments(request, NULL);
	if (is_standard_stream(request->input))
		return error_new(ERROR_USAGE,
				 "INPUT and the addresses cannot both come from standard input");
	return NULL;
}

static struct error *begin(struct session *session)
{
	struct error *err = session_open(session);
	if (err)
		return err;
	const struct vm_record *vm = index_vm(session->index);
	if (session->request.switches & SWITCH_NARROW && !(vm->traits & VM_COMPRESSED_OOPS)) {
		const char *reason = vm->feature && !(vm->traits & VM_FROM_LOG)
					     ? "this JVM does not compress oops; leave out --narrow"
					     : "--narrow needs the VM's settings, which are lost";
		return session_input_error(session, error_new(ERROR_LACKING, "%s", reason));
	}
	output_heading(&session->output, label_columns(), NULL);
	return NULL;
}

static struct error *answer_arguments(struct session *session)
{
	struct request *request = &session->request;
	AUTO_FREE uint64_t *values = calloc(request->argument_count, sizeof(*values));
	if (!values)
		return error_out_of_memory();
	if (!(request->switches & (SWITCH_NARROW | SWITCH_DISASSEMBLE))) {
		request->target.addresses = values;
		request->target.address_count = request->argument_count;
	}
	struct error *err = parse_arguments(request, values) ?: begin(session);
	for (size_t i = 0; i < request->argument_count && !err; i++)
		answer(session, values[i]);
	return err;
}

static struct error *run(struct session *session)
{
	if (!reads_stdin(&session->request))
		return answer_arguments(session);
	struct error *err = protect_open_input(STDIN_FILENO) ?: begin(session);
	return err
		       ?: read_lines(STDIN_FILENO, input_name("-"), &session->output, answer_line,
				     session);
}

const struct command lookup_command = {
	.name = "lookup",
	.usage = "INPUT [ADDRESS...]",
	.summary = "Say what lies at each address",
	.details = "Addresses are hexadecimal, with or without 0x. Given none, it reads them from "
		   "stdin and answers line by line. ~ marks an approximate answer and ? an unknown "
		   "one.",
	.example = "lookup core.1234.report 0xfd673b60 0x7f66b3d52453",
	.max_arguments = SIZE_MAX,
	.switches = SWITCH_NARROW | SWITCH_DISASSEMBLE,
	.parts = PART_ADDRESSES,
	.check = check,
	.run = run,
};
