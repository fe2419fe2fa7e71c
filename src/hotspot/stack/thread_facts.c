#include "hotspot/stack/thread_facts.h"

#include "base/cleanup.h"
#include "hotspot/gc/values.h"
#include "hotspot/stack/frame_locks.h"
#include "hotspot/stack/stack_chunks.h"
#include "hotspot/vm/classes.h"

#define THREAD "java.lang.Thread"
#define HOLDER "java.lang.Thread$FieldHolder"
#define QUEUE_NODE_WORDS 6

/* JVMTI's bits of a thread's status. */
#define STATUS_ALIVE 0x001
#define STATUS_TERMINATED 0x002
#define STATUS_INDEFINITELY 0x010
#define STATUS_WITH_TIMEOUT 0x020
#define STATUS_SLEEPING 0x040
#define STATUS_IN_WAIT 0x100
#define STATUS_PARKED 0x200
#define STATUS_BLOCKED 0x400

uint64_t thread_object(const struct vm *vm, uint64_t thread, struct vm_entry member)
{
	uint64_t reference = vm_get(vm, thread, member);
	return current_object(vm, vm->entries.oop_handle.present ? memory_u64(vm->memory, reference)
								 : reference);
}

/* From JDK 19, some fields of a Thread lie in a holder object. */
static uint64_t thread_field(struct vm *vm, uint64_t thread, const char *name, size_t size)
{
	uint64_t holder = reference_field(vm, thread, THREAD, "holder");
	return memory_unsigned(vm->memory,
			       field_address(vm, holder ?: thread, holder ? HOLDER : THREAD, name),
			       size);
}

/* A virtual thread's states are numbered anew in each release, by constants of its class. */
static uint32_t virtual_status(struct vm *vm, uint64_t thread)
{
	static const struct {
		const char *constant;
		uint32_t status;
	} states[] = {
		{ "PARKED", STATUS_INDEFINITELY | STATUS_PARKED },
		{ "PINNED", STATUS_INDEFINITELY | STATUS_PARKED },
		{ "TIMED_PARKED", STATUS_WITH_TIMEOUT | STATUS_PARKED },
		{ "TIMED_PINNED", STATUS_WITH_TIMEOUT | STATUS_PARKED },
		{ "WAIT", STATUS_INDEFINITELY | STATUS_IN_WAIT },
		{ "TIMED_WAIT", STATUS_WITH_TIMEOUT | STATUS_IN_WAIT },
		{ "BLOCKED", STATUS_BLOCKED },
		{ "TERMINATED", STATUS_TERMINATED },
	};
	uint32_t class_id = ancestor_named(vm, class_of_object(vm, thread), VIRTUAL_THREAD);
	uint64_t mirror = mirror_of_klass(vm, vm->model->classes.items[class_id].address);
	uint32_t state = memory_unsigned(
		vm->memory, field_address(vm, thread, VIRTUAL_THREAD, "state"), sizeof(state));
	for (size_t i = 0; state && i < COUNT_OF(states); i++) {
		const struct field_record *constant = find_field(vm, class_id, states[i].constant);
		if (constant &&
		    memory_unsigned(vm->memory, mirror + constant->offset, sizeof(state)) == state)
			return states[i].status | STATUS_ALIVE;
	}
	return state ? STATUS_ALIVE : 0;
}

static const char *state_name(uint32_t status)
{
	if (status & STATUS_TERMINATED)
		return "TERMINATED";
	if (status & STATUS_BLOCKED)
		return "BLOCKED";
	if (status & (STATUS_INDEFINITELY | STATUS_WITH_TIMEOUT))
		return status & STATUS_WITH_TIMEOUT ? "TIMED_WAITING" : "WAITING";
	return status & STATUS_ALIVE ? "RUNNABLE" : "NEW";
}

static const char *detail_name(uint32_t status)
{
	if (status & (STATUS_BLOCKED | STATUS_IN_WAIT))
		return "on object monitor";
	return status & STATUS_SLEEPING ? "sleeping" : status & STATUS_PARKED ? "parking" : "";
}

