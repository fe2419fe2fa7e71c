#include "agent/recorder.h"

#include <stdio.h>
#include <unistd.h>

#include "hotspot/gc/collector.h"

void agent_warn(const char *message)
{
	dprintf(STDERR_FILENO, "jcoreaddr agent: %s\n", message);
}

bool recorder_enter(struct recorder *recorder)
{
	pthread_mutex_lock(&recorder->lock);
	recorder->own.may_have_grown = true;
	return recorder->vm && !recorder->stopped;
}

void recorder_fail(struct recorder *recorder, struct error *err)
{
	if (recorder->failure)
		error_free(err);
	else
		recorder->failure = err;
}

const char *recorder_heap_lacks(const struct recorder *recorder)
{
	const struct vm *vm = recorder->vm;
	const char *const *missing = vm->entries.missing;
	/* A sidecar has no notes, so the agent records a heap whole or not at all. */
	const enum capability needs[] = { vm->collector ? vm->collector->capability : CAP_OBJECTS,
					  CAP_TLABS,
					  CAP_PAUSES,
					  CAP_CLASS_LIST,
					  CAP_LOADERS,
					  CAP_CDS };
	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (missing[needs[i]])
			return missing[needs[i]];
	return NULL;
}

bool recorder_can_walk(const struct recorder *recorder)
{
	const struct vm *vm = recorder->vm;
	return vm->collector && vm->collector->frees_only_in_pauses &&
	       !recorder_heap_lacks(recorder);
}

uint32_t count_collections(const struct recorder *recorder)
{
	const struct vm *vm = recorder->vm;
	return vm_get(vm, vm_static(vm, vm->entries.heap), vm->entries.heap_collections);
}

void notice_silent_collection(struct recorder *recorder)
{
	if (!recorder->pause_depth && count_collections(recorder) != recorder->collections)
		recorder->silent_until = recorder->epoch + 1;
}
