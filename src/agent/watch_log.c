/* Watched objects, followed through weak references that the collector itself keeps right. */
#include "agent/logs.h"

/* The low bits of a JNI reference tell its kind; the rest is the address of its slot. */
#define REFERENCE_TAG_MASK 3

uint64_t referenced_address(const void *reference)
{
	const char *slot = (const char *)reference - ((uintptr_t)reference & REFERENCE_TAG_MASK);
	return *(const volatile uint64_t *)slot;
}

/* Whether an object has one address for a whole epoch, which only a pausing collector ensures. */
static bool can_locate(const struct recorder *recorder)
{
	return recorder->vm && !recorder->stopped && !recorder->pause_depth &&
	       recorder_can_walk(recorder);
}

/* False once the object is dead. */
static bool log_watch(struct recorder *recorder, const struct watch *watch)
{
	uint64_t address = referenced_address(watch->weak_reference);
	if (address)
		VECTOR_PUSH(&recorder->model.watches, { address, recorder->number, watch->label });
	return address;
}

void add_watch(struct recorder *recorder, const void *weak_reference, const char *label)
{
	const struct watch *watch = VECTOR_PUSH(
		&recorder->watches, { weak_reference, model_string(&recorder->model, label) });
	if (!watch)
		recorder_fail(recorder, error_out_of_memory());
	else if (can_locate(recorder))
		log_watch(recorder, watch);
}

void log_watches(struct recorder *recorder)
{
	if (!can_locate(recorder))
		return;
	size_t kept = 0;
	VECTOR_FOR_EACH(watch, &recorder->watches)
		if (log_watch(recorder, watch))
			recorder->watches.items[kept++] = *watch;
	recorder->watches.count = kept;
}
