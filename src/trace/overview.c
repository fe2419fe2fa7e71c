#include "trace/overview.h"

#include "trace/profile_counter.h"
#include "view/trace/profile_output.h"

/* A site caches one key of its data and one of its code, and no two of these share either. */
static const unsigned table_keys[OVERVIEW_TABLES] = { BY_FIELD, BY_LINE, BY_CACHELINE };

struct gathering {
	struct profile profiles[OVERVIEW_TABLES];
	struct heat *heat;
	pthread_mutex_t heat_lock;
};

struct gatherer {
	struct gathering *gathering;
	struct counter counters[OVERVIEW_TABLES];
};

static void *begin(void *context)
{
	struct gatherer *gatherer = calloc(1, sizeof(*gatherer));
	for (size_t i = 0; gatherer && i < OVERVIEW_TABLES; i++) {
		gatherer->gathering = context;
		counter_begin(&gatherer->counters[i], &gatherer->gathering->profiles[i]);
	}
	return gatherer;
}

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

static void consume(void *state, struct block *block)
{
	struct gatherer *gatherer = state;
	count_events(&gatherer->counters[TOP_FIELDS], block, touches_object);
	count_events(&gatherer->counters[TOP_LINES], block, is_by_java_code);
	count_events(&gatherer->counters[TOP_SHARED_LINES], block, is_write_of_a_thread);
	pthread_mutex_lock(&gatherer->gathering->heat_lock);
	heat_add(gatherer->gathering->heat, block);
	pthread_mutex_unlock(&gatherer->gathering->heat_lock);
}

static bool end(void *context, void *state)
{
	(void)context;
	struct gatherer *gatherer = state;
	bool complete = true;
	for (size_t i = 0; i < OVERVIEW_TABLES; i++)
		complete &= counter_end(&gatherer->counters[i]);
	free(gatherer);
	return complete;
}

static void keep_false_sharing(struct tally *tally)
{
	size_t kept = 0;
	VECTOR_FOR_EACH(row, &tally->rows)
		if (row_is_false_sharing(row))
			tally->rows.items[kept++] = *row;
	tally->rows.count = kept;
}

struct error *overview_trace(const struct trace_job *job, struct overview *overview,
			     struct trace_counts *counts)
{
	const struct index *index = job->output->index;
	struct output records = { .format = FORMAT_JSON, .index = index, .fd = IN_MEMORY };
	struct gathering gathering = { .heat = overview->heat = heat_new(index),
				       .heat_lock = PTHREAD_MUTEX_INITIALIZER };
	for (size_t i = 0; i < OVERVIEW_TABLES; i++)
		gathering.profiles[i] = profile_for(&records, table_keys[i]);
	const struct consumer consumer = { &gathering, begin, consume, end };
	struct error *err =
		gathering.heat ? run_trace(job, &consumer, counts) : error_out_of_memory();
	keep_false_sharing(&gathering.profiles[TOP_SHARED_LINES].total);
	for (size_t i = 0; i < OVERVIEW_TABLES; i++) {
		overview->row_counts[i] = gathering.profiles[i].total.rows.count;
		err = profile_finish(&gathering.profiles[i], &records, OVERVIEW_ROWS, err);
		overview->tables[i] = records.text;
		records.text = (struct text){ 0 };
	}
	overview->accesses = counts->accesses;
	overview->names_threads = counts->with_thread;
	overview->columns = gathering.heat ? heat_finish(gathering.heat) : 0;
	return err;
}

void overview_free(struct overview *overview)
{
	for (size_t i = 0; i < OVERVIEW_TABLES; i++)
		vector_free(&overview->tables[i]);
	free(overview->heat);
	remarks_free(&overview->remarks);
}
