#include "trace/profile.h"

#include "trace/engine.h"

#define CACHE_LINE_SIZE UINT64_C(64)

enum memo {
	MEMO_DATA_KEY,
	MEMO_CODE_KEY,
};

struct profile *profile_new(const struct index *index, unsigned keys)
{
	struct profile *profile = malloc(sizeof(*profile));
	if (!profile)
		return NULL;
	*profile = (struct profile){ index, keys, .lock = PTHREAD_MUTEX_INITIALIZER };
	for (uint32_t id = 0; id < index_count(index, SECTION_THREADS); id++)
		if (index_thread(index, id)->tid)
			id_map_put(&profile->threads, index_thread(index, id)->tid, id);
	return profile;
}

void profile_free(struct profile *profile)
{
	if (!profile)
		return;
	tally_free(&profile->tally);
	id_map_free(&profile->threads);
	key_table_free(&profile->table);
	free(profile);
}

bool profile_failed(const struct profile *profile)
{
	return profile->tally.rows.failed || profile->tally.by_hash.failed ||
	       profile->threads.failed || key_table_failed(&profile->table);
}

static inline uint32_t key_of_site(struct profile *profile, struct site *site, enum memo memo)
{
	if (UNLIKELY(site->memos[memo] == NO_KEY)) {
		pthread_mutex_lock(&profile->lock);
		site->memos[memo] =
			memo == MEMO_DATA_KEY
				? data_key_id(&profile->table, profile->keys, &site->answer)
				: code_key_id(&profile->table, profile->keys, profile->index,
					      &site->answer);
		pthread_mutex_unlock(&profile->lock);
	}
	return site->memos[memo];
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

static void count_event(struct profile *profile, struct tally *tally, const struct block *block,
			const struct event *event, unsigned keys)
{
	const struct access *access = &event->access;
	struct site *data = site_at(block, event->data);
	struct tally_key key = { .actor = event->actor };
	bool approximate = event->passed_by_guess || ((keys & (DATA_KEYS | BY_CACHELINE)) &&
						      data_is_approximate(&data->answer));
	if (keys & DATA_KEYS)
		key.data = key_of_site(profile, data, MEMO_DATA_KEY);
	if ((keys & CODE_KEYS) && (access->traits & ACCESS_HAS_PC)) {
		struct site *code = site_at(block, event->code);
		key.code = key_of_site(profile, code, MEMO_CODE_KEY);
		approximate |= code->answer.status == STATUS_APPROXIMATE;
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

	struct tally_row *row = tally_row(tally, &key);
	if (!row)
		return;
	row->accesses++;
	row->reads += !!(access->traits & ACCESS_READS);
	row->writes += !!(access->traits & ACCESS_WRITES);
	row->approximate += approximate;
	if ((keys & BY_CACHELINE) && (access->traits & ACCESS_WRITES))
		note_write(row, event, data);
}

void profile_count(struct profile *profile, struct tally *tally, const struct block *block,
		   bool (*passes)(const struct block *, const struct event *))
{
	unsigned keys = profile->keys;
	VECTOR_FOR_EACH(event, &block->events)
		if (!passes || passes(block, event))
			count_event(profile, tally, block, event, keys);
}

static void consume(void *context, void *state, const struct block *block)
{
	profile_count(context, state, block, NULL);
}

static bool end(void *context, void *state)
{
	struct profile *profile = context;
	tally_merge(&profile->tally, state);
	return true;
}

struct error *profile_trace(const struct trace_job *job, unsigned keys, struct profile **profile,
			    struct trace_counts *counts)
{
	*profile = profile_new(job->index, keys);
	const struct consumer consumer = { *profile, sizeof(struct tally), .consume = consume,
					   .end = end };
	struct error *err = *profile ? run_trace(job, &consumer, counts) : error_out_of_memory();
	return !err && profile_failed(*profile) ? error_out_of_memory() : err;
}

void profile_join_keys(struct profile *profile, const uint32_t *same_data,
		       const uint32_t *same_code)
{
	struct tally *tally = &profile->tally;
	for (size_t i = 0; i < tally->rows.count; i++) {
		struct tally_row *row = &tally->rows.items[i];
		if (same_data[row->key.data] == row->key.data &&
		    same_code[row->key.code] == row->key.code)
			continue;
		struct tally_row moved = *row;
		moved.key.data = same_data[row->key.data];
		moved.key.code = same_code[row->key.code];
		row->accesses = 0;
		tally_add(tally, &moved);
	}
}

struct row_order {
	key_order *order;
	void *context;
};

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct tally_row *a = left, *b = right;
	const struct row_order *keys = context;
	if (a->accesses != b->accesses)
		return COMPARE(b->accesses, a->accesses);
	if (a->key.data != b->key.data || a->key.code != b->key.code)
		return keys->order(&a->key, &b->key, keys->context);
	if (a->key.actor != b->key.actor)
		return COMPARE(a->key.actor, b->key.actor);
	return COMPARE(a->key.thread, b->key.thread) ?: COMPARE(a->key.object, b->key.object) ?:
	       COMPARE(a->key.cache_line, b->key.cache_line) ?: COMPARE(a->key.epoch, b->key.epoch);
}

void profile_sort(struct profile *profile, key_order *order, void *context)
{
	struct tally *tally = &profile->tally;
	id_map_free(&tally->by_hash);
	if (tally->rows.count)
		qsort_r(tally->rows.items, tally->rows.count, sizeof(struct tally_row),
			compare_rows, &(struct row_order){ order, context });
	/* Rows that were joined to others are empty, and now come last. */
	while (tally->rows.count && !tally->rows.items[tally->rows.count - 1].accesses)
		tally->rows.count--;
}

const char *profile_thread_name(const struct profile *profile, const struct tally_row *row)
{
	const struct index *index = profile->index;
	uint32_t id = row->key.thread ? id_map_get(&profile->threads, row->key.thread - 1) : NO_ID;
	return id == NO_ID ? NULL : index_string(index, index_thread(index, id)->name);
}

bool next_written_part(const struct profile *profile, const struct tally_row *row, uint64_t *left,
		       struct answer *part)
{
	if (!*left)
		return false;
	resolve(profile->index, row->key.cache_line + __builtin_ctzll(*left),
		epoch_with_number(profile->index, row->key.epoch - 1), part);
	*left &= *left - 1;
	return true;
}
