#include "trace/engine.h"

#include <inttypes.h>

#include "base/parallel.h"
#include "base/turnstile.h"
#include "trace/events.h"
#include "trace/provenance.h"
#include "trace/survey.h"

struct engine {
	const struct trace_job *job;
	const struct consumer *consumer;
	atomic_bool stopped;
	atomic_bool out_of_memory;
	atomic_uint_fast64_t tickets;
	struct history history; /* unused while its index is NULL */

	/* Each turnstile guards the members after it. */
	struct turnstile reading;
	struct block_reader reader;

	struct turnstile placing;
	uint64_t lines;
	uint64_t last_pc;
	struct trace_clock clock;
	struct provenance provenance;

	struct turnstile following;
	struct bytecode_follower follower;

	struct turnstile delivering;
	struct trace_counts *counts;
	struct error *refusal;

	pthread_mutex_t ending;
};

struct worker {
	struct engine *engine;
	char *buffer;
	struct block block;
	interpreted_events interpreted;
	void *state;
};

static void place(struct engine *engine, struct block *block, const struct block_summary *summary)
{
	block->first_line = engine->lines + 1;
	engine->lines += summary->counts.lines;
	for (size_t i = 0; engine->last_pc && i < summary->events_before_pc; i++)
		inherit_pc(&block->events.items[i].access, engine->last_pc);
	if (summary->sets_pc)
		engine->last_pc = summary->last_pc;
}

static void add_counts(struct trace_counts *total, const struct trace_counts *block)
{
	if (block->foreign_lines && !total->foreign_lines)
		total->first_foreign_line = total->lines + block->first_foreign_line;
	total->lines += block->lines;
	total->foreign_lines += block->foreign_lines;
	total->accesses += block->accesses;
	total->unmapped_data += block->unmapped_data;
	total->with_pc += block->with_pc;
	total->unmapped_pcs += block->unmapped_pcs;
	total->with_thread += block->with_thread;
	total->ends_at_other_table |= block->ends_at_other_table;
	total->missed_markers |= block->missed_markers;
	total->clock_error = MAX(total->clock_error, block->clock_error);
	total->before_collection += block->before_collection;
	total->maybe_before_collection += block->maybe_before_collection;
}

/* Takes over the refusal, which may be NULL. */
static void deliver_block(struct worker *worker, const struct trace_counts *counts,
			  struct error *refusal)
{
	struct engine *engine = worker->engine;
	const struct consumer *consumer = engine->consumer;
	struct block *block = &worker->block;
	if (engine->refusal)
		error_free(refusal);
	else
		engine->refusal = refusal;
	if (engine->refusal)
		engine->stopped = true;
	if (engine->refusal || engine->counts->ends_at_other_table)
		return;
	add_counts(engine->counts, counts);
	if (block->events.failed || worker->interpreted.failed || site_table_failed(block->sites))
		engine->out_of_memory = true;
	if (engine->out_of_memory || !consumer->deliver(consumer->context, worker->state, block) ||
	    index_is_damaged(engine->job->index) || counts->ends_at_other_table)
		engine->stopped = true;
}

/* False after the last block. Later tickets get no text either, so none waits for this one. */
static bool process_block(struct worker *worker)
{
	struct engine *engine = worker->engine;
	struct block *block = &worker->block;
	struct block_summary summary = { 0 };
	uint64_t ticket = engine->tickets++;

	await_turn(&engine->reading, ticket);
	block->size = engine->stopped ? 0 : read_block(&engine->reader, worker->buffer, "trace");
	struct dialect dialect = engine->reader.dialect;
	end_turn(&engine->reading);
	if (!block->size)
		return false;
	block->epoch = engine->job->epoch;
	parse_events(block, &dialect, &summary);

	await_turn(&engine->placing, ticket);
	place(engine, block, &summary);
	place_events(&engine->clock, block, &summary.counts);
	provenance_add(&engine->provenance, block, &dialect);
	struct error *refusal =
		provenance_refusal(&engine->provenance, false) ?: clock_refusal(&summary.counts);
	end_turn(&engine->placing);
	site_table_trim(block->sites);
	resolve_events(block, &worker->interpreted, &summary.counts);

	await_turn(&engine->following, ticket);
	follow_bytecodes(&engine->follower, block, &worker->interpreted);
	end_turn(&engine->following);
	finish_events(block, &worker->interpreted, &engine->job->filter);
	engine->consumer->consume(engine->consumer->context, worker->state, block);

	await_turn(&engine->delivering, ticket);
	deliver_block(worker, &summary.counts, refusal);
	end_turn(&engine->delivering);
	return true;
}

