#include "base/vector.h"

static bool reserve(struct raw_vector *vector, size_t extra, size_t size)
{
	if (vector->items && extra <= vector->capacity - vector->count)
		return true;
	if (extra > SIZE_MAX / 2 - vector->count)
		return false;
	size_t capacity = MAX(MAX(vector->count + extra, vector->capacity * 2), 8);
	void *items = reallocarray(vector->items, capacity, size);
	if (!items)
		return false;
	vector->items = items;
	vector->capacity = capacity;
	return true;
}

void *raw_vector_append(struct raw_vector *vector, const void *items, size_t count, size_t size)
{
	if (vector->failed || !reserve(vector, count, size)) {
		vector->failed = true;
		return NULL;
	}
	char *first = (char *)vector->items + vector->count * size;
	if (items)
		memcpy(first, items, count * size);
	else
		memset(first, 0, count * size);
	vector->count += count;
	return first;
}

void raw_vector_sort(struct raw_vector *vector, size_t size,
		     int (*compare)(const void *, const void *))
{
	if (vector->count)
		qsort(vector->items, vector->count, size, compare);
}

void vector_free(void *vector)
{
	struct raw_vector *raw = vector;
	free(raw->items);
	*raw = (struct raw_vector){ 0 };
}
