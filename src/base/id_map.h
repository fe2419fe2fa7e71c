/*
 * A hash map from 64-bit keys to 32-bit ids, for paths too hot for a node per entry.
 * A zeroed map is empty. As with vectors, `failed` records a failed allocation.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_ID UINT32_MAX

struct id_map_slot {
	uint64_t key;
	uint32_t id; /* NO_ID marks a free slot */
};

struct id_map {
	struct id_map_slot *slots;
	size_t capacity; /* a power of two, or 0 */
	size_t count;
	bool failed;
};

static inline uint64_t hash_u64(uint64_t key)
{
	key *= UINT64_C(0x9e3779b97f4a7c15);
	return key ^ (key >> 32);
}

/* The slot that holds the key, or the free one where it belongs. The map has slots. */
static inline struct id_map_slot *id_map_slot(const struct id_map *map, uint64_t key)
{
	size_t mask = map->capacity - 1;
	size_t i = hash_u64(key) & mask;
	while (map->slots[i].id != NO_ID && map->slots[i].key != key)
		i = (i + 1) & mask;
	return &map->slots[i];
}

/* NO_ID if the key is absent. */
static inline uint32_t id_map_get(const struct id_map *map, uint64_t key)
{
	return map->capacity ? id_map_slot(map, key)->id : NO_ID;
}

/* Adds or replaces. The id is not NO_ID. */
void id_map_put(struct id_map *map, uint64_t key, uint32_t id);

/* Adds the key; false if it was there already or cannot be added. Bounds walks of cyclic lists. */
bool id_map_visit(struct id_map *map, uint64_t key);

void id_map_clear(struct id_map *map);
void id_map_free(struct id_map *map);
