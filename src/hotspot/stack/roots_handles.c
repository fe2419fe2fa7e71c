/* The VM exports where its stores of handles are, but not their layout, so each is validated. */
#include "hotspot/gc/values.h"
#include "hotspot/stack/frame_slots.h"
#include "hotspot/stack/roots.h"

#define BLOCK_HANDLES 32

/* An OopStorage starts with its name and its array of blocks. */
#define STORAGE_BLOCKS POINTER_SIZE
#define ARRAY_COUNT POINTER_SIZE
#define ARRAY_ITEMS (3 * POINTER_SIZE)
#define MAX_STORAGE_BLOCKS (UINT64_C(1) << 24)
#define MAX_STORAGES 32

/* A block has its handles, a bit for each that is in use, and then its owner. */
#define STORAGE_HANDLES 64

/* libjvm's variables lie within this distance of any one of them. */
#define STATIC_DATA_REACH (2 * MIB)

struct handle_scan {
	const struct vm *vm;
	struct root_visitor visitor;
	struct root root;
	struct id_map seen; /* as keys: blocks */
};

static void visit_handle(struct handle_scan *scan, uint64_t handle)
{
	const struct vm *vm = scan->vm;
	scan->root.object = memory_u64(vm->memory, handle);
	if (scan->root.object && scan->root.object != vm_static(vm, vm->entries.deleted_handle))
		scan->visitor.visit(scan->visitor.context, scan->root);
}

/* A block that is not full ends the part of a chain that is in use. */
static void visit_blocks(struct handle_scan *scan, uint64_t block)
{
	const struct vm *vm = scan->vm;
	for (uint64_t top = BLOCK_HANDLES;
	     block && top == BLOCK_HANDLES && id_map_visit(&scan->seen, block);
	     block = vm_get(vm, block, vm->entries.handles_next)) {
		top = vm_get(vm, block, vm->entries.handles_top);
		for (uint64_t i = 0; top <= BLOCK_HANDLES && i < top; i++)
			visit_handle(scan, block + i * POINTER_SIZE);
	}
}

/* PushLocalFrame() sets the blocks in use aside. The link to them lies two words past `_next`. */
static void visit_local_frames(struct handle_scan *scan, uint64_t block)
{
	const struct vm *vm = scan->vm;
	while (block && id_map_get(&scan->seen, block) == NO_ID && !scan->seen.failed) {
		visit_blocks(scan, block);
		block = memory_u64(vm->memory,
				   block + vm->entries.handles_next.value + 2 * POINTER_SIZE);
	}
}

/*
 * A call from native code into Java sets the caller's handles aside in a JavaCallWrapper, whose
 * first two members are the thread and those handles.
 */
static void visit_local_handles(struct handle_scan *scan, const struct stack_record *stack)
{
	const struct vm *vm = scan->vm;
	visit_local_frames(scan, vm_get(vm, stack->address, vm->entries.thread_handles));
	for (uint32_t i = 1; i + 1 < stack->frame_count; i++) {
		const struct frame_record *frame = &vm->model->frames.items[stack->first_frame + i];
		if (frame[-1].kind != FRAME_STUB || frame->kind != FRAME_NATIVE)
			continue;
		/* This native frame called the call stub, whose frame points to the wrapper. */
		uint64_t wrapper =
			frame_slot(vm, callee_fp(vm, frame->sp), vm->arch->slots.call_wrapper);
		if (memory_u64(vm->memory, wrapper) == stack->address)
			visit_local_frames(scan, vm_pointer_at(vm, wrapper, 1));
	}
}

static bool storage_name(const struct vm *vm, uint64_t storage, char *name, size_t size)
{
	uint64_t array = memory_u64(vm->memory, storage + STORAGE_BLOCKS);
	uint64_t count = memory_u64(vm->memory, array + ARRAY_COUNT);
	uint64_t first = memory_u64(vm->memory, array + ARRAY_ITEMS);
	return memory_readable(vm->memory, array) && count <= memory_u64(vm->memory, array) &&
	       count <= MAX_STORAGE_BLOCKS &&
	       (!count || vm_pointer_at(vm, first, STORAGE_HANDLES + 1) == storage) &&
	       memory_string(vm->memory, memory_u64(vm->memory, storage), name, size) && *name;
}

/*
 * False if the address is not that of an OopStorage. Weak storages keep nothing alive and are
 * skipped; their names contain "weak" or "Table".
 */
