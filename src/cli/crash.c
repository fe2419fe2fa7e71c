#include "query/crash/crash.h"
#include "cli/crash_files.h"
#include "view/row.h"

#define SHOWN_PATHS 3

#define CRASH_COLUMNS(X)                                                                           \
	X(input) X(count) X(signature) X(kind) X(signal) X(jdk) X(os) X(arch) X(cause)
enum {
	CRASH_COLUMNS(COLUMN_NUMBER)
};
static const char *const crash_columns[] = { CRASH_COLUMNS(COLUMN_NAME) };

static void write_row(struct output *output, const struct crash *crash,
		      const struct crash_file *file)
{
	const struct crash_log *log = &crash->log;
	struct row row = row_begin(&output->text, FORMAT_CSV, COLUMNS(crash_columns));
	row_string(&row, COLUMN_input, file->path);
	row_number(&row, COLUMN_count, (int64_t)file->group_size);
	row_string(&row, COLUMN_signature, crash->signature);
	row_string(&row, COLUMN_kind, crash_kind_name(log->kind));
	row_string(&row, COLUMN_signal, log->kind == CRASH_SIGNAL ? log->signal : NULL);
	row_string(&row, COLUMN_jdk, log->version);
	row_string(&row, COLUMN_os, log->os);
	row_string(&row, COLUMN_arch, log->arch);
	row_string(&row, COLUMN_cause, crash->cause_count ? crash->causes->rule : NULL);
	row_end(&row);
	output_end_line(output);
}

static void write_record(struct output *output, const struct crash *crash,
			 const struct crash_file *file)
{
	if (output->format == FORMAT_CSV) {
		write_row(output, crash, file);
		return;
	}
	AUTO_DOCUMENT document = { 0 };
	struct node root = document_begin(&document);
	node_string(root, "input", file->path);
	node_number(root, "count", file->group_size);
	crash_document(root, crash);
	document_write(&document, FORMAT_JSON, &output->text);
	output_flush(output);
}

static void write_group(struct output *output, const struct crash *crash,
			const struct crash_file *files)
{
	struct text *text = &output->text;
	text_format(text, "%6zu", files->group_size);
	text_name(text, "  ", crash->signature);
	text_format(text, "\n        %s\n",
		    crash->cause_count ? crash->causes->title : "No rule fits");
	for (size_t i = 0; i < MIN(files->group_size, SHOWN_PATHS); i++) {
		text_name(text, "        ", files[i].path);
		text_char(text, '\n');
	}
	if (files->group_size > SHOWN_PATHS)
		text_format(text, "        and %zu more\n", files->group_size - SHOWN_PATHS);
}

/* In text, the first file of a group stands for all. */
static struct error *write_file(struct session *session, const struct crash_file *file)
{
	AUTO_TARGET target = NULL;
	AUTO_CRASH crash = { 0 };
	struct error *err = target_open(file->path, &session->request.target, &target);
	if (err)
		return err;
	const struct index *index = target_index(target);
	err = crash_open(&crash, index) ?: index_check(index);
	if (!err && session->output.format == FORMAT_TEXT)
		write_group(&session->output, &crash, file);
	else if (!err)
		write_record(&session->output, &crash, file);
	return error_wrap(err, "%s", file->path);
}

static struct error *run_on_many(struct session *session)
{
	AUTO(crash_files_free) struct crash_files files = { 0 };
	struct error *err = session_open_output(session) ?: group_crash_files(session, &files);
	if (err)
		return err;
	bool by_group = session->output.format == FORMAT_TEXT;
	output_heading(&session->output, COLUMNS(crash_columns), NULL);
	for (size_t i = 0; i < files.count; i += by_group ? files.items[i].group_size : 1) {
		err = write_file(session, &files.items[i]);
		if (err)
			session_partial(session, "%s", error_message(err));
		error_free(err);
	}
	return NULL;
}

static bool has_many_inputs(const struct request *request)
{
	return request->argument_count || is_folder_of_logs(request->input);
}

static struct error *run(struct session *session)
{
	if (has_many_inputs(&session->request))
		return run_on_many(session);
	AUTO_CRASH crash = { 0 };
	struct error *err = session_open(session);
	if (err)
		return err;
	err = has_crash(session->index)
		      ? crash_open(&crash, session->index)
		      : error_new(ERROR_LACKING,
				  "it shows no crash; `threads` tells what the process was doing");
	if (err)
		return session_input_error(session, err);
	if (crash.has_log && !crash.log.is_complete)
		session_warn(session, "the log stops before its end");
	if (session->output.format == FORMAT_TEXT) {
		crash_text(&session->output.text, &crash);
		return NULL;
	}
	output_heading(&session->output, COLUMNS(crash_columns), NULL);
	write_record(&session->output, &crash,
		     &(struct crash_file){ (char *)session->request.input, .group_size = 1 });
	return NULL;
}

static struct error *check(const struct request *request)
{
	bool reads_stdin = is_standard_stream(request->input);
	for (size_t i = 0; i < request->argument_count; i++)
		reads_stdin |= is_standard_stream(request->arguments[i]);
	if (has_many_inputs(request) && (request->target.hs_err || reads_stdin))
		return error_new(ERROR_USAGE, "--hs-err and standard input go with one INPUT only");
	return NULL;
}

const struct command crash_command = {
	.name = "crash",
	.usage = "INPUT...",
	.summary = "Say what crashed, where, and the likely cause",
	.details = "INPUT is an hs_err log or a core; a core's log is found if it lies beside it. "
		   "Several "
		   "logs, or a folder of them, are grouped by what crashed.\n\n"
		   "Example:\n"
		   "  jcoreaddr crash core.1234 --hs-err hs_err_pid1234.log",
	.max_arguments = SIZE_MAX,
	.parts = PART_CODE | PART_NATIVE | PART_STACKS | PART_CRASH,
	.uses_heap_if_known = true,
	.check = check,
	.run = run,
};
