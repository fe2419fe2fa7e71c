#include "trace/survey.h"

#include "base/file.h"
#include "base/parallel.h"
#include "base/turnstile.h"
#include "trace/events.h"
#include "trace/provenance.h"

struct pass {
	struct survey *survey;
	atomic_uint_fast64_t tickets;
	atomic_bool has_enough;
	atomic_bool out_of_memory;

	/* Each turnstile guards the members after it. */
	struct turnstile reading;
	FILE *kept; /* what a pipe has given; NULL for a file */
	struct error *failure;

	struct turnstile adding;
	struct provenance provenance;
	uint64_t lines;
};

typedef VECTOR(const struct event *) event_list;

static struct error *cannot_keep(void)
{
	return error_from_errno("cannot keep it in %s until it has been read once (name a file in "
				"place of the pipe, or another folder in TMPDIR)",
				temporary_folder());
}

static size_t read_next(struct pass *pass, char *buffer)
{
	size_t size = pass->has_enough || pass->failure
			      ? 0
			      : read_block(pass->survey->reader, buffer, "survey");
	if (size && pass->kept &&
	    !(fwrite(&size, sizeof(size), 1, pass->kept) && fwrite(buffer, size, 1, pass->kept)))
		pass->failure = cannot_keep();
	return size;
}

/* Threads pick in parallel, so that little is left to do in the order of the blocks. */
static void pick_for_history(const struct history *history, const struct block *block,
			     event_list *picked)
{
	bool wants_heap = true;
	size_t tail = block->events.count - MIN(block->events.count, HISTORY_TAIL);
	for (size_t i = 0; i < block->events.count; i++) {
		const struct event *event = &block->events.items[i];
		bool first_in_heap =
			wants_heap && range_contains(history->heap, event->access.address);
		wants_heap &= !first_in_heap;
		if (first_in_heap || i >= tail || history_watches(history, &event->access))
			VECTOR_PUSH(picked, event);
	}
}

/* Gives whether the rest of the trace is not needed. */
static bool add_block(struct pass *pass, const struct block *block, const event_list *picked)
{
	struct survey *survey = pass->survey;
	if (!block->events.count)
		return false;
	survey->has_accesses = true;
	survey->has_times |= !!(block->events.items->access.traits & ACCESS_HAS_TIME);
	if (survey->history) {
		VECTOR_FOR_EACH(event, picked)
			history_add(survey->history, &(*event)->access,
				    pass->lines + (*event)->line + 1);
		return false;
	}
	VECTOR_FOR_EACH(event, &block->events)
		if (clock_start_from(survey->clock, &event->access))
			return true;
	return false;
}

static void work(void *context)
{
	struct pass *pass = context;
	AUTO_FREE char *buffer = calloc(1, BLOCK_CAPACITY + TEXT_PADDING);
	AUTO(vector_free) event_list picked = { 0 };
	struct block block = { .text = buffer };
	while (buffer) {
		uint64_t ticket = pass->tickets++;
		await_turn(&pass->reading, ticket);
		block.size = read_next(pass, buffer);
		struct dialect dialect = pass->survey->reader->dialect;
		end_turn(&pass->reading);
		if (!block.size)
			break;
		struct block_summary summary = { 0 };
		parse_events(&block, &dialect, &summary);
		picked.count = 0;
		if (pass->survey->history)
			pick_for_history(pass->survey->history, &block, &picked);

		await_turn(&pass->adding, ticket);
		if (!pass->has_enough) {
			provenance_add(&pass->provenance, &block, &dialect);
			pass->has_enough = add_block(pass, &block, &picked) ||
					   pass->provenance.has_other_signature;
			pass->lines += summary.counts.lines;
		}
		end_turn(&pass->adding);
	}
	pass->out_of_memory |= !buffer || block.events.failed || picked.failed;
	vector_free(&block.events);
}

struct error *survey_trace(struct survey *survey)
{
	struct block_reader *reader = survey->reader;
	struct pass pass = { .survey = survey, .reading = TURNSTILE, .adding = TURNSTILE };
	if (reader->start < 0) {
		int fd = open_unnamed_file();
		pass.kept = fd < 0 ? NULL : fdopen(fd, "w+");
		if (!pass.kept)
			return cannot_keep();
	}
	if (provenance_begin(&pass.provenance, reader->job->index))
		parallel_run(survey->history ? reader->job->jobs : 1, work, &pass);
	else
		pass.out_of_memory = true;
	reader->kept = pass.kept;
	struct error *err = pass.failure;
	if (!err && pass.out_of_memory)
		err = error_out_of_memory();
	if (!err)
		err = provenance_refusal(&pass.provenance, !pass.has_enough);
	provenance_free(&pass.provenance);
	if (err)
		return err;
	if (!pass.kept)
		return reader_rewind(reader);
	return fseek(pass.kept, 0, SEEK_SET) ? cannot_keep() : NULL;
}
