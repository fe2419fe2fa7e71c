#include "cli/trace_command.h"

#include <fcntl.h>

#include "cli/messages.h"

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

static struct error *add_kind(const struct index *index, const char *name,
			      struct trace_filter *filter)
{
	(void)index;
	AUTO_TEXT names = { 0 };
	for (enum answer_kind kind = 0; kind < KIND_COUNT; kind++) {
		if (!strcmp(name, answer_kind_name(kind))) {
			filter->kinds |= 1U << kind;
			return NULL;
		}
		text_name(&names, kind ? ", " : "", answer_kind_name(kind));
	}
	return error_new(ERROR_USAGE, "--kind takes %s; not '%s'", text_string(&names), name);
}

static struct error *add_class(const struct index *index, const char *name,
			       struct trace_filter *filter)
{
	AUTO(vector_free) struct class_matches classes = { 0 };
	struct error *err = find_classes(index, name, text_name, &classes);
	VECTOR_FOR_EACH(match, &classes)
		id_map_visit(&filter->classes, match->id);
	filter->by_class = true;
	return filter->classes.failed && !err ? error_out_of_memory() : err;
}

static struct error *add_method(const struct index *index, const char *name,
				struct trace_filter *filter)
{
	filter->by_method = true;
	return find_methods(index, name, text_name, &filter->methods);
}

/* A filter's option holds names with commas between. */
static struct error *
add_names(const struct index *index, const char *list, struct trace_filter *filter,
	  struct error *(*add)(const struct index *, const char *, struct trace_filter *))
{
	AUTO_FREE char *copy = list ? strdup(list) : NULL;
	struct error *err = list && !copy ? error_out_of_memory() : NULL;
	for (char *rest = copy, *name; !err && (name = strsep(&rest, ","));)
		err = add(index, name, filter);
	return err;
}

struct error *check_trace_request(const struct request *request)
{
	struct trace_job job = { 0 };
	if (is_standard_stream(request->input) && is_standard_stream(trace_path(request)))
		return error_new(ERROR_USAGE,
				 "INPUT and the trace cannot both come from standard input");
	return choose_dialect(request, &job.dialect)
		       ?: add_names(NULL, switch_value(request, SWITCH_KIND), &job.filter,
				    add_kind);
}

static struct error *prepare(struct session *session, struct trace_job *job)
{
	const struct request *request = &session->request;
	struct error *err = protect_open_input(job->fd) ?: session_open(session);
	if (err)
		return err;
	const struct index *index = session->index;
	job->index = index;
	job->epoch = session->output.epoch;
	job->epoch_is_chosen = request->epoch != LAST_EPOCH;
	job->jobs = request->target.jobs;
	job->progress = request->target.progress;
	err = choose_dialect(request, &job->dialect) ?: add_names(index, switch_value(request, SWITCH_KIND), &job->filter, add_kind) ?:
	      add_names(index, switch_value(request, SWITCH_CLASS), &job->filter, add_class) ?:
	      add_names(index, switch_value(request, SWITCH_METHOD), &job->filter, add_method);
	return session_input_error(session, err);
}

static struct error *print_remarks(struct session *session, const struct remarks *remarks)
{
	VECTOR_FOR_EACH(item, remarks) {
		if (item->severity == NOTE_PARTIAL)
			session_partial(session, "%s", item->text);
		else
			session_warn(session, "%s", item->text);
	}
	return remarks->failed ? error_out_of_memory() : NULL;
}

struct error *run_trace_with_remarks(struct session *session, trace_action *act, void *context,
				     struct remarks *remarks)
{
	const char *path = trace_path(&session->request);
	AUTO_CLOSE int fd =
		is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	struct trace_job job = { .fd = fd, .name = input_name(path) };
	if (fd < 0)
		return error_from_errno("cannot open %s", job.name);
	struct trace_counts counts = { 0 };
	struct error *err = prepare(session, &job) ?: act(session, &job, &counts, context);
	clear_progress();
	if (!err && output_flush(&session->output)) {
		find_remarks(&job, &counts, remarks);
		err = print_remarks(session, remarks);
	}
	error_free(counts.damage);
	id_map_free(&job.filter.classes);
	id_map_free(&job.filter.methods);
	return err;
}

struct error *run_trace_command(struct session *session, trace_action *act, void *context)
{
	AUTO(remarks_free) struct remarks remarks = { 0 };
	return run_trace_with_remarks(session, act, context, &remarks);
}

void trace_filter_text(struct text *text, const struct request *request)
{
	static const struct {
		const char *name;
		unsigned bit;
	} filters[] = {
		{ "--kind", SWITCH_KIND },
		{ "--class", SWITCH_CLASS },
		{ "--method", SWITCH_METHOD },
	};
	for (size_t i = 0; i < COUNT_OF(filters); i++) {
		const char *value = switch_value(request, filters[i].bit);
		if (value)
			text_format(text, "%s%s %s", text->count ? " " : "", filters[i].name,
				    value);
	}
}
