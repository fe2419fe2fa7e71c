/* Epochs, and the stores that show a trace where each begins. */
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "agent/logs.h"

#define MARKERS_SIZE ((size_t)MAX_MARKED_EPOCHS * MARKER_STRIDE)
#define MAX_RESIDENT_MARKERS 64

struct error *open_markers(struct recorder *recorder, struct range *range)
{
	const size_t size = SIGNATURE_AREA_SIZE + MARKERS_SIZE;
	uint8_t *area = mmap(NULL, size, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (area == MAP_FAILED)
		return error_from_errno("cannot map the markers");
	madvise(area, size, MADV_DONTDUMP);
	madvise(area, size, MADV_NOHUGEPAGE);
	recorder->markers = area + SIGNATURE_AREA_SIZE;
	*range = (struct range){ (uintptr_t)recorder->markers, (uintptr_t)area + size };
	recorder->signature = area + hash_bytes(recorder->stamp.id, sizeof(recorder->stamp.id)) %
					     SIGNATURE_AREA_SIZE;
	VECTOR_PUSH(&recorder->model.landmarks,
		    { (uintptr_t)recorder->signature, 0, LANDMARK_SIGNATURE, 0 });
	return NULL;
}

static void store_marker(const struct recorder *recorder, bool repeat)
{
	if (!recorder->markers)
		return;
	/*
	 * Only a store to a fresh page faults, and so shows in a trace of page faults. Giving pages
	 * back interrupts every CPU that runs the JVM, so it is done for many at once, unless pages
	 * are so large that consecutive markers share one.
	 */
	uint64_t offset = marker_offset(recorder->epoch), page = sysconf(_SC_PAGESIZE);
	if (repeat || page > MARKER_SQUARE_SIDE)
		madvise((void *)(recorder->markers + offset - offset % page), page, MADV_DONTNEED);
	if (!repeat && recorder->epoch % MAX_RESIDENT_MARKERS == 0)
		madvise((void *)recorder->markers, MARKERS_SIZE, MADV_DONTNEED);
	*recorder->signature = 1;
	recorder->markers[offset + repeat] = 1;
}

void repeat_marker(struct recorder *recorder)
{
	store_marker(recorder, true);
}

uint64_t monotonic_time(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void mark_epoch(struct recorder *recorder)
{
	recorder->epoch_began_at = monotonic_time();
	struct epoch_start start = { recorder->epoch_began_at, recorder->number, recorder->phase,
				     recorder->collections, 0 };
	store_marker(recorder, false);
	if (!recorder->stopped)
		sidecar_put(&recorder->writer, ENTRY_EPOCH, &start, sizeof(start));
}

void begin_epoch(struct recorder *recorder, enum phase phase)
{
	if (recorder->epoch + 1 == MAX_MARKED_EPOCHS)
		return;
	if (recorder->epoch + 3 == MAX_MARKED_EPOCHS && !recorder->stopped)
		recorder_fail(recorder, error_new(ERROR_LIMIT, "the markers are used up"));
	recorder->epoch++;
	if (phase == PHASE_PROGRAM && recorder->phase == PHASE_COLLECTOR) {
		recorder->number++;
		recorder->first_of_number = recorder->epoch;
	}
	/* The stamp tells a core its epoch: a pause's at once, and others once written. */
	if (phase != PHASE_PROGRAM || recorder->phase != PHASE_PROGRAM)
		recorder->stamp.epoch = recorder->epoch;
	recorder->phase = phase;
	mark_epoch(recorder);
}