void describe_thread_object(struct vm *vm, struct stack_record *stack)
{
	uint64_t thread = stack->object;
	stack->traits |= STACK_JAVA;
	if (!field_address(vm, thread, THREAD, "tid"))
		return;
	bool is_virtual = field_address(vm, thread, VIRTUAL_THREAD, "state");
	uint32_t status = is_virtual ? virtual_status(vm, thread)
				     : thread_field(vm, thread, "threadStatus", sizeof(status));
	stack->name = read_java_string(vm, reference_field(vm, thread, THREAD, "name"));
	stack->java_id = memory_u64(vm->memory, field_address(vm, thread, THREAD, "tid"));
	stack->state = model_string(vm->model, state_name(status));
	stack->detail = model_string(vm->model, detail_name(status));
	stack->priority = thread_field(vm, thread, "priority", sizeof(uint32_t));
	stack->traits |= is_virtual                              ? STACK_VIRTUAL | STACK_DAEMON
			 : thread_field(vm, thread, "daemon", 1) ? STACK_DAEMON
								 : 0;
}

static uint64_t monitor_object(const struct vm *vm, uint64_t monitor)
{
	return monitor ? thread_object(vm, monitor, vm->entries.monitor_object) : 0;
}

static uint32_t first_java_frame(const struct model *model, const struct stack_record *stack)
{
	for (uint32_t i = 0; i < stack->frame_count; i++)
		if (model->frames.items[stack->first_frame + i].method != NO_ID)
			return i;
	return 0;
}

static bool has_text(const struct model *model, string_id id, const char *text)
{
	return !strcmp(model_text(model, id), text);
}

static bool is_in_wait(const struct model *model, const struct stack_record *stack, uint32_t depth)
{
	uint32_t method = depth < stack->frame_count
				  ? model->frames.items[stack->first_frame + depth].method
				  : NO_ID;
	return method != NO_ID && (has_text(model, model->methods.items[method].name, "wait0") ||
				   has_text(model, model->methods.items[method].name, "wait"));
}

/*
 * A virtual thread that left its carrier points to its node in a monitor's queue. The VM does not
 * export where the node names the monitor, but the object is one that a frame has locked.
 */
static uint64_t object_of_queue_node(struct vm *vm, const struct stack_record *stack)
{
	const struct model *model = vm->model;
	uint64_t node = memory_u64(
		vm->memory, field_address(vm, stack->object, VIRTUAL_THREAD, "objectWaiter"));
	for (unsigned word = 0; node && word < QUEUE_NODE_WORDS; word++) {
		uint64_t object = monitor_object(vm, vm_pointer_at(vm, node, word));
		for (size_t i = stack->first_lock; object && i < model->locks.count; i++)
			if (model->locks.items[i].object == object)
				return object;
	}
	return 0;
}

void add_awaited_lock(struct vm *vm, struct stack_record *stack)
{
	struct model *model = vm->model;
	const struct vm_entries *entries = &vm->entries;
	uint32_t frame = first_java_frame(model, stack);
	uint64_t monitor =
		stack->address ? vm_get(vm, stack->address, entries->thread_pending_monitor) : 0;
	enum lock_relation relation =
		monitor || has_text(model, stack->state, "BLOCKED") ? LOCK_ENTERING : LOCK_WAITING;
	if (stack->address && !monitor)
		monitor = vm_get(vm, stack->address, entries->thread_waiting_monitor);
	uint64_t object =
		stack->address ? monitor_object(vm, monitor) : object_of_queue_node(vm, stack);
	if (!object && has_text(model, stack->detail, "parking")) {
		object = reference_field(vm, stack->object, THREAD, "parkBlocker");
		relation = LOCK_PARKED;
	}
	if (!push_lock(vm, object, frame, relation))
		return;

	/*
	 * The awaited lock goes first among the stack's. A frame lists a monitor that it is still
	 * entering as if it held that monitor, so that entry is dropped.
	 */
	struct lock_record *locks = model->locks.items + stack->first_lock;
	size_t held = model->locks.count - 1 - stack->first_lock, replaced = held;
	struct lock_record lock = locks[held];
	for (size_t i = held; relation == LOCK_ENTERING && !is_in_wait(model, stack, frame) && i--;)
		replaced = locks[i].object == object ? i : replaced;
	model->locks.count -= replaced != held;
	memmove(locks + 1, locks, replaced * sizeof(*locks));
	locks[0] = lock;
}

