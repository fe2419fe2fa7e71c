#include "hotspot/code/code_cache.h"

#include "hotspot/code/nmethod.h"
#include "hotspot/vm/text.h"

#define MAX_SEGMENT_SHIFT 16
#define UNUSED_SEGMENT 0xff

/* An adapter from an AOT cache is named after its arguments, and may have none. */
static string_id read_blob_name(struct vm *vm, struct range blob)
{
	uint64_t name = vm_get(vm, blob.start, vm->entries.blob_name);
	uint64_t size = vm_get(vm, blob.start, vm->entries.blob_size);
	bool is_sound = memory_readable(vm->memory, name) && size && size <= blob.end - blob.start;
	return read_c_string(vm, name) ?: is_sound ? model_string(vm->model, "unnamed") : 0;
}

enum region_type add_blob(struct code_cache *cache, struct range blob)
{
	struct vm *vm = cache->vm;
	string_id name = read_blob_name(vm, blob);
	const char *text = model_text(vm->model, name);
	if (!name) {
		add_named_region(vm, REGION_UNKNOWN_CODE, blob,
				 "the header of this blob is damaged or half written");
		return REGION_UNKNOWN_CODE;
	}
	if (!strcmp(text, "nmethod") || !strcmp(text, "native nmethod")) {
		cache->damaged += !read_nmethod(vm, blob, cache->range);
		return REGION_COMPILED;
	}
	enum region_type type = strcmp(text, "Interpreter") ? REGION_BLOB : REGION_CODELET;
	model_region(vm->model, type, blob, name, NO_ID);
	return type;
}

static uint64_t committed_end(const struct vm *vm, const struct code_heap *heap)
{
	uint64_t end = vm_get(vm, heap->address + vm->entries.code_heap_memory.value,
			      vm->entries.committed_end);
	return MIN(end, heap->reserved.end);
}

static unsigned segment_mark(const struct vm *vm, const struct code_heap *heap, uint64_t address)
{
	return memory_unsigned(
		vm->memory,
		heap->segment_map + ((address - heap->reserved.start) >> heap->segment_shift), 1);
}

/* What follows a block's header, used or not. Empty if the header is not valid. */
static struct range block_body(const struct vm *vm, const struct code_heap *heap, uint64_t block,
			       uint64_t end)
{
	uint64_t segments = vm_get(vm, block, vm->entries.block_segments);
	if (!segments || segments > (end - block) >> heap->segment_shift)
		return (struct range){ 0 };
	return (struct range){ block + vm->entries.block_size.value,
			       block + (segments << heap->segment_shift) };
}

static struct range body_in_heap(const struct vm *vm, const struct code_heap *heap,
				 uint64_t address)
{
	uint64_t end = committed_end(vm, heap),
		 block = address & ~((UINT64_C(1) << heap->segment_shift) - 1);
	/* Each segment's mark says how far back to go towards the start of its block. */
	for (uint64_t back = 1; back && block < end; block -= back << heap->segment_shift) {
		back = segment_mark(vm, heap, block);
		if (back == UNUSED_SEGMENT ||
		    back << heap->segment_shift > block - heap->reserved.start)
			return (struct range){ 0 };
	}
	return block < end ? block_body(vm, heap, block, end) : (struct range){ 0 };
}

static struct range body_at(const struct code_cache *cache, uint64_t address)
{
	for (size_t i = 0; i < cache->heap_count; i++)
		if (range_contains(cache->heaps[i].reserved, address))
			return body_in_heap(cache->vm, &cache->heaps[i], address);
	return (struct range){ 0 };
}

static bool is_used(const struct vm *vm, struct range body)
{
	return vm_get(vm, body.start - vm->entries.block_size.value, vm->entries.block_used);
}

struct range blob_at(const struct code_cache *cache, uint64_t address)
{
	struct range body = body_at(cache, address);
	return body.end && is_used(cache->vm, body) ? body : (struct range){ 0 };
}

bool is_method_gone(const struct code_cache *cache, uint64_t blob, uint32_t compile_id)
{
	const struct vm *vm = cache->vm;
	struct range body = body_at(cache, blob);
	return body.end && (body.start != blob || !is_used(vm, body) ||
			    vm_get(vm, blob, vm->entries.nmethod_compile_id) != compile_id);
}

