#include "hotspot/stack/threads.h"

#include "base/cleanup.h"
#include "hotspot/gc/values.h"
#include "hotspot/stack/thread_facts.h"
#include "hotspot/vm/members.h"

#define MAX_THREADS (1 << 20)
#define MAX_LIBJVM_SIZE (256 * MIB)

/* After so many entries that are no threads, a list's length is not believed. */
#define MAX_STRAY_ENTRIES 2

static string_id read_name(struct vm *vm, uint64_t thread)
{
	uint64_t object = thread_object(vm, thread, vm->entries.thread_object);
	return read_java_string(vm, reference_field(vm, object, "java.lang.Thread", "name"));
}

uint32_t add_thread(struct vm *vm, uint64_t thread, const char *name)
{
	const struct vm_entries *entries = &vm->entries;
	struct model *model = vm->model;
	if (!memory_readable(vm->memory, thread))
		return NO_ID;
	uint32_t tid = vm_get(vm, vm_get(vm, thread, entries->thread_os), entries->os_thread_id);
	string_id structure = describe_structure(vm, "JavaThread");
	uint32_t id = id_map_get(&vm->known, thread_identity(thread, tid));
	if (id < model->threads.count) {
		if (!vm->image.live)
			model->threads.items[id].name = read_name(vm, thread);
		return id;
	}
	id = model->threads.count;
	if (!VECTOR_PUSH(&model->threads, { thread,
					    name ? model_masked_string(model, name, strlen(name))
						 : read_name(vm, thread),
					    tid }))
		return NO_ID;
	id_map_put(&vm->known, thread_identity(thread, tid), id);
	model_region(model, REGION_STACK, thread_stack(vm, thread), 0, id);
	model_region(model, REGION_JAVA_THREAD,
		     (struct range){ thread, thread + entries->thread_size.value }, structure, id);
	return id;
}

struct range thread_stack(const struct vm *vm, uint64_t thread)
{
	uint64_t end = vm_get(vm, thread, vm->entries.thread_stack_base);
	return (struct range){ end - vm_get(vm, thread, vm->entries.thread_stack_size), end };
}

bool is_near_libjvm(const struct vm *vm, uint64_t address)
{
	uint64_t libjvm = vm->entries.thread_list.value;
	return address && MAX(address, libjvm) - MIN(address, libjvm) < MAX_LIBJVM_SIZE;
}

bool may_be_thread(const struct vm *vm, uint64_t thread)
{
	return is_near_libjvm(vm, memory_u64(vm->memory, thread));
}

static bool list_thread(struct vm *vm, struct id_map *seen, uint64_t thread)
{
	return id_map_visit(seen, thread) && may_be_thread(vm, thread) &&
	       VECTOR_PUSH(&vm->threads, { thread, NO_ID });
}

bool list_threads(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t list = vm_static(vm, entries->thread_list);
	AUTO(id_map_free) struct id_map seen = { 0 };
	vm->threads.count = 0;
	if (entries->thread_next.present) {
		for (uint64_t thread = list; thread;
		     thread = vm_get(vm, thread, entries->thread_next))
			if (!list_thread(vm, &seen, thread))
				return false;
		return true;
	}
	uint64_t count = vm_get(vm, list, entries->thread_list_length);
	uint64_t items = vm_get(vm, list, entries->thread_list_items);
	bool complete = memory_readable(vm->memory, list) && count <= MAX_THREADS;
	for (uint64_t i = 0, strays = 0; i < MIN(count, MAX_THREADS) && strays < MAX_STRAY_ENTRIES;
	     i++) {
		uint64_t thread = vm_pointer_at(vm, items, i);
		if (list_thread(vm, &seen, thread))
			continue;
		complete = false;
		/* A truncated core lacks some threads, but may have the next. */
		strays += !thread || memory_readable(vm->memory, thread);
	}
	return complete;
}

void read_threads(struct vm *vm)
{
	vm->lost_threads = vm->entries.missing[CAP_THREADS] || !list_threads(vm);
	VECTOR_FOR_EACH(thread, &vm->threads)
		thread->id = add_thread(vm, thread->address, NULL);
	if (vm->entries.missing[CAP_THREADS])
		model_note(vm->model, NOTE_PARTIAL, PART_HEAP | PART_STACKS,
			   "threads are unknown: the VM's tables lack %s",
			   vm->entries.missing[CAP_THREADS]);
	else if (vm->lost_threads)
		model_note(vm->model, NOTE_PARTIAL, PART_HEAP | PART_STACKS,
			   "the list of threads is damaged or missing; some stacks and TLABs are "
			   "unknown");
}
