#include "trace/profile.h"

#include <pthread.h>

#include "arch/arch.h"
#include "trace/engine.h"

/* For the log of a CPU that has no descriptor. */
#define USUAL_CACHE_LINE 64

struct counting {
	struct profile_pass pass;
	uint64_t line_size;   /* of the cache */
	pthread_mutex_t lock; /* guards the key tables, which all threads share */
};

enum memo {
	MEMO_DATA_KEY,
	MEMO_CODE_KEY,
};

static inline uint32_t key_of_site(struct counting *counting, struct profile *profile,
				   struct site *site, enum memo memo)
{
	if (UNLIKELY(site->memos[memo] == NO_KEY)) {
		pthread_mutex_lock(&counting->lock);
		site->memos[memo] =
			memo == MEMO_DATA_KEY
				? data_key_id(&profile->table, profile->keys, &site->answer)
				: code_key_id(&profile->table, profile->keys, profile->index,
					      &site->answer);
		pthread_mutex_unlock(&counting->lock);
	}
	return site->memos[memo];
}

static void note_write(struct tally_row *row, const struct event *event, const struct site *data,
		       uint64_t line_size)
{
	const struct access *access = &event->access;
	uint64_t start = event->object + data->part_offset;
	if (data->answer.part == AT_ELEMENT)
		start = access->address & ~(uint64_t)(data->part_size - 1);
	/* A programmer can move only fields and elements apart, so other writes do not count. */
	if (data->answer.field == NO_ID && data->answer.part != AT_ELEMENT)
		return;
	row->written |= UINT64_C(1) << (start & (line_size - 1));
	tally_add_writer(row, access->traits & ACCESS_HAS_THREAD ? access->thread + 1 : 0);
}

/* The parts of a key that follow from the access itself, and not from its sites. */
static void add_access_keys(struct tally_key *key, unsigned keys, const struct block *block,
			    const struct event *event, uint64_t line_size)
{
	const struct access *access = &event->access;
	if ((keys & BY_THREAD) && (access->traits & ACCESS_HAS_THREAD))
		key->thread = access->thread + 1;
	/* A watched object has one row, under its label, wherever the collector moves it. */
	if ((keys & BY_OBJECT) && !site_at(block, event->data)->answer.label)
		key->object = event->object;
	if (keys & BY_CACHELINE)
		key->cache_line = access->address & ~(line_size - 1);
	if (key->object || range_contains(block->sites->heap, key->cache_line))
		key->epoch = epoch_number(block->sites->index, event->epoch) + UINT64_C(1);
}

static void count_event(struct counting *counting, struct profile *profile, struct tally *tally,
			const struct block *block, const struct event *event, unsigned keys)
{
	const struct access *access = &event->access;
	struct site *data = site_at(block, event->data);
	struct tally_key key = { .actor = event->actor };
	bool approximate = event->passed_by_guess || ((keys & (DATA_KEYS | BY_CACHELINE)) &&
						      data_is_approximate(&data->answer));
	if (keys & DATA_KEYS)
		key.data = key_of_site(counting, profile, data, MEMO_DATA_KEY);
	if ((keys & CODE_KEYS) && (access->traits & ACCESS_HAS_PC)) {
		struct site *code = site_at(block, event->code);
		key.code = key_of_site(counting, profile, code, MEMO_CODE_KEY);
		approximate |= code->answer.status == STATUS_APPROXIMATE;
	} else if (keys & CODE_KEYS) {
		key.code = NO_PC_KEY;
	}
	if (keys & (BY_THREAD | BY_OBJECT | BY_CACHELINE))
		add_access_keys(&key, keys, block, event, counting->line_size);

	struct tally_row *row = tally_row(tally, &key);
	if (!row)
		return;
	row->accesses++;
	row->reads += !!(access->traits & ACCESS_READS);
	row->writes += !!(access->traits & ACCESS_WRITES);
	row->approximate += approximate;
	if ((keys & BY_CACHELINE) && (access->traits & ACCESS_WRITES))
		note_write(row, event, data, counting->line_size);
}

/* A thread's state is a tally for each profile. */
static void consume(void *context, void *state, const struct block *block)
{
	struct counting *counting = context;
	struct tally *tallies = state;
	for (size_t i = 0; i < counting->pass.count; i++) {
		struct profile *profile = &counting->pass.profiles[i];
		const unsigned keys = profile->keys;
		const bool counts_all = !profile->counts;
		VECTOR_FOR_EACH(event, &block->events)
			if (counts_all || profile->counts(block, event))
				count_event(counting, profile, &tallies[i], block, event, keys);
	}
}

static bool deliver(void *context, void *state, const struct block *block)
{
	(void)state;
	const struct counting *counting = context;
	if (counting->pass.heat)
		heat_add(counting->pass.heat, block);
	return true;
}

static bool end(void *context, void *state)
{
	const struct counting *counting = context;
	struct tally *tallies = state;
	bool complete = true;
	for (size_t i = 0; i < counting->pass.count; i++)
		complete &= tally_merge(&counting->pass.profiles[i].tally, &tallies[i]);
	return complete;
}

static bool profile_begin(struct profile *profile, const struct index *index)
{
	profile->index = index;
	for (uint32_t id = 0; id < index_count(index, SECTION_THREADS); id++)
		if (index_thread(index, id)->tid)
			id_map_put(&profile->threads, index_thread(index, id)->tid, id);
	return VECTOR_APPEND(&profile->table.keys, NULL, FIRST_KEY) && !profile->threads.failed;
}

struct error *profile_trace(const struct trace_job *job, struct profile_pass pass,
			    struct trace_counts *counts)
{
	for (size_t i = 0; i < pass.count; i++)
		if (!profile_begin(&pass.profiles[i], job->index))
			return error_out_of_memory();
	const struct arch *arch = index_arch(job->index);
	struct counting counting = { pass, arch ? arch->cache_line_size : USUAL_CACHE_LINE,
				     PTHREAD_MUTEX_INITIALIZER };
	const struct consumer consumer = {
		&counting, pass.count * sizeof(struct tally), NULL, consume, deliver, end,
	};
	struct error *err = run_trace(job, &consumer, counts);
	for (size_t i = 0; i < pass.count && !err; i++)
		if (pass.profiles[i].table.keys.failed || pass.profiles[i].table.by_hash.failed)
			err = error_out_of_memory();
	return err;
}

void profile_free(struct profile *profile)
{
	tally_free(&profile->tally);
	vector_free(&profile->table.keys);
	id_map_free(&profile->table.by_hash);
	id_map_free(&profile->threads);
}

/* Adds rows to the ones that stand for them. The emptied rows stay, with no accesses. */
static void join_rows(struct tally *tally, const uint32_t *same)
{
	for (size_t i = 0; i < tally->rows.count; i++) {
		struct tally_row *row = &tally->rows.items[i];
		if (same[row->key.data] == row->key.data && same[row->key.code] == row->key.code)
			continue;
		struct tally_row moved = *row;
		moved.key.data = same[row->key.data];
		moved.key.code = same[row->key.code];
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

bool profile_sort(struct profile *profile, const uint32_t *same, key_order *order, void *context)
{
	struct tally *tally = &profile->tally;
	join_rows(tally, same);
	if (tally_failed(tally))
		return false;
	id_map_free(&tally->by_hash);
	if (tally->rows.count)
		qsort_r(tally->rows.items, tally->rows.count, sizeof(struct tally_row),
			compare_rows, &(struct row_order){ order, context });
	while (tally->rows.count && !tally->rows.items[tally->rows.count - 1].accesses)
		tally->rows.count--;
	return true;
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