static struct lock_record *awaited_lock(struct model *model, const struct stack_record *stack)
{
	struct lock_record *first =
		stack->lock_count ? &model->locks.items[stack->first_lock] : NULL;
	return first && first->relation != LOCK_HELD ? first : NULL;
}

/* Maps held monitors, Thread objects and JavaThreads to their stacks. */
static void map_owners(struct model *model, struct id_map *monitors, struct id_map *threads)
{
	for (uint32_t id = 0; id < model->stacks.count; id++) {
		const struct stack_record *stack = &model->stacks.items[id];
		const struct lock_record *awaited = awaited_lock(model, stack);
		if (stack->object)
			id_map_put(threads, stack->object, id);
		if (stack->address && id_map_get(threads, stack->address) == NO_ID)
			id_map_put(threads, stack->address, id);
		if (stack->java_id)
			id_map_put(threads, stack->java_id, id);
		for (uint32_t i = 0; i < stack->lock_count; i++) {
			const struct lock_record *lock = &model->locks.items[stack->first_lock + i];
			/* Object.wait() gives the monitor up. */
			if (!awaited || lock->object != awaited->object)
				id_map_put(monitors, lock->object, id);
		}
	}
}

static uint32_t owner_of(struct vm *vm, const struct stack_record *stack,
			 const struct lock_record *lock, const struct id_map *monitors,
			 const struct id_map *threads)
{
	if (lock->relation == LOCK_PARKED) {
		uint64_t owner = reference_field(
			vm, lock->object, "java.util.concurrent.locks.AbstractOwnableSynchronizer",
			"exclusiveOwnerThread");
		return id_map_get(threads, owner);
	}
	uint32_t id = lock->relation == LOCK_ENTERING ? id_map_get(monitors, lock->object) : NO_ID;
	if (id != NO_ID || lock->relation != LOCK_ENTERING || !stack->address)
		return id;
	/* No frame lists what JNI has locked. The monitor names a JavaThread, or a thread's id. */
	uint64_t monitor = vm_get(vm, stack->address, vm->entries.thread_pending_monitor);
	uint64_t owner = monitor ? vm_get(vm, monitor, vm->entries.monitor_owner) : 0;
	const uint64_t last_special_owner = 2;
	return owner > last_special_owner ? id_map_get(threads, owner) : NO_ID;
}

/* Each stack awaits at most one other, so one pass along the chains finds every cycle. */
static void mark_deadlocks(struct model *model)
{
	AUTO_FREE uint32_t *visited_from = calloc(model->stacks.count + 1, sizeof(*visited_from));
	model->failed |= !visited_from;
	for (uint32_t start = 0; visited_from && start < model->stacks.count; start++) {
		uint32_t id = start;
		while (id != NO_ID && !visited_from[id]) {
			const struct lock_record *lock =
				awaited_lock(model, &model->stacks.items[id]);
			visited_from[id] = start + 1;
			id = lock ? lock->owner : NO_ID;
		}
		while (id != NO_ID && visited_from[id] == start + 1 &&
		       !(model->stacks.items[id].traits & STACK_DEADLOCKED)) {
			model->stacks.items[id].traits |= STACK_DEADLOCKED;
			id = awaited_lock(model, &model->stacks.items[id])->owner;
		}
	}
}

void find_lock_owners(struct vm *vm)
{
	struct model *model = vm->model;
	AUTO(id_map_free) struct id_map monitors = { 0 };
	AUTO(id_map_free) struct id_map threads = { 0 };
	map_owners(model, &monitors, &threads);
	for (uint32_t id = 0; id < model->stacks.count; id++) {
		struct lock_record *lock = awaited_lock(model, &model->stacks.items[id]);
		if (!lock)
			continue;
		uint32_t owner = owner_of(vm, &model->stacks.items[id], lock, &monitors, &threads);
		/* A thread that has just been given the lock has not woken yet. */
		lock->owner = owner == id ? NO_ID : owner;
	}
	model->failed |= monitors.failed || threads.failed;
	mark_deadlocks(model);
}
