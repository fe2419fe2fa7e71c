/*
 * A thread's stack holds the address of its Thread, which in turn holds the thread's id and the
 * range of that stack. Its name is what its virtual method name() returns: a member for a
 * NamedThread, and a constant for the few others, such as the WatcherThread.
 */
#include "hotspot/stack/own_threads.h"

#include "base/cleanup.h"
#include "hotspot/stack/threads.h"

#define MAX_SEARCHED_STACK MIB
#define MAX_STACK_SIZE (2 * GIB)
#define MAX_VIRTUAL_METHODS 64
#define MAX_GETTER_STEPS 16
#define MAX_NAME 128

/* What NamedThread::name() gives while it has no name. Thread::name() differs only in case. */
#define NO_NAME "Unknown Thread"

struct own_thread {
	uint64_t address;
	uint32_t tid;
};

static bool is_thread_of(const struct vm *vm, uint64_t address, const struct kernel_thread *thread)
{
	if (!address || address % POINTER_SIZE || !memory_was_written(vm->memory, address) ||
	    !may_be_thread(vm, address))
		return false;
	/* Stale words on the stack itself have been seen to pass for a Thread. */
	struct range stack = thread_stack(vm, address);
	if (!range_contains(stack, thread->sp) || range_contains(stack, address) ||
	    stack.end - stack.start > MAX_STACK_SIZE)
		return false;
	uint64_t os_thread = vm_get(vm, address, vm->entries.thread_os);
	return memory_was_written(vm->memory, os_thread) &&
	       vm_get(vm, os_thread, vm->entries.os_thread_id) == thread->tid;
}

static uint64_t find_thread(const struct vm *vm, const struct kernel_thread *thread)
{
	struct span stack =
		vm->memory->view_written(vm->memory, align_up(thread->sp, POINTER_SIZE));
	size_t size = stack.bytes ? MIN(stack.size, MAX_SEARCHED_STACK) : 0;
	for (size_t at = 0; at + POINTER_SIZE <= size; at += POINTER_SIZE)
		if (is_thread_of(vm, load_u64(stack.bytes + at), thread))
			return load_u64(stack.bytes + at);
	return 0;
}

/* The one fixed address that a short method without calls loads, or 0. */
static uint64_t constant_of_method(const struct vm *vm, uint64_t thread, unsigned slot)
{
	uint64_t vtable = memory_u64(vm->memory, thread), constant = 0, other_arm = 0;
	uint64_t at = vm_pointer_at(vm, vtable, slot);
	struct code_step step;
	if (!is_near_libjvm(vm, at))
		return 0;
	for (unsigned i = 0; i < MAX_GETTER_STEPS && vm->arch->read_step(vm->memory, at, &step);
	     i++) {
		if (step.flow == STEP_CALLS || step.flow == STEP_JUMPS || step.flow == STEP_TRAPS ||
		    (constant && step.pointer))
			return 0;
		constant |= step.pointer;
		other_arm = step.flow == STEP_BRANCHES ? step.target : other_arm;
		at += step.size;
		if (step.flow == STEP_RETURNS && (constant || !other_arm))
			return constant;
		if (step.flow == STEP_RETURNS)
			at = other_arm;
	}
	return 0;
}

/* False unless the address holds a whole string of printable ASCII. */
static bool read_label(const struct vm *vm, uint64_t address, char name[MAX_NAME])
{
	if (!address || !memory_string(vm->memory, address, name, MAX_NAME))
		return false;
	size_t length = 0;
	while (name[length] >= ' ' && name[length] <= '~')
		length++;
	return length && length < MAX_NAME - 1 && !name[length];
}

static bool is_named_thread(const struct vm *vm, uint64_t thread, unsigned slot)
{
	char name[MAX_NAME];
	return read_label(vm, constant_of_method(vm, thread, slot), name) && !strcmp(name, NO_NAME);
}

/* The place of name() in every Thread's vtable, which any NamedThread shows; or NO_ID. */
static unsigned find_name_slot(const struct vm *vm, const struct own_thread *threads, size_t count)
{
	/* The low slots go first, since what lies past the end of a vtable is another class's. */
	for (unsigned slot = 0; slot < MAX_VIRTUAL_METHODS; slot++)
		for (size_t i = 0; i < count; i++)
			if (is_named_thread(vm, threads[i].address, slot))
				return slot;
	return NO_ID;
}

static string_id name_of(struct vm *vm, uint64_t thread, unsigned slot)
{
	/* NamedThread::_name is not exported, but the member after it is. */
	struct vm_entry after_name = vm->entries.named_thread_processed;
	uint64_t text = constant_of_method(vm, thread, slot);
	if (is_named_thread(vm, thread, slot) && after_name.present)
		text = memory_u64(vm->memory, thread + after_name.value - POINTER_SIZE);
	char name[MAX_NAME];
	return read_label(vm, text, name) && strcasecmp(name, NO_NAME) != 0
		       ? model_string(vm->model, name)
		       : 0;
}

void add_own_threads(struct vm *vm, const struct kernel_thread *threads, size_t count)
{
	struct model *model = vm->model;
	AUTO(id_map_free) struct id_map known = { 0 };
	AUTO(id_map_free) struct id_map names = { 0 }; /* by tid */
	AUTO(vector_free) VECTOR(struct own_thread) own = { 0 };
	VECTOR_FOR_EACH(thread, &model->threads)
		id_map_visit(&known, thread->tid);
	for (size_t i = 0; i < count && !vm->entries.missing[CAP_THREADS]; i++) {
		uint64_t address =
			id_map_visit(&known, threads[i].tid) ? find_thread(vm, &threads[i]) : 0;
		if (address)
			VECTOR_PUSH(&own, { address, threads[i].tid });
	}
	unsigned slot = find_name_slot(vm, own.items, own.count);
	VECTOR_FOR_EACH(thread, &own) {
		string_id name = slot == NO_ID ? 0 : name_of(vm, thread->address, slot);
		if (!name || !VECTOR_PUSH(&model->threads, { .name = name, .tid = thread->tid }))
			continue;
		model_region(model, REGION_STACK, thread_stack(vm, thread->address), 0,
			     model->threads.count - 1);
		id_map_put(&names, thread->tid, name);
	}
	VECTOR_FOR_EACH(stack, &model->stacks)
		if (!(stack->traits & STACK_JAVA) && id_map_get(&names, stack->tid) != NO_ID)
			stack->name = id_map_get(&names, stack->tid);
	model->failed |= known.failed || names.failed || own.failed;
}
