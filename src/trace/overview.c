#include "trace/overview.h"

static bool touches_object(const struct block *block, const struct event *event)
{
	return site_at(block, event->data)->answer.kind == KIND_OBJECT;
}

static bool is_by_java_code(const struct block *block, const struct event *event)
{
	const struct answer *code =
		event->access.traits & ACCESS_HAS_PC ? &site_at(block, event->code)->answer : NULL;
	return code && !event->actor &&
	       (code->kind == KIND_COMPILED || code->kind == KIND_INTERPRETER);
}

static bool is_write_of_a_thread(const struct block *block, const struct event *event)
{
	return event->access.traits & ACCESS_WRITES && event->access.traits & ACCESS_HAS_THREAD &&
	       touches_object(block, event);
}

static bool keep_false_sharing(struct tally *tally)
{
	struct tally kept = { 0 };
	VECTOR_FOR_EACH(row, &tally->rows)
		if (row_is_false_sharing(row))
			tally_add(&kept, row);
	tally_free(tally);
	*tally = kept;
	return !tally_failed(tally);
}

struct error *overview_trace(const struct trace_job *job, struct overview *overview,
			     struct trace_counts *counts)
{
	struct profile *tables = overview->tables = calloc(OVERVIEW_TABLES, sizeof(*tables));
	overview->heat = heat_new(job->index);
	if (!tables || !overview->heat)
		return error_out_of_memory();
	tables[TOP_FIELDS] = (struct profile){ BY_FIELD, .counts = touches_object };
	tables[TOP_LINES] = (struct profile){ BY_LINE, .counts = is_by_java_code };
	tables[TOP_SHARED_LINES] = (struct profile){ BY_CACHELINE, .counts = is_write_of_a_thread };
	struct profile_pass pass = { tables, OVERVIEW_TABLES, overview->heat };
	struct error *err = profile_trace(job, pass, counts);
	if (!err && !keep_false_sharing(&tables[TOP_SHARED_LINES].tally))
		err = error_out_of_memory();
	overview->accesses = counts->accesses;
	overview->names_threads = counts->with_thread;
	overview->columns = heat_finish(overview->heat);
	return err;
}

void overview_free(struct overview *overview)
{
	for (size_t i = 0; overview->tables && i < OVERVIEW_TABLES; i++)
		profile_free(&overview->tables[i]);
	free(overview->tables);
	free(overview->heat);
	remarks_free(&overview->remarks);
}
