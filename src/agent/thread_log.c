/* Threads and their stacks, which the C library hands to later threads. */
#include "agent/logs.h"
#include "hotspot/stack/threads.h"

static void close_thread(struct recorder *recorder, uint32_t id, uint32_t last_epoch)
{
	struct recorded_thread *thread = &recorder->threads.items[id];
	if (thread->group != NO_ID)
		put_ending(recorder, ENTRY_CLOSE, thread->group, last_epoch);
	thread->group = NO_ID;
}

/* Records a thread. If it is `starting` on a stack that another had, a new epoch parts the two. */
static uint32_t log_thread(struct recorder *recorder, uint64_t address, const char *name,
			   bool starting)
{
	uint32_t id = add_thread(recorder->vm, address, name);
	if (id != recorder->threads.count)
		return id;
	uint64_t stack_end = thread_stack(recorder->vm, address).end;
	uint32_t previous = id_map_get(&recorder->stack_users, stack_end);
	uint32_t first_epoch = recorder->first_of_number;
	if (previous != NO_ID && recorder->threads.items[previous].group != NO_ID) {
		if (starting) {
			begin_epoch(recorder, recorder->phase);
			first_epoch = recorder->epoch;
		}
		close_thread(recorder, previous, MAX(first_epoch, 1) - 1);
	}
	if (VECTOR_PUSH(&recorder->threads, { put_group(recorder, first_epoch), 0 }))
		id_map_put(&recorder->stack_users, stack_end, id);
	else
		recorder_fail(recorder, error_out_of_memory());
	return id;
}

void log_listed_threads(struct recorder *recorder)
{
	struct vm *vm = recorder->vm;
	list_threads(vm);
	VECTOR_FOR_EACH(thread, &vm->threads) {
		thread->id = log_thread(recorder, thread->address,
					recorder_can_walk(recorder) ? NULL : "", false);
		if (thread->id < recorder->threads.count)
			recorder->threads.items[thread->id].last_listed = recorder->epoch + 1;
	}
	for (uint32_t id = 0; id < recorder->threads.count; id++)
		if (recorder->threads.items[id].last_listed <= recorder->epoch)
			close_thread(recorder, id, recorder->epoch);
}

void find_jni_env_offset(struct recorder *recorder, const void *jni_env)
{
	VECTOR_FOR_EACH(thread, &recorder->vm->threads)
		if ((uintptr_t)jni_env - thread->address < recorder->vm->entries.thread_size.value)
			recorder->jni_env_offset = (uintptr_t)jni_env - thread->address;
}

void log_starting_thread(struct recorder *recorder, const void *jni_env, const char *name)
{
	if (recorder->jni_env_offset)
		log_thread(recorder, (uintptr_t)jni_env - recorder->jni_env_offset, name, true);
}
