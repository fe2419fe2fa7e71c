#include "hotspot/loaders/metaspace.h"

#include "base/cleanup.h"
#include "hotspot/loaders/arena.h"
#include "hotspot/vm/classes.h"
#include "hotspot/vm/flags.h"

/* How far before its counters a list of nodes may point to its first. */
#define NODE_LIST_WORDS 6

/* The VM's default limit is the largest size, rounded down. */
#define NO_LIMIT (UINT64_C(1) << 62)

#define NOT_FOUND "the VM's lists of metaspace chunks were not found"
#define NOT_WHOLE "a list of metaspace chunks is damaged or was being changed"
#define MISPLACED "a class lies outside the metaspace chunks that were found for its loader"

/* The class space, or the rest of metaspace. */
struct area {
	uint64_t used;
	uint64_t committed;
	uint64_t reserved;
	uint64_t arena;    /* any one with chunks */
	uint64_t counters; /* as in struct metaspace_node */
	VECTOR(struct range) reservations;
};

struct metaspace {
	struct vm *vm;
	const struct loader_data_list *data;
	struct arena_layout layout;
	struct metachunks chunks;
	struct area areas[ARENA_KIND_COUNT];
	const char *doubt; /* why the totals are not exact, or NULL */
};

static struct loader_record *loader_of(const struct metaspace *space, uint64_t loader_data)
{
	return &space->vm->model->loaders.items[id_map_get(&space->data->loaders, loader_data)];
}

static void doubt_loader(struct metaspace *space, uint64_t loader_data, const char *reason)
{
	struct loader_record *loader = loader_of(space, loader_data);
	if (loader->measure == MEASURE_EXACT)
		loader->reason = model_string(space->vm->model, reason);
	loader->measure = MEASURE_APPROXIMATE;
	space->doubt = space->doubt ?: reason;
}

static void add_arena(struct metaspace *space, uint64_t loader_data, enum arena_kind kind)
{
	struct area *area = &space->areas[kind];
	struct loader_record *loader = loader_of(space, loader_data);
	uint64_t arena = arena_of(space->vm, &space->layout, loader_data, kind);
	size_t first = space->chunks.count;
	if (arena && !read_arena(space->vm, &space->layout, arena, &space->chunks))
		doubt_loader(space, loader_data, NOT_WHOLE);
	for (size_t i = first; i < space->chunks.count; i++) {
		struct metachunk *chunk = &space->chunks.items[i];
		chunk->loader_data = loader_data;
		chunk->kind = kind;
		loader->metaspace += chunk->used;
		loader->chunk_bytes += chunk->range.end - chunk->range.start;
		area->used += chunk->used;
		if (space->vm->release.metaspace_counts_headers)
			area->used += space->layout.header_size;
		area->arena = arena;
	}
}

/* The chunk that holds an address, or NULL. Neighbouring metadata mostly shares one. */
static const struct metachunk *chunk_at(const struct metachunks *chunks, uint64_t address,
					const struct metachunk *likely)
{
	if (likely && range_contains(likely->range, address))
		return likely;
	size_t next = VECTOR_FIRST_ABOVE(chunks, range.start, address);
	return next && range_contains(chunks->items[next - 1].range, address)
		       ? &chunks->items[next - 1]
		       : NULL;
}

struct class_check {
	const struct metaspace *space;
	uint64_t loader_data;
	const struct metachunk *last;
};

static bool lies_in_place(struct class_check *check, uint64_t address)
{
	const struct vm *vm = check->space->vm;
	if (range_contains(vm->cds, address))
		return true;
	check->last = chunk_at(&check->space->chunks, address, check->last);
	/* JDK 8 does not tell where its archive is, which only the bootstrap loader uses. */
	if (!check->last)
		return vm_has(vm, VM_CDS) && !vm->cds.start &&
		       check->loader_data == check->space->data->items[0];
	return check->last->loader_data == check->loader_data;
}

static bool class_lies_in_place(struct class_check *check, const struct class_record *class)
{
	const struct vm *vm = check->space->vm;
	const struct vm_entries *entries = &vm->entries;
	if (!lies_in_place(check, class->address))
		return false;
	if (class->element_size || range_contains(vm->cds, class->address))
		return true;
	if (!lies_in_place(check, vm_get(vm, class->address, entries->klass_constants)))
		return false;
	uint64_t methods = vm_get(vm, class->address, entries->klass_methods);
	uint64_t count =
		entries->missing[CAP_METHODS] ? 0 : vm_get(vm, methods, entries->array_length);
	for (uint64_t i = 0; i < MIN(count, MAX_METHODS_PER_CLASS); i++)
		if (!lies_in_place(
			    check,
			    vm_pointer_at(vm, methods + entries->pointer_array_data.value, i)))
			return false;
	return true;
}

/* The facts that chunks are held to: none overlap, and a loader's hold all its classes. */
static void check_chunks(struct metaspace *space)
{
	const struct vm *vm = space->vm;
	VECTOR_SORT(&space->chunks, compare_by_start);
	VECTOR_FOR_EACH(chunk, &space->chunks) {
		if (chunk > space->chunks.items && chunk->range.start < chunk[-1].range.end) {
			doubt_loader(space, chunk->loader_data, NOT_WHOLE);
			doubt_loader(space, chunk[-1].loader_data, NOT_WHOLE);
		}
	}
	struct class_check check = { .space = space };
	for (uint32_t id = 0; id < vm->model->definitions.count; id++) {
		const struct class_record *class = &vm->model->classes.items[id];
		if (vm->model->definitions.items[id].loader == NO_ID)
			continue;
		check.loader_data = vm_get(vm, class->address, vm->entries.klass_loader);
		if (!class_lies_in_place(&check, class))
			doubt_loader(space, check.loader_data, MISPLACED);
	}
}

