#include "trace/profile_counter.h"

#include "view/trace/profile_output.h"

static string_id intern_cells(struct counter *counter,
			      void (*write)(const struct cells *, const struct answer *),
			      const struct answer *answer)
{
	struct profile *profile = counter->profile;
	struct cells cells = profile->cells;
	cells.text = &counter->scratch;
	counter->scratch.count = 0;
	write(&cells, answer);
	pthread_mutex_lock(&profile->lock);
	string_id id = string_pool_intern(&profile->key_texts, text_string(&counter->scratch),
					  counter->scratch.count);
	pthread_mutex_unlock(&profile->lock);
	return id;
}

void counter_begin(struct counter *counter, struct profile *profile)
{
	counter->profile = profile;
	counter->no_pc = intern_cells(counter, code_cells, NULL);
}

bool counter_end(struct counter *counter)
{
	struct profile *profile = counter->profile;
	bool complete = !counter->scratch.failed;
	if (!profile->total.rows.count && !profile->total.rows.failed) {
		tally_free(&profile->total);
		profile->total = counter->tally;
	} else {
		tally_merge(&profile->total, &counter->tally);
		tally_free(&counter->tally);
	}
	vector_free(&counter->scratch);
	return complete;
}

static void note_write(struct tally_row *row, const struct event *event, const struct site *data)
{
	const struct access *access = &event->access;
	uint64_t start = event->object + data->part_offset;
	if (data->answer.part == AT_ELEMENT)
		start = access->address & ~(uint64_t)(data->part_size - 1);
	/* Only fields and elements are the program's to lay out. */
	if (data->answer.field == NO_ID && data->answer.part != AT_ELEMENT)
		return;
	row->written |= UINT64_C(1) << start % CACHE_LINE_SIZE;
	tally_add_writer(row, access->traits & ACCESS_HAS_THREAD ? access->thread + 1 : 0);
}

static void count_event(struct counter *counter, const struct block *block,
			const struct event *event, unsigned keys)
{
	const struct access *access = &event->access;
	struct site *data = site_at(block, event->data);
	struct tally_key key = { .actor = event->actor };
	bool approximate = event->passed_by_guess || ((keys & (DATA_KEYS | BY_CACHELINE)) &&
						      data_is_approximate(&data->answer));
	if (keys & DATA_KEYS) {
		if (UNLIKELY(!data->data_value))
			data->data_value = intern_cells(counter, data_cells, &data->answer);
		key.data = data->data_value;
	}
	if ((keys & CODE_KEYS) && (access->traits & ACCESS_HAS_PC)) {
		struct site *code = site_at(block, event->code);
		if (UNLIKELY(!code->code_value))
			code->code_value = intern_cells(counter, code_cells, &code->answer);
		key.code = code->code_value;
		approximate |= code->answer.status == STATUS_APPROXIMATE;
	} else if (keys & CODE_KEYS) {
		key.code = counter->no_pc;
	}
	if ((keys & BY_THREAD) && (access->traits & ACCESS_HAS_THREAD))
		key.thread = access->thread + 1;
	/* A watched object is its label, wherever it lies. */
	if ((keys & BY_OBJECT) && !data->answer.label)
		key.object = event->object;
	if (keys & BY_CACHELINE)
		key.cache_line = access->address & ~(CACHE_LINE_SIZE - 1);
	if (key.object || range_contains(block->sites->heap, key.cache_line))
		key.epoch = epoch_number(block->sites->index, event->epoch) + UINT64_C(1);

	struct tally_row *row = tally_row(&counter->tally, &key);
	if (!row)
		return;
	row->accesses++;
	row->reads += !!(access->traits & ACCESS_READS);
	row->writes += !!(access->traits & ACCESS_WRITES);
	row->approximate += approximate;
	if ((keys & BY_CACHELINE) && (access->traits & ACCESS_WRITES))
		note_write(row, event, data);
}

void count_events(struct counter *counter, const struct block *block,
		  bool (*passes)(const struct block *, const struct event *))
{
	unsigned keys = counter->profile->cells.keys;
	VECTOR_FOR_EACH(event, &block->events)
		if (!passes || passes(block, event))
			count_event(counter, block, event, keys);
}

struct profile profile_for(struct output *output, unsigned keys)
{
	return (struct profile){ .cells = { &output->text, output->index, output->format, keys,
					    false },
				 .lock = PTHREAD_MUTEX_INITIALIZER };
}

struct error *profile_finish(struct profile *profile, struct output *output, size_t most_rows,
			     struct error *err)
{
	if (!err && (profile->total.rows.failed || profile->total.by_hash.failed ||
		     profile->key_texts.text.failed || profile->key_texts.by_hash.failed))
		err = error_out_of_memory();
	if (!err)
		write_profile(output, profile->cells, &profile->total, &profile->key_texts,
			      most_rows);
	tally_free(&profile->total);
	string_pool_free(&profile->key_texts);
	return err;
}
