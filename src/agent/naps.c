/*
 * The VM queues its reports of compiled code for one thread, and wakes it for each. On busy cores
 * that costs more than the reports do, so with heap=off that thread naps while they pile up.
 * A method in the queue cannot be freed, so none is missed.
 */
#include <sys/resource.h>
#include <time.h>

#include "agent/logs.h"

#define NAP_NS (18 * NS_PER_MS)
/* The thread has other duties, and perhaps other agents. */
#define SHORTEST_WAKE_NS (2 * NS_PER_MS)

void allow_naps(struct recorder *recorder)
{
	pthread_condattr_t steady;
	/* Only where the code cache is read at exit, when reports may still be queued. */
	recorder->naps.allowed = !recorder->options.heap && recorder_can_walk(recorder) &&
				 !pthread_condattr_init(&steady) &&
				 !pthread_condattr_setclock(&steady, CLOCK_MONOTONIC) &&
				 !pthread_cond_init(&recorder->naps.alarm, &steady);
}

void interrupt_nap(struct recorder *recorder)
{
	if (recorder->naps.allowed)
		pthread_cond_broadcast(&recorder->naps.alarm);
}

/* Whether this thread has slept since the last call. */
static bool has_waited(struct naps *naps)
{
	struct rusage usage = { 0 };
	getrusage(RUSAGE_THREAD, &usage);
	bool changed = usage.ru_nvcsw != naps->waits;
	naps->waits = usage.ru_nvcsw;
	return changed;
}

static bool is_idle(struct naps *naps)
{
	/* It sleeps once the queue is empty, but under strace also in every system call. */
	return has_waited(naps) && monotonic_time() >= naps->woke_at + SHORTEST_WAKE_NS &&
	       !has_waited(naps);
}

void nap_if_idle(struct recorder *recorder)
{
	struct naps *naps = &recorder->naps;
	if (!naps->allowed || recorder->pause_depth || !is_idle(naps))
		return;
	recorder_flush(recorder);
	uint64_t until = monotonic_time() + NAP_NS;
	struct timespec deadline = { (time_t)(until / NS_PER_SECOND),
				     (long)(until % NS_PER_SECOND) };
	if (!recorder->stopped)
		pthread_cond_timedwait(&naps->alarm, &recorder->lock, &deadline);
	has_waited(naps);
	naps->woke_at = monotonic_time();
	/* What has piled up goes out with the next nap, in one frame. */
	recorder->flushed_at = naps->woke_at;
}
