#include "cli/trace_command.h"

#include <fcntl.h>
#include <inttypes.h>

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
	job->output = &session->output;
	job->epoch_is_chosen = request->epoch != LAST_EPOCH;
	job->jobs = request->target.jobs;
	job->progress = request->target.progress;
	err = choose_dialect(request, &job->dialect) ?: add_names(index, switch_value(request, SWITCH_KIND), &job->filter, add_kind) ?:
	      add_names(index, switch_value(request, SWITCH_CLASS), &job->filter, add_class) ?:
	      add_names(index, switch_value(request, SWITCH_METHOD), &job->filter, add_method);
	return session_input_error(session, err);
}

static void comment(const struct trace_job *job, const struct trace_counts *counts,
		    struct remarks *remarks)
{
	uint64_t addresses = counts->accesses + counts->with_pc,
		 unmapped = counts->unmapped_data + counts->unmapped_pcs;
	if (counts->damage)
		remark(remarks, NOTE_PARTIAL, "%s: %s", job->name, error_message(counts->damage));
	if (counts->foreign_lines)
		remark(remarks, NOTE_WARNING,
		       "%s: %" PRIu64 " of %" PRIu64
		       " lines are torn or not part of the trace; the first is line %" PRIu64,
		       job->name, counts->foreign_lines, counts->lines, counts->first_foreign_line);
	if (!counts->accesses)
		remark(remarks, NOTE_WARNING, "%s holds no %s", job->name,
		       job->dialect.any_hex ? "0x number" : "access");
	else if (!job->dialect.any_hex &&
		 (is_mostly_unmapped(unmapped, addresses) ||
		  (counts->accesses >= ENOUGH_TO_JUDGE_BY &&
		   is_mostly_unmapped(counts->unmapped_data, counts->accesses))))
		remark(remarks, NOTE_WARNING,
		       "%s: %" PRIu64 " of its %" PRIu64
		       " addresses are outside the process's address space; "
		       "the trace is probably of another run",
		       job->name, unmapped, addresses);
	if (counts->missed_markers)
		remark(remarks, NOTE_PARTIAL,
		       "%s lacks some of the agent's markers; accesses just before the "
		       "next one may be in a later epoch than is given",
		       job->name);
	if (counts->clock_error > TOLERATED_CLOCK_ERROR)
		remark(remarks, NOTE_PARTIAL,
		       "%s: its timestamps differ from the agent's, so accesses near a pause may "
		       "be misplaced; record with `perf record -k CLOCK_MONOTONIC`",
		       job->name);
	if (counts->before_collection)
		remark(remarks, NOTE_PARTIAL,
		       "%" PRIu64
		       " accesses to the heap are unknown: a collection lies between them "
		       "and the core, which shows one instant; they need the agent's sidecar",
		       counts->before_collection);
	if (counts->maybe_before_collection)
		remark(remarks, NOTE_WARNING,
		       "%" PRIu64
		       " accesses to the heap are approximate: the VM has collected, and "
		       "the trace does not show that they came later; they need the agent's "
		       "sidecar, or --epoch 0 if you know that they did",
		       counts->maybe_before_collection);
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
		comment(&job, &counts, remarks);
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
