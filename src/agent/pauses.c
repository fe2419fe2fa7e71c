#include "agent/pauses.h"

#include "agent/logs.h"
#include "agent/recording.h"
#include "hotspot/heap/heap.h"
#include "hotspot/hotspot.h"
#include "hotspot/vm/classes.h"

static void take_snapshot(struct recorder *recorder)
{
	struct vm *vm = recorder->vm;
	if (recorder_heap_lacks(recorder))
		hotspot_skip_heap(
			vm, "the JVM's tables lack an entry that the agent needs for the heap");
	else if (!recorder_can_walk(recorder))
		hotspot_skip_heap(vm, "this collector moves or frees objects between pauses, so "
				      "the agent recorded no heap");
	else if (!recorder->options.heap)
		hotspot_skip_heap(vm, "the agent ran with heap=off");
	else if (count_collections(recorder) != recorder->collections)
		hotspot_skip_heap(vm, SILENT_COLLECTION);
	else
		hotspot_read_heap(vm, 1, NULL);
	recorder_fail(recorder,
		      sidecar_put_snapshot(&recorder->writer, &recorder->model, recorder->number));
}

static void record_stopped_world(struct recorder *recorder)
{
	/* The walk follows pointers into memory that may be gone, so it needs new mappings. */
	if (!own_memory_refresh(&recorder->own)) {
		recorder_fail(recorder, error_from_errno("cannot read /proc/self/maps"));
		return;
	}
	if (recorder_can_walk(recorder)) {
		if (count_collections(recorder) != recorder->collections)
			hotspot_forget_addresses(recorder->vm);
		log_classes(recorder);
		log_listed_threads(recorder);
	}
	log_mappings(recorder);
	take_snapshot(recorder);
}

void begin_pause(struct recorder *recorder)
{
	if (recorder->vm && !recorder->stopped)
		notice_silent_collection(recorder);
	if (recorder->pause_depth++ || recorder->stopped)
		return;
	begin_epoch(recorder, PHASE_AGENT);
	if (recorder->vm && recorder_can_walk(recorder))
		scan_code_in_pause(recorder);
	recorder->pause_before_last = recorder->last_pause;
	recorder->last_pause = recorder->epoch;
	if (recorder->vm)
		record_stopped_world(recorder);
	if (recorder->vm && recorder_can_walk(recorder))
		recorder->listed_classes = count_listed_classes(recorder->vm);
	/* A snapshot written now is not charged to the collector, and survives its crash. */
	if (!recorder->failure)
		recorder_fail(recorder, sidecar_flush(&recorder->writer, &recorder->model));
	begin_epoch(recorder, PHASE_COLLECTOR);
}

void end_pause(struct recorder *recorder)
{
	if (!recorder->pause_depth || --recorder->pause_depth || recorder->stopped)
		return;
	if (recorder->vm) {
		recorder->collections = count_collections(recorder);
		/* Reading every class again is most of what a pause would cost with heap=off. */
		if (!recorder->listed_classes ||
		    recorder->listed_classes != count_listed_classes(recorder->vm))
			hotspot_forget_addresses(recorder->vm);
	}
	begin_epoch(recorder, PHASE_PROGRAM);
	log_watches(recorder);
}

void record_exit(struct recorder *recorder)
{
	begin_epoch(recorder, PHASE_AGENT);
	record_stopped_world(recorder);
	if (recorder->options.heap && recorder_can_walk(recorder))
		log_late_metadata(recorder);
	log_all_blobs(recorder);
	recorder_finish(recorder);
	begin_epoch(recorder, PHASE_UNRECORDED);
}