void for_each_blob(struct code_cache *cache, void (*visit)(void *context, struct range blob),
		   void *context)
{
	const struct vm *vm = cache->vm;
	for (const struct code_heap *heap = cache->heaps; heap < cache->heaps + cache->heap_count;
	     heap++) {
		uint64_t end = committed_end(vm, heap);
		for (uint64_t block = heap->reserved.start;
		     block < end && segment_mark(vm, heap, block) != UNUSED_SEGMENT;) {
			struct range blob = block_body(vm, heap, block, end);
			if (!blob.end) {
				add_named_region(
					vm, REGION_UNKNOWN_CODE, (struct range){ block, end },
					"the code cache is damaged or missing from here on");
				cache->damaged++;
				break;
			}
			if (vm_get(vm, block, vm->entries.block_used))
				visit(context, blob);
			block = blob.end;
		}
	}
}

struct code_heap_use measure_code_heap(const struct vm *vm, const struct code_heap *heap)
{
	uint64_t end = MAX(committed_end(vm, heap), heap->reserved.start);
	struct code_heap_use use = { .committed = end - heap->reserved.start };
	for (uint64_t block = heap->reserved.start;
	     block < end && segment_mark(vm, heap, block) != UNUSED_SEGMENT;) {
		struct range body = block_body(vm, heap, block, end);
		if (!body.end)
			return use;
		use.used += is_used(vm, body) ? body.end - block : 0;
		block = body.end;
	}
	use.is_whole = true;
	return use;
}

static void add_codelets(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t queue = vm_static(vm, entries->interpreter_queue);
	uint64_t buffer = vm_get(vm, queue, entries->queue_buffer);
	uint64_t end = buffer + vm_get(vm, queue, entries->queue_end);
	for (uint64_t codelet = buffer + vm_get(vm, queue, entries->queue_begin); codelet < end;) {
		uint64_t size = vm_get(vm, codelet, entries->codelet_size);
		if (size < POINTER_SIZE || size > end - codelet)
			return;
		/* "No bytecode" is -1, which reads as NO_ID. */
		model_region(vm->model, REGION_CODELET, (struct range){ codelet, codelet + size },
			     read_c_string(vm, vm_get(vm, codelet, entries->codelet_description)),
			     vm_get(vm, codelet, entries->codelet_bytecode));
		codelet += size;
	}
}

static void add_heap(struct code_cache *cache, uint64_t address)
{
	struct vm *vm = cache->vm;
	const struct vm_entries *entries = &vm->entries;
	uint64_t space = address + entries->code_heap_memory.value;
	struct code_heap heap = {
		.address = address,
		.reserved = { vm_get(vm, space, entries->committed_start),
			      vm_get(vm, space, entries->reserved_end) },
		.segment_map = vm_get(vm, address + entries->code_heap_segment_map.value,
				      entries->committed_start),
		.segment_shift = vm_get(vm, address, entries->code_heap_segment_shift),
	};
	if (!heap.reserved.start || heap.reserved.end < heap.reserved.start ||
	    heap.segment_shift > MAX_SEGMENT_SHIFT) {
		cache->damaged++;
		return;
	}
	cache->heaps[cache->heap_count++] = heap;
	cache->range = (struct range){ MIN(cache->range.start, heap.reserved.start),
				       MAX(cache->range.end, heap.reserved.end) };
}

struct code_cache find_code_cache(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	struct code_cache cache = { .vm = vm, .range = { UINT64_MAX, 0 } };
	uint64_t list = vm_static(vm, entries->code_heaps);
	if (entries->code_heap.present)
		add_heap(&cache, vm_static(vm, entries->code_heap));
	else
		for (size_t i = 0;
		     i < MIN(vm_get(vm, list, entries->growable_length), MAX_CODE_HEAPS); i++)
			add_heap(&cache,
				 vm_pointer_at(vm, vm_get(vm, list, entries->growable_data), i));
	cache.damaged += !cache.heap_count && !cache.damaged;
	return cache;
}

struct code_cache open_code_cache(struct vm *vm)
{
	struct code_cache cache = find_code_cache(vm);
	for (size_t i = 0; i < cache.heap_count; i++)
		add_named_region(vm, REGION_CODE_HEAP, cache.heaps[i].reserved, "code cache");
	if (!vm->entries.missing[CAP_CODELETS])
		add_codelets(vm);
	return cache;
}