/* Adds a node and the new ones that follow it. False if the list leads to something else. */
static bool add_nodes(const struct metaspace *space, struct area *area, uint64_t address,
		      struct id_map *seen)
{
	struct metaspace_node node;
	for (; address && id_map_visit(seen, address); address = node.next) {
		if (!read_metaspace_node(space->vm, space->layout.is_elastic, address, &node))
			return false;
		VECTOR_PUSH(&area->reservations, node.reserved);
		area->reserved += node.reserved.end - node.reserved.start;
		area->committed += node.committed;
		area->counters = area->counters ?: node.counters;
	}
	return true;
}

/*
 * An elastic list has its newest node first, and no chunk may lead there. The list points to it
 * shortly before its counters, by which the nodes are then checked.
 */
static bool add_elastic_totals(const struct metaspace *space, struct area *area,
			       struct id_map *seen)
{
	const struct vm *vm = space->vm;
	for (unsigned back = 1; back <= NODE_LIST_WORDS; back++) {
		struct metaspace_node node;
		uint64_t first = memory_u64(vm->memory, area->counters - back * POINTER_SIZE);
		if (read_metaspace_node(vm, true, first, &node) && node.counters == area->counters)
			add_nodes(space, area, first, seen);
	}
	area->committed = vm_pointer_at(vm, area->counters, 1) * POINTER_SIZE;
	/* The VM's count is higher while loaders that it has unloaded wait to be freed. */
	uint64_t counted = counted_use(vm, &space->layout, area->arena);
	bool agrees = counted >= area->used && counted <= area->committed;
	area->used = agrees ? counted : area->used;
	return agrees && area->reserved == vm_pointer_at(vm, area->counters, 0) * POINTER_SIZE;
}

static bool add_totals(struct metaspace *space, enum arena_kind kind)
{
	AUTO(id_map_free) struct id_map seen = { 0 };
	struct area *area = &space->areas[kind];
	bool is_whole = true;
	VECTOR_FOR_EACH(chunk, &space->chunks)
		if (chunk->kind == kind)
			is_whole &= add_nodes(space, area, chunk->node, &seen);
	if (space->layout.is_elastic && area->arena)
		is_whole &= add_elastic_totals(space, area, &seen);
	space->vm->model->failed |= seen.failed || area->reservations.failed;
	return is_whole && area->used <= area->committed && area->committed <= area->reserved;
}

static void add_pool(struct metaspace *space, struct pool_record pool, const char *name,
		     const struct area *area)
{
	struct model *model = space->vm->model;
	pool.name = model_string(model, name);
	pool.reason = model_string(model, space->doubt);
	pool.measure = !space->chunks.count ? MEASURE_UNKNOWN
		       : space->doubt       ? MEASURE_APPROXIMATE
					    : MEASURE_EXACT;
	pool.used += area->used;
	pool.committed += area->committed;
	pool.reserved += area->reserved;
	VECTOR_FOR_EACH(range, &area->reservations)
		VECTOR_PUSH(&model->reservations, { *range, model->pools.count, 0 });
	VECTOR_PUSH(&model->pools, pool);
}

static void add_pools(struct metaspace *space)
{
	const struct area *classes = &space->areas[ARENA_CLASSES];
	uint64_t limit = vm_flag(space->vm, "MaxMetaspaceSize");
	add_pool(space,
		 (struct pool_record){ classes->used, classes->committed, classes->reserved,
				       limit < NO_LIMIT ? limit : 0, .kind = POOL_METASPACE },
		 "Metaspace", &space->areas[ARENA_GENERAL]);
	if (vm_has(space->vm, VM_COMPRESSED_CLASS_POINTERS))
		add_pool(space,
			 (struct pool_record){
				 .limit = vm_flag(space->vm, "CompressedClassSpaceSize"),
				 .kind = POOL_CLASS_SPACE },
			 "Compressed Class Space", classes);
}

static void measure(struct metaspace *space)
{
	VECTOR_FOR_EACH(loader, &space->vm->model->loaders)
		loader->measure = MEASURE_EXACT;
	VECTOR_FOR_EACH(data, space->data)
		for (enum arena_kind kind = 0; kind < ARENA_KIND_COUNT; kind++)
			add_arena(space, *data, kind);
	check_chunks(space);
	if (!space->data->is_whole)
		space->doubt = space->doubt ?: "the list of class loaders is damaged";
	for (enum arena_kind kind = 0; kind < ARENA_KIND_COUNT; kind++)
		if (!add_totals(space, kind))
			space->doubt = space->doubt ?: "its chunks disagree with the VM's totals";
}

void read_metaspace(struct vm *vm, const struct loader_data_list *data)
{
	struct metaspace space = { .vm = vm, .data = data };
	if (data->count && find_arena_layout(vm, data->items, data->count, &space.layout)) {
		measure(&space);
	} else {
		space.doubt = data->count ? NOT_FOUND : "the class loaders are unknown";
		VECTOR_FOR_EACH(loader, &vm->model->loaders)
			loader->reason = model_string(vm->model, space.doubt);
	}
	add_pools(&space);
	vm->model->failed |= space.chunks.failed;
	metachunks_free(&space.chunks);
	for (enum arena_kind kind = 0; kind < ARENA_KIND_COUNT; kind++)
		vector_free(&space.areas[kind].reservations);
}
