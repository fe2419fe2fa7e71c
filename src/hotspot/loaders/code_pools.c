#include "hotspot/loaders/code_pools.h"

#include "hotspot/code/code_cache.h"

#define CODE_HEAP_WORDS 48
#define NAME_PREFIX "CodeHeap '"
#define MAX_LIBRARY_SIZE (128 * MIB)

/* A constant of libjvm lies below its variables. Other words must not make a file seem needed. */
static bool is_near(uint64_t constant, uint64_t variable)
{
	return variable - constant < MAX_LIBRARY_SIZE;
}

/* The name is not exported. Each of several heaps has one, which starts like no other member. */
static string_id heap_name(const struct code_cache *cache, const struct code_heap *heap)
{
	struct vm *vm = cache->vm;
	for (unsigned i = 0; cache->heap_count > 1 && i < CODE_HEAP_WORDS; i++) {
		char name[64];
		uint64_t pointer = vm_pointer_at(vm, heap->address, i);
		if (is_near(pointer, vm->entries.code_heaps.value) &&
		    memory_string(vm->memory, pointer, name, sizeof(name)) &&
		    !strncmp(name, NAME_PREFIX, strlen(NAME_PREFIX)))
			return model_string(vm->model, name);
	}
	return model_string(vm->model, cache->heap_count > 1 ? "CodeHeap" : "CodeCache");
}

static void add_unknown_pool(struct model *model, const char *reason)
{
	VECTOR_PUSH(&model->pools, { .name = model_string(model, "CodeCache"),
				     .kind = POOL_CODE_HEAP,
				     .reason = model_string(model, reason) });
}

void read_code_pools(struct vm *vm)
{
	struct model *model = vm->model;
	if (vm->entries.missing[CAP_CODE]) {
		note_lacking(model, NOTE_WARNING, PART_POOLS,
			     "the use of the code cache is unknown", vm->entries.missing[CAP_CODE]);
		add_unknown_pool(model, "the VM's tables lack an entry");
		return;
	}
	struct code_cache cache = find_code_cache(vm);
	if (cache.damaged) {
		add_unknown_pool(model, "the list of code heaps is damaged or missing");
		return;
	}
	for (const struct code_heap *heap = cache.heaps; heap < cache.heaps + cache.heap_count;
	     heap++) {
		struct code_heap_use use = measure_code_heap(vm, heap);
		uint64_t size = heap->reserved.end - heap->reserved.start;
		const char *doubt = use.is_whole ? NULL : "a part of it is damaged or missing";
		VECTOR_PUSH(&model->reservations, { heap->reserved, model->pools.count, 0 });
		VECTOR_PUSH(&model->pools,
			    { use.used, use.committed, size, size, heap_name(&cache, heap),
			      POOL_CODE_HEAP, doubt ? MEASURE_APPROXIMATE : MEASURE_EXACT,
			      model_string(model, doubt) });
	}
}
