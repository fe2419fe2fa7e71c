#include "trace/overview.h"

#include "trace/engine.h"

struct gathering {
	struct overview *overview;
	pthread_mutex_t heat_lock;
};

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

static const struct {
	unsigned keys;
	bool (*passes)(const struct block *, const struct event *);
} tables[OVERVIEW_TABLES] = {
	[TOP_FIELDS] = { BY_FIELD, touches_object },
	[TOP_LINES] = { BY_LINE, is_by_java_code },
	[TOP_SHARED_LINES] = { BY_CACHELINE, is_write_of_a_thread },
};

/* A thread's state is a tally for each table. */
static void consume(void *context, void *state, const struct block *block)
{
	struct gathering *gathering = context;
	struct tally *tallies = state;
	for (size_t i = 0; i < OVERVIEW_TABLES; i++)
		profile_count(gathering->overview->tables[i], &tallies[i], block, tables[i].passes);
	pthread_mutex_lock(&gathering->heat_lock);
	heat_add(gathering->overview->heat, block);
	pthread_mutex_unlock(&gathering->heat_lock);
}

static bool end(void *context, void *state)
{
	struct gathering *gathering = context;
	struct tally *tallies = state;
	for (size_t i = 0; i < OVERVIEW_TABLES; i++)
		tally_merge(&gathering->overview->tables[i]->tally, &tallies[i]);
	return true;
}

static void keep_false_sharing(struct tally *tally)
{
	struct tally kept = { .rows.failed = tally->rows.failed || tally->by_hash.failed };
	VECTOR_FOR_EACH(row, &tally->rows)
		if (row_is_false_sharing(row))
			tally_add(&kept, row);
	tally_free(tally);
	*tally = kept;
}

struct error *overview_trace(const struct trace_job *job, struct overview *overview,
			     struct trace_counts *counts)
{
	overview->heat = heat_new(job->index);
	for (size_t i = 0; i < OVERVIEW_TABLES; i++) {
		overview->tables[i] = profile_new(job->index, tables[i].keys);
		if (!overview->tables[i] || !overview->heat)
			return error_out_of_memory();
	}
	struct gathering gathering = { overview, PTHREAD_MUTEX_INITIALIZER };
	const struct consumer consumer = { &gathering, OVERVIEW_TABLES * sizeof(struct tally),
					   .consume = consume, .end = end };
	struct error *err = run_trace(job, &consumer, counts);
	keep_false_sharing(&overview->tables[TOP_SHARED_LINES]->tally);
	for (size_t i = 0; i < OVERVIEW_TABLES && !err; i++)
		err = profile_failed(overview->tables[i]) ? error_out_of_memory() : NULL;
	overview->accesses = counts->accesses;
	overview->names_threads = counts->with_thread;
	overview->columns = heat_finish(overview->heat);
	return err;
}

void overview_free(struct overview *overview)
{
	for (size_t i = 0; i < OVERVIEW_TABLES; i++)
		profile_free(overview->tables[i]);
	free(overview->heat);
	remarks_free(&overview->remarks);
}