static bool visit_storage(struct handle_scan *scan, uint64_t storage)
{
	const struct vm *vm = scan->vm;
	char name[64];
	if (!storage_name(vm, storage, name, sizeof(name)))
		return false;
	uint64_t array = memory_u64(vm->memory, storage + STORAGE_BLOCKS);
	bool is_strong = !strcasestr(name, "weak") && !strstr(name, "Table");
	for (uint64_t i = 0; is_strong && i < memory_u64(vm->memory, array + ARRAY_COUNT); i++) {
		uint64_t block = vm_pointer_at(vm, array + ARRAY_ITEMS, i);
		if (vm_pointer_at(vm, block, STORAGE_HANDLES + 1) != storage)
			return false;
		uint64_t used = id_map_visit(&scan->seen, block)
					? vm_pointer_at(vm, block, STORAGE_HANDLES)
					: 0;
		for (; used; used &= used - 1)
			visit_handle(scan, block + __builtin_ctzll(used) * POINTER_SIZE);
	}
	return true;
}

/* Visits the storages that an array lists on one side of a place. */
static void visit_neighbours(struct handle_scan *scan, uint64_t place, int64_t step)
{
	for (int i = 1; i < MAX_STORAGES; i++)
		if (!visit_storage(scan, vm_pointer_at(scan->vm, place, step * i)))
			return;
}

static bool is_start_of_space(const struct model *model, uint64_t address)
{
	VECTOR_FOR_EACH(space, &model->spaces)
		if (space->start == address)
			return true;
	return false;
}

/*
 * Searches libjvm's variables. In older releases some of them point straight to the VM's own
 * objects. Newer releases use OopStorages, listed in one array with that of JNI's global handles.
 */
static void visit_variables(struct handle_scan *scan, uint64_t globals)
{
	const struct vm *vm = scan->vm;
	uint64_t near = vm->entries.global_handles.value;
	for (uint64_t address = near - STATIC_DATA_REACH; address < near + STATIC_DATA_REACH;) {
		struct span span = vm->memory->view_written(vm->memory, address);
		uint64_t size = MIN(span.size, near + STATIC_DATA_REACH - address);
		for (uint64_t at = 0; span.bytes && at + POINTER_SIZE <= size; at += POINTER_SIZE) {
			uint64_t value = load_u64(span.bytes + at), place = address + at;
			if (vm->release.has_plain_roots && range_contains(vm_heap(vm), value) &&
			    !is_start_of_space(vm->model, value))
				scan->visitor.visit(scan->visitor.context,
						    (struct root){ value, ROOT_VM, NO_ID, NO_ID,
								   .approximate = true });
			if (vm->entries.storage_size.present && value == globals) {
				visit_neighbours(scan, place, -1);
				visit_neighbours(scan, place, 1);
			}
		}
		address = align_up(address + size, POINTER_SIZE);
	}
}

const char *visit_handle_roots(const struct vm *vm, struct root_visitor visitor)
{
	if (vm->entries.missing[CAP_HANDLES])
		return "JNI's handles and the VM's own";
	struct handle_scan scan = { vm, visitor,
				    .root = { 0, ROOT_JNI_GLOBAL, NO_ID, NO_ID, false } };
	uint64_t globals = vm_static(vm, vm->entries.global_handles);
	bool whole = memory_readable(vm->memory, globals);
	if (vm->entries.storage_size.present)
		whole = visit_storage(&scan, globals);
	else
		visit_blocks(&scan, globals);
	scan.root.kind = ROOT_VM;
	if (whole)
		visit_variables(&scan, globals);
	scan.root.kind = ROOT_JNI_LOCAL;
	for (scan.root.stack = 0; scan.root.stack < vm->model->stacks.count; scan.root.stack++)
		if (vm->model->stacks.items[scan.root.stack].address)
			visit_local_handles(&scan, &vm->model->stacks.items[scan.root.stack]);
	whole &= !scan.seen.failed;
	id_map_free(&scan.seen);
	return whole ? NULL : "JNI's global handles and the VM's own";
}

uint64_t resolved_references(const struct vm *vm, uint64_t klass)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t pool = vm_get(vm, klass, entries->klass_constants),
		 cache = vm_get(vm, pool, entries->pool_cache);
	uint64_t handle = entries->pool_references.present
				  ? vm_get(vm, pool, entries->pool_references)
			  : cache && entries->cache_references.present
				  ? memory_u64(vm->memory, cache + entries->cache_references.value)
				  : 0;
	return handle ? current_object(vm, memory_u64(vm->memory, handle)) : 0;
}
