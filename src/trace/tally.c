#include "trace/tally.h"

struct tally_row *tally_row(struct tally *tally, const struct tally_key *key)
{
	/* Keys whose hashes collide take the next free hash. */
	uint64_t hash =
		hash_u64(((uint64_t)key->data << 32 | key->code) + key->epoch * 0x1000193) ^
		hash_u64(key->object + hash_u64(key->cache_line + key->thread * 0x100000001b3));
	for (uint32_t id; (id = id_map_get(&tally->by_hash, hash)) != NO_ID; hash++)
		if (LIKELY(!memcmp(&tally->rows.items[id].key, key, sizeof(*key))))
			return &tally->rows.items[id];
	tally->rows.failed |= tally->rows.count == NO_ID;
	struct tally_row *row = VECTOR_PUSH(&tally->rows, { .key = *key });
	if (row)
		id_map_put(&tally->by_hash, hash, tally->rows.count - 1);
	return row;
}

void tally_add_writer(struct tally_row *row, uint64_t thread)
{
	if (!thread)
		return;
	row->lowest_writer = row->lowest_writer ? MIN(row->lowest_writer, thread) : thread;
	row->highest_writer = MAX(row->highest_writer, thread);
}

void tally_add(struct tally *tally, const struct tally_row *source)
{
	struct tally_row *row = tally_row(tally, &source->key);
	if (!row)
		return;
	row->reads += source->reads;
	row->writes += source->writes;
	row->accesses += source->accesses;
	row->approximate += source->approximate;
	row->written |= source->written;
	tally_add_writer(row, source->lowest_writer);
	tally_add_writer(row, source->highest_writer);
}

bool tally_merge(struct tally *total, struct tally *part)
{
	bool complete = !tally_failed(part) && !tally_failed(total);
	if (!total->rows.count) {
		tally_free(total);
		*total = *part;
		return complete;
	}
	VECTOR_FOR_EACH(row, &part->rows)
		tally_add(total, row);
	tally_free(part);
	return complete && !tally_failed(total);
}

void tally_free(struct tally *tally)
{
	vector_free(&tally->rows);
	id_map_free(&tally->by_hash);
}
