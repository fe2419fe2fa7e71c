#include "trace/clock.h"

#include <inttypes.h>

#include "base/search.h"

#define NS_PER_SECOND UINT64_C(1000000000)

/* perf's own clock, or a thread that is held up, may explain a difference up to this. */
#define LARGEST_CLOCK_ERROR NS_PER_SECOND

/* A trace may go on this long after the last recorded epoch began, or ten times the run so far. */
#define LONGEST_SILENCE (60 * NS_PER_SECOND)

struct trace_clock clock_at(const struct index *index, uint32_t epoch)
{
	const struct run_record *run = index_run(index);
	struct trace_clock clock = {
		.index = index, .vm = index_vm(index), .source = CLOCK_FIXED, .epoch = epoch
	};
	if (run)
		clock.run = *run;
	return clock;
}

static bool is_marker(const struct trace_clock *clock, const struct access *access)
{
	/* A read is no marker: a file may have been mapped there before the agent was loaded. */
	return range_contains(clock->run.markers, access->address) &&
	       (access->traits & ACCESS_MODIFIES) != ACCESS_READS;
}

static uint32_t marked_epoch(const struct trace_clock *clock, const struct access *access)
{
	return MIN(epoch_of_marker(access->address - clock->run.markers.start),
		   clock->run.marked_epochs);
}

/* Whether a marker repeats the current epoch, rather than starting a new one. */
static bool repeats(const struct trace_clock *clock, const struct access *access)
{
	return (access->address - clock->run.markers.start) % MARKER_STRIDE;
}

static uint64_t start_time(const struct trace_clock *clock, uint32_t epoch)
{
	return index_epoch(clock->index, epoch)->time;
}

/* The agent's last snapshot is taken as the VM exits, and no pause follows it. */
static bool ends_with_exit(const struct trace_clock *clock)
{
	return index_epoch(clock->index, clock->run.marked_epochs - 1)->phase == PHASE_AGENT;
}

static uint64_t last_start(const struct trace_clock *clock)
{
	return start_time(clock, clock->run.marked_epochs - 1);
}

static uint64_t latest_plausible_time(const struct trace_clock *clock)
{
	return last_start(clock) +
	       MAX(LONGEST_SILENCE, 10 * (last_start(clock) - start_time(clock, 0)));
}

static bool is_time_of_run(const struct trace_clock *clock, uint64_t time)
{
	return time >= start_time(clock, 0) &&
	       time <= (ends_with_exit(clock) ? last_start(clock) : latest_plausible_time(clock));
}

bool clock_start_from(struct trace_clock *clock, const struct access *access)
{
	if ((access->traits & ACCESS_HAS_TIME) && is_time_of_run(clock, access->time)) {
		clock->source = CLOCK_TIMESTAMPS;
		clock->epoch = 0;
		clock->end = ends_with_exit(clock) ? latest_plausible_time(clock) : UINT64_MAX;
	} else if (is_marker(clock, access)) {
		uint32_t epoch = marked_epoch(clock, access);
		clock->source = CLOCK_MARKERS;
		clock->epoch = epoch - (epoch && !repeats(clock, access));
	}
	return clock->source != CLOCK_FIXED;
}

static uint32_t epoch_at_time(const struct trace_clock *clock, uint64_t time)
{
	uint32_t count = clock->run.marked_epochs, next = clock->epoch + 1;
	if (clock->epoch < count && start_time(clock, clock->epoch) <= time &&
	    (next == count || time < start_time(clock, next)))
		return clock->epoch;
	size_t later = FIRST_INDEX_WHERE(epoch, count, start_time(clock, epoch) > time);
	return later ? later - 1 : 0;
}

static void follow_time(struct trace_clock *clock, const struct access *access,
			struct trace_counts *counts)
{
	if (!(access->traits & ACCESS_HAS_TIME))
		return;
	clock->epoch = epoch_at_time(clock, access->time);
	const struct vm_record *vm = clock->vm;
	if (UNLIKELY(access->time > clock->end) &&
	    range_contains((struct range){ vm->heap_start, vm->heap_end }, access->address))
		counts->clock_error = MAX(counts->clock_error, access->time - last_start(clock));
	if (!is_marker(clock, access) || repeats(clock, access) ||
	    marked_epoch(clock, access) == clock->run.marked_epochs)
		return;
	/* The agent reads the clock just before it stores a marker. */
	uint64_t expected = start_time(clock, marked_epoch(clock, access));
	/* perf prints microseconds unless it is asked for more. */
	const uint64_t rounding = 1000;
	uint64_t error = access->time + rounding < expected
				 ? MAX(expected - access->time, TOLERATED_CLOCK_ERROR + 1)
				 : access->time + rounding - expected;
	counts->clock_error = MAX(counts->clock_error, error);
}

struct error *clock_refusal(const struct trace_counts *counts)
{
	if (counts->clock_error <= LARGEST_CLOCK_ERROR)
		return NULL;
	return error_new(ERROR_WRONG_INPUT,
			 "its timestamps do not fit the run: they are up to %" PRIu64
			 " s off the agent's, which are of CLOCK_MONOTONIC",
			 counts->clock_error / NS_PER_SECOND);
}

static void follow_marker(struct trace_clock *clock, const struct access *access,
			  struct trace_counts *counts)
{
	uint32_t epoch = marked_epoch(clock, access),
		 expected = clock->epoch + !repeats(clock, access);
	counts->missed_markers |= epoch > expected && epoch < clock->run.marked_epochs;
	clock->epoch = MAX(clock->epoch, epoch);
}

void place_events(struct trace_clock *clock, struct block *block, struct trace_counts *counts)
{
	if (clock->source == CLOCK_FIXED)
		return;
	VECTOR_FOR_EACH(event, &block->events) {
		if (clock->source == CLOCK_TIMESTAMPS)
			follow_time(clock, &event->access, counts);
		else if (UNLIKELY(is_marker(clock, &event->access)))
			follow_marker(clock, &event->access, counts);
		event->epoch = clock->epoch;
	}
}
