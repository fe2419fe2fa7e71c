#include "hotspot/heap/heap_check.h"

#include "hotspot/gc/collector.h"
#include "hotspot/gc/values.h"
#include "hotspot/heap/slots.h"
#include "hotspot/stack/thread_facts.h"
#include "hotspot/vm/classes.h"

/* The check follows LEAST_SAMPLE references, and one more for each BYTES_PER_SAMPLE of heap. */
#define LEAST_SAMPLE 4096
#define BYTES_PER_SAMPLE (32 * KIB)

/* Only so many elements of an array are tried, so that one array cannot use up the sample. */
#define SAMPLED_ELEMENTS 64

struct check {
	struct vm *vm;
	const struct heap_map *map;
	const struct epoch_record *walked;
	struct id_map seen;
	VECTOR(struct heap_item) pending;
	struct heap_verdict verdict;
};

static bool find_item(const struct check *check, uint64_t address, struct chunk *chunk,
		      struct heap_item *item)
{
	const struct model *model = check->vm->model;
	const struct chunk_record *record = model->chunks.items + check->walked->first_chunk;
	size_t next = FIRST_INDEX_WHERE(i, check->walked->chunk_count, record[i].start > address);
	record += next ? next - 1 : 0;
	struct range range = { record->start, record->end };
	return range_contains(range, address) && model_chunk(model, record, chunk) &&
	       chunk_find(chunk, address, item);
}

/* Whether the result already admits that objects are missing at this place. */
static bool is_known_gap(const struct check *check, const struct heap_item *item)
{
	if (!item)
		return check->map->damaged_spaces;
	enum item_kind kind = shape_kind(item->shape);
	return kind == ITEM_DOUBTFUL || (kind == ITEM_DEAD && check->vm->unreadable_classes) ||
	       (kind == ITEM_UNPARSED && shape_detail(item->shape) != UNPARSED_ALLOCATING);
}

static void expect_object(struct check *check, uint64_t target, uint64_t witness)
{
	struct heap_verdict *verdict = &check->verdict;
	struct chunk chunk;
	struct heap_item item;
	verdict->followed++;
	bool found = find_item(check, target, &chunk, &item);
	if (found && item.range.start == target && shape_kind(item.shape) == ITEM_FORWARDED) {
		target = chunk_forwardee(&chunk, &item);
		found = find_item(check, target, &chunk, &item);
	}
	if (found && item.range.start == target && shape_is_object(item.shape)) {
		if (id_map_visit(&check->seen, target))
			VECTOR_PUSH(&check->pending, item);
		return;
	}
	const struct heap_space *space = heap_map_space(check->map, target);
	if (found && shape_kind(item.shape) == ITEM_DEAD && space && target < space->marked_until)
		verdict->unmarked++;
	else if (!is_known_gap(check, found ? &item : NULL) && !verdict->lost++)
		verdict->first_lost = witness;
}

static void check_slot(void *context, uint64_t slot)
{
	struct check *check = context;
	const struct vm *vm = check->vm;
	uint64_t target = read_reference(vm, slot);
	/* A reference that leaves the heap is damage, unless a table had to translate it. */
	if (target || (vm->collector->forwardee &&
		       !is_null_reference(vm, memory_unsigned(vm->memory, slot, vm->oop_size))))
		expect_object(check, target, slot);
}

static void check_root(struct check *check, uint64_t object)
{
	if (object)
		expect_object(check, object, object);
}

/* Checks the mirrors and the threads' objects. Gives the id of java.lang.ref.Reference. */
static uint32_t check_roots(struct check *check)
{
	struct vm *vm = check->vm;
	const struct model *model = vm->model;
	/* A class that is being unloaded is listed for a while after its mirror has died. */
	bool may_be_unloading =
		!vm->collector->frees_only_in_pauses || vm_has(vm, VM_IN_COLLECTION);
	uint64_t boot_loader = 0;
	uint32_t reference_class = NO_ID;
	for (uint32_t id = 0; id < model->classes.count; id++) {
		const struct class_record *class = &model->classes.items[id];
		if (!class_is_present(vm, id))
			continue;
		/* The first class is java.lang.Object, since superclasses come first. */
		uint64_t loader = vm_get(vm, class->address, vm->entries.klass_loader);
		boot_loader = boot_loader ?: loader;
		if (!strcmp(model_text(model, class->name), "java.lang.ref.Reference"))
			reference_class = id;
		if (loader == boot_loader || !may_be_unloading)
			check_root(check, mirror_of_klass(vm, class->address));
	}
	VECTOR_FOR_EACH(thread, &vm->threads)
		check_root(check, thread_object(vm, thread->address, vm->entries.thread_object));
	return reference_class;
}

static void check_object(struct check *check, struct heap_item object,
			 const struct slot_visitor *visitor)
{
	const struct vm *vm = check->vm;
	visit_instance_slots(vm, object.range.start, shape_class(object.shape), visitor);
	uint32_t mirrored = shape_detail(object.shape) - 1;
	if (shape_kind(object.shape) == ITEM_MIRROR && mirrored < vm->model->classes.count)
		visit_static_slots(vm, object.range.start, mirrored, visitor);
	struct range slots = element_slots(vm, object.range, object.shape);
	uint64_t step = howmany(slots.end - slots.start, (uint64_t)vm->oop_size * SAMPLED_ELEMENTS);
	for (uint64_t slot = slots.start; slot < slots.end; slot += step * vm->oop_size)
		check_slot(check, slot);
}

struct heap_verdict check_heap(struct vm *vm, const struct heap_map *map,
			       const struct epoch_record *walked)
{
	struct check check = { .vm = vm, .map = map, .walked = walked };
	if (!walked->chunk_count || model_failed(vm->model))
		return check.verdict;
	/* The fields of Reference are skipped, because a weak reference may name a dead object. */
	const struct slot_visitor visitor = { check_slot, &check, check_roots(&check) };
	uint64_t enough =
		check.verdict.followed + LEAST_SAMPLE + heap_map_bytes(map) / BYTES_PER_SAMPLE;
	while (check.pending.count && check.verdict.followed < enough) {
		/* A hash spreads the sample over the graph, and alike in every run. */
		uint64_t hash = hash_u64(check.verdict.followed + check.pending.count);
		struct heap_item *chosen = &check.pending.items[hash % check.pending.count];
		struct heap_item object = *chosen;
		*chosen = check.pending.items[--check.pending.count];
		check_object(&check, object, &visitor);
	}
	vm->model->failed |= check.seen.failed || check.pending.failed;
	id_map_free(&check.seen);
	vector_free(&check.pending);
	return check.verdict;
}