static void work(void *context)
{
	struct engine *engine = context;
	const struct consumer *consumer = engine->consumer;
	struct worker worker = { .engine = engine,
				 .buffer = calloc(1, BLOCK_CAPACITY + TEXT_PADDING) };
	worker.block.text = worker.buffer;
	worker.block.sites =
		site_table_new(engine->job->index, engine->history.index ? &engine->history : NULL);
	worker.state = worker.buffer && worker.block.sites ? calloc(1, consumer->state_size) : NULL;
	while (worker.state && process_block(&worker))
		;

	pthread_mutex_lock(&engine->ending);
	if (!worker.state || !consumer->end(consumer->context, worker.state))
		engine->out_of_memory = true;
	pthread_mutex_unlock(&engine->ending);
	site_table_free(worker.block.sites);
	vector_free(&worker.block.events);
	vector_free(&worker.interpreted);
	free(worker.state);
	free(worker.buffer);
}

static struct error *outcome(const struct engine *engine)
{
	const struct block_reader *reader = &engine->reader;
	const struct trace_counts *counts = engine->counts;
	if (engine->out_of_memory || reader->unfinished_line.failed ||
	    engine->follower.threads.failed || engine->follower.thread_ids.failed)
		return error_out_of_memory();
	if (engine->refusal)
		return error_new(error_code(engine->refusal), "%s", error_message(engine->refusal));
	if (reader->refusal)
		return error_new(ERROR_WRONG_INPUT, "%s", reader->refusal);
	if (counts->ends_at_other_table)
		return error_new(ERROR_WRONG_INPUT,
				 "line %" PRIu64
				 " starts a table with other columns; split the file there",
				 counts->lines);
	if (reader->line_too_long)
		return error_new(ERROR_LIMIT, "line %" PRIu64 " is longer than 1 MiB",
				 counts->lines + 1);
	if (!counts->accesses && counts->damage)
		return error_new(error_code(counts->damage), "%s", error_message(counts->damage));
	if (!counts->accesses && counts->foreign_lines && !engine->stopped)
		return error_new(
			ERROR_WRONG_INPUT,
			"none of its %" PRIu64 " lines is an access in %s; see --trace-format, "
			"--columns and --any-hex, or give perf script `-G -F +addr`",
			counts->lines,
			engine->job->dialect.syntax ? "the given format" : "a known format");
	return provenance_refusal(&engine->provenance, !engine->stopped);
}

static struct error *set_clock(struct engine *engine)
{
	struct survey survey = { &engine->reader, .clock = &engine->clock };
	struct error *err = survey_trace(&survey);
	uint32_t last = epoch_number(engine->job->index, LAST_EPOCH);
	if (err || engine->clock.source != CLOCK_FIXED || !last || !survey.has_accesses)
		return err;
	return error_new(ERROR_USAGE, "%s; choose one of the epochs 0 to %" PRIu32 " with --epoch",
			 survey.has_times
				 ? "its timestamps do not fit the run, which the agent timed by "
				   "CLOCK_MONOTONIC, and it has none of the agent's markers"
				 : "it has neither the agent's markers nor timestamps of "
				   "CLOCK_MONOTONIC",
			 last);
}

static struct error *find_history(struct engine *engine)
{
	struct survey survey = { &engine->reader, .history = &engine->history };
	if (!history_begin(&engine->history, engine->job->index))
		return error_out_of_memory();
	/* Free text has no order in time. */
	bool may_tell = history_needs_trace(&engine->history) && !engine->job->dialect.any_hex;
	struct error *err = may_tell ? survey_trace(&survey) : NULL;
	history_finish(&engine->history);
	return err;
}

static struct error *prepare(struct engine *engine)
{
	const struct trace_job *job = engine->job;
	const struct index *index = job->index;
	if (!provenance_begin(&engine->provenance, index))
		return error_out_of_memory();
	if (job->epoch_is_chosen)
		return NULL;
	if (index_run(index))
		return set_clock(engine);
	/* A crash log names no objects, so there are no answers to date. */
	return index_vm(index)->traits & VM_FROM_LOG ? NULL : find_history(engine);
}

struct error *run_trace(const struct trace_job *job, const struct consumer *consumer,
			struct trace_counts *counts)
{
	struct engine engine = {
		.job = job,
		.consumer = consumer,
		.reading = TURNSTILE,
		.clock = clock_at(job->index, job->epoch),
		.placing = TURNSTILE,
		.following = TURNSTILE,
		.delivering = TURNSTILE,
		.counts = counts,
		.ending = PTHREAD_MUTEX_INITIALIZER,
	};
	struct error *err = reader_open(&engine.reader, job) ?: prepare(&engine);
	if (!err) {
		if (consumer->start)
			consumer->start(consumer->context);
		parallel_run(job->jobs, work, &engine);
		counts->damage = stream_take_failure(engine.reader.stream);
		err = outcome(&engine);
	}
	reader_close(&engine.reader);
	error_free(engine.refusal);
	history_free(&engine.history);
	provenance_free(&engine.provenance);
	vector_free(&engine.follower.threads);
	id_map_free(&engine.follower.thread_ids);
	return error_wrap(err, "%s", job->name);
}
