/*
 * The objects that a ClassLoaderData holds: the loaders of classes that its own have resolved, its
 * modules, and more. The VM does not say where it keeps their handles, so that is found by a
 * search.
 */
#include "base/cleanup.h"
#include "hotspot/gc/values.h"
#include "hotspot/stack/roots.h"
#include "hotspot/vm/classes.h"

/* A block has its handles, the number of those in use, and the next block. */
#define BLOCK_HANDLES 32
#define BLOCK_USED (BLOCK_HANDLES * POINTER_SIZE)
#define BLOCK_NEXT (BLOCK_USED + POINTER_SIZE)

#define SEARCHED_WORDS 32

/* 0 if this is no block, or one that has been seen. */
static uint64_t end_of_handles(const struct vm *vm, uint64_t block, struct id_map *seen)
{
	uint64_t used = memory_unsigned(vm->memory, block + BLOCK_USED, sizeof(uint32_t));
	return block && memory_readable(vm->memory, block + BLOCK_NEXT) && used <= BLOCK_HANDLES &&
			       id_map_visit(seen, block)
		       ? block + used * POINTER_SIZE
		       : 0;
}

static bool blocks_hold(const struct vm *vm, uint64_t block, uint64_t handle)
{
	AUTO(id_map_free) struct id_map seen = { 0 };
	for (uint64_t end; (end = end_of_handles(vm, block, &seen));
	     block = memory_u64(vm->memory, block + BLOCK_NEXT))
		if (range_contains((struct range){ block, end }, handle))
			return true;
	return false;
}

/* A handle that the boot loader must have: of a class's mirror or, up to JDK 9, of its constants.
 */
static uint64_t known_handle(const struct vm *vm, uint64_t boot)
{
	const struct vm_entries *entries = &vm->entries;
	VECTOR_FOR_EACH(class, &vm->model->classes) {
		if (class->element_size ||
		    vm_get(vm, class->address, entries->klass_loader) != boot)
			continue;
		uint64_t handle =
			vm->release.mirror_behind_handle
				? vm_get(vm, class->address, entries->klass_mirror)
				: vm_get(vm, vm_get(vm, class->address, entries->klass_constants),
					 entries->pool_references);
		if (handle)
			return handle;
	}
	return 0;
}

static bool find_first_block(const struct vm *vm, uint64_t boot, uint64_t *word)
{
	uint64_t handle = known_handle(vm, boot);
	for (*word = 0; handle && *word < SEARCHED_WORDS; ++*word)
		if (blocks_hold(vm, vm_pointer_at(vm, boot, *word), handle))
			return true;
	return false;
}

/* Up to JDK 10, the loaders that one depends on are chained in Object[] pairs, next to its loader.
 */
static uint64_t chain_of_dependencies(struct vm *vm, uint64_t data)
{
	if (vm->release.loader_behind_handle)
		return 0;
	uint64_t head = current_object(
		vm, memory_u64(vm->memory, data + vm->entries.loader_object.value + POINTER_SIZE));
	return head && ancestor_named(vm, class_of_object(vm, head), "java.lang.Object[]") != NO_ID
		       ? head
		       : 0;
}

bool visit_loader_holdings(struct vm *vm, holding_visitor *visit, void *context)
{
	const struct vm_entries *entries = &vm->entries;
	AUTO(id_map_free) struct id_map seen = { 0 };
	uint64_t boot = boot_loader_data(vm), word;
	if (!boot || entries->missing[CAP_LOADERS] || !find_first_block(vm, boot, &word))
		return false;
	for (uint64_t data = vm_static(vm, entries->loader_list); data && id_map_visit(&seen, data);
	     data = vm_get(vm, data, entries->loader_next)) {
		uint64_t loader = vm_get(vm, data, entries->loader_object);
		struct holding holding = {
			.group = data == boot ? 0 : data,
			.loader = current_object(vm, vm->release.loader_behind_handle
							     ? memory_u64(vm->memory, loader)
							     : loader),
			.object = chain_of_dependencies(vm, data),
		};
		if (holding.object)
			visit(context, holding);
		uint64_t block = vm_pointer_at(vm, data, word);
		for (uint64_t end; (end = end_of_handles(vm, block, &seen));
		     block = memory_u64(vm->memory, block + BLOCK_NEXT))
			for (uint64_t handle = block; handle < end; handle += POINTER_SIZE) {
				holding.object = current_object(vm, memory_u64(vm->memory, handle));
				if (holding.object)
					visit(context, holding);
			}
		/* The list ends with the boot loader's. */
		if (data == boot)
			return !seen.failed;
	}
	return false;
}
