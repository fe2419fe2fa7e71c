#include "cli/trace_command.h"

#include <fcntl.h>

#include "cli/messages.h"
#include "stream/package.h"

static const char *trace_path(const struct request *request)
{
	return switch_value(request, SWITCH_TRACE)
		       ?: request->argument_count ? request->arguments[0]
						  : "-";
}

static struct error *choose_dialect(const struct request *request, struct dialect *dialect)
{
	const char *format = switch_value(request, SWITCH_TRACE_FORMAT),
		   *columns = switch_value(request, SWITCH_COLUMNS);
	dialect->any_hex = request->switches & SWITCH_ANY_HEX;
	if (!!format + !!columns + dialect->any_hex > 1)
		return error_new(ERROR_USAGE,
				 "give only one of --trace-format, --columns and --any-hex");
	if (columns)
		return dialect_set_columns(dialect, columns);
	return format ? dialect_set_format(dialect, format) : NULL;
}

static struct error *add_kind(struct trace_job *job, const char *name)
{
	AUTO_TEXT names = { 0 };
	for (enum answer_kind kind = 0; kind < KIND_COUNT; kind++) {
		if (!strcmp(name, answer_kind_name(kind))) {
			job->filter.kinds |= 1U << kind;
			return NULL;
		}
		text_name(&names, kind ? ", " : "", answer_kind_name(kind));
	}
	return error_new(ERROR_USAGE, "--kind takes %s; not '%s'", text_string(&names), name);
}

static struct error *add_class(struct trace_job *job, const char *name)
{
	AUTO(vector_free) struct class_matches classes = { 0 };
	struct error *err = find_classes(job->index, name, text_name, &classes);
	VECTOR_FOR_EACH(match, &classes)
		id_map_visit(&job->filter.classes, match->id);
	job->filter.by_class = true;
	return job->filter.classes.failed && !err ? error_out_of_memory() : err;
}

static struct error *add_method(struct trace_job *job, const char *name)
{
	job->filter.by_method = true;
	return find_methods(job->index, name, text_name, &job->filter.methods);
}

static const struct {
	const char *name;
	enum command_switch bit;
	struct error *(*add)(struct trace_job *job, const char *name);
	bool needs_index;
} filters[] = {
	{ "--kind", SWITCH_KIND, add_kind, false },
	{ "--class", SWITCH_CLASS, add_class, true },
	{ "--method", SWITCH_METHOD, add_method, true },
};

/* A filter's option holds names with commas between. A job without an index skips some filters. */
static struct error *read_options(const struct request *request, struct trace_job *job)
{
	struct error *err = choose_dialect(request, &job->dialect);
	for (size_t i = 0; i < COUNT_OF(filters) && !err; i++) {
		const char *list = switch_value(request, filters[i].bit);
		if (!list || (filters[i].needs_index && !job->index))
			continue;
		AUTO_FREE char *copy = strdup(list);
		if (!copy)
			return error_out_of_memory();
		for (char *rest = copy, *name; !err && (name = strsep(&rest, ","));)
			err = filters[i].add(job, name);
	}
	return err;
}

/* A pipe cannot be read twice, and may be a tracer's that has yet to write. */
static struct error *refuse_packed_trace(const struct trace_job *job, const char *path)
{
	struct stat status;
	if (fstat(job->fd, &status) || !S_ISREG(status.st_mode))
		return NULL;
	return error_wrap(refuse_package_file(job->fd, is_standard_stream(path) ? NULL : path),
			  "%s", job->name);
}

struct error *check_trace_request(const struct request *request)
{
	struct trace_job job = { 0 };
	if (is_standard_stream(request->input) && is_standard_stream(trace_path(request)))
		return error_new(ERROR_USAGE,
				 "INPUT and the trace cannot both come from standard input");
	return read_options(request, &job);
}

struct error *open_trace(struct session *session, struct open_trace *trace)
{
	const struct request *request = &session->request;
	const char *path = trace_path(request);
	int fd = is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	*trace = (struct open_trace){ .job = { .fd = fd, .name = input_name(path) } };
	struct trace_job *job = &trace->job;
	if (fd < 0)
		return error_from_errno("cannot open %s", job->name);
	struct error *err = protect_open_input(job->fd) ?: refuse_packed_trace(job, path) ?: session_open(session);
	if (err)
		return err;
	job->index = session->index;
	job->epoch = session->output.epoch;
	job->epoch_is_chosen = request->epoch != LAST_EPOCH;
	job->jobs = request->target.jobs;
	job->progress = request->target.progress;
	return session_input_error(session, read_options(request, job));
}

struct error *close_trace(struct session *session, struct open_trace *trace, struct error *err,
			  struct remarks *kept)
{
	AUTO(remarks_free) struct remarks unkept = { 0 };
	struct remarks *remarks = kept ?: &unkept;
	clear_progress();
	if (!err && output_flush(&session->output))
		find_remarks(&trace->job, &trace->counts, remarks);
	VECTOR_FOR_EACH(remark, remarks)
		session_note(session, remark->severity, remark->text);
	error_free(trace->counts.damage);
	id_map_free(&trace->job.filter.classes);
	id_map_free(&trace->job.filter.methods);
	close_variable(&trace->job.fd);
	return !err && remarks->failed ? error_out_of_memory() : err;
}

void trace_filter_text(struct text *text, const struct request *request)
{
	for (size_t i = 0; i < COUNT_OF(filters); i++) {
		const char *value = switch_value(request, filters[i].bit);
		if (value)
			text_format(text, "%s%s %s", text->count ? " " : "", filters[i].name,
				    value);
	}
}
