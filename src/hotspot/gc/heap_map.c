#include "hotspot/gc/heap_map.h"

struct heap_space *heap_map_add(struct heap_map *map, struct vm *vm, const char *name,
				unsigned traits, uint64_t start, uint64_t top, uint64_t end)
{
	const struct vm_record *facts = &vm->model->vm;
	bool damaged = start < facts->heap_start || start > top || top > end ||
		       end > facts->heap_end || (start | top) % HEAP_WORD;
	map->damaged_spaces += damaged;
	if (damaged || start == end)
		return NULL;
	return VECTOR_PUSH(&map->spaces,
			   { .record = { start, top, end, model_string(vm->model, name), 0 },
			     .traits = traits });
}

void heap_map_free(struct heap_map *map)
{
	vector_free(&map->spaces);
	vector_free(&map->buffers);
	vector_free(&map->arrays);
	vector_free(&map->claims);
}

uint64_t heap_map_bytes(const struct heap_map *map)
{
	uint64_t bytes = 0;
	VECTOR_FOR_EACH(space, &map->spaces)
		bytes += space->record.top - space->record.start;
	return bytes;
}

void heap_map_drop_marks(struct heap_map *map)
{
	VECTOR_FOR_EACH(space, &map->spaces) {
		space->unmarked_until = MAX(space->unmarked_until, space->marked_until);
		space->marked_until = 0;
	}
}

const struct heap_space *heap_map_space(const struct heap_map *map, uint64_t address)
{
	size_t next = VECTOR_FIRST_ABOVE(&map->spaces, record.start, address);
	const struct heap_space *space = next ? &map->spaces.items[next - 1] : NULL;
	return space && address < space->record.top ? space : NULL;
}

const struct heap_buffer *heap_map_buffer(const struct heap_map *map, uint64_t address)
{
	size_t next = VECTOR_FIRST_ABOVE(&map->buffers, start, address);
	return next ? &map->buffers.items[next - 1] : NULL;
}
