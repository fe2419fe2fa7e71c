/* Has a heap walked and checked, and makes an epoch of the result. */
#include "hotspot/heap/heap.h"

#include <inttypes.h>
#include <stdio.h>

#include "hotspot/gc/collector.h"
#include "hotspot/gc/read_map.h"
#include "hotspot/gc/values.h"
#include "hotspot/heap/heap_check.h"
#include "hotspot/heap/moves.h"
#include "hotspot/vm/classes.h"

struct heap_reading {
	struct vm *vm;
	struct heap_map map;
	struct epoch_record epoch;
	size_t first_chunk_data;
	struct heap_verdict verdict;
	bool saw_compaction;
	progress_report *progress;
};

struct unparsed_bytes {
	uint64_t damaged;
	uint64_t unfinished; /* because the VM was at work there */
};

static struct unparsed_bytes count_unparsed(const struct model *model,
					    const struct epoch_record *epoch)
{
	struct unparsed_bytes bytes = { 0 };
	for (size_t i = 0; i < epoch->chunk_count && !model_failed(model); i++) {
		const struct chunk_record *record = &model->chunks.items[epoch->first_chunk + i];
		struct chunk chunk;
		if (!model_chunk(model, record, &chunk))
			continue;
		for (size_t j = 0; j < chunk.header.palette_count; j++) {
			const struct palette_entry *entry = &chunk.palette[j];
			if (entry->shape == shape_of(ITEM_UNPARSED, NO_ID, UNPARSED_ALLOCATING))
				bytes.unfinished += entry->words * HEAP_WORD;
			else if (shape_kind(entry->shape) == ITEM_UNPARSED ||
				 shape_kind(entry->shape) == ITEM_DOUBTFUL)
				bytes.damaged += entry->words * HEAP_WORD;
		}
	}
	return bytes;
}

/*
 * Detects a compaction, which updates references first and the bounds of spaces last: a class's
 * mirror then seems to lie outside every space.
 */
static bool has_lost_mirrors(const struct heap_reading *reading)
{
	const struct vm *vm = reading->vm;
	if (!vm_has(vm, VM_IN_COLLECTION) || reading->map.copying)
		return false;
	for (uint32_t id = 0; id < vm->model->classes.count; id++) {
		uint64_t mirror = mirror_of_klass(vm, vm->model->classes.items[id].address);
		if (mirror && class_is_present(vm, id) && !heap_map_space(&reading->map, mirror))
			return true;
	}
	return false;
}

/* Forgets the chunks of a walk. */
static void rewind_walk(struct heap_reading *reading)
{
	struct model *model = reading->vm->model;
	model->chunks.count = reading->epoch.first_chunk;
	model->chunk_data.count = reading->first_chunk_data;
	reading->epoch.chunk_count = 0;
}

static void walk_heap(struct heap_reading *reading, unsigned jobs)
{
	struct vm *vm = reading->vm;
	struct model *model = vm->model;
	struct epoch_record *epoch = &reading->epoch;
	struct reachable *reachable = find_reachable(vm, &reading->map);
	reading->saw_compaction |= walk_in_pieces(
		&(struct heap_walk){ vm, &reading->map, reachable, reading->progress, jobs });
	reachable_free(reachable);
	epoch->chunk_count = model->chunks.count - epoch->first_chunk;
	if (epoch->chunk_count)
		qsort(model->chunks.items + epoch->first_chunk, epoch->chunk_count,
		      sizeof(struct chunk_record), compare_by_start);
	vm->references_in_flux |= reading->saw_compaction;
	reading->verdict = vm->references_in_flux ? (struct heap_verdict){ 0 }
						  : check_heap(vm, &reading->map, epoch);
}

/* Whether the collector's marks agree with the walk. They never do after a compaction. */
static bool marks_hold(const struct heap_reading *reading)
{
	const struct vm *vm = reading->vm;
	bool used = false;
	VECTOR_FOR_EACH(space, &reading->map.spaces)
		used |= space->marked_until > space->record.start;
	return !used || (!reading->saw_compaction && !reading->verdict.unmarked &&
			 (!vm->collector->confirms_marks ||
			  vm->collector->confirms_marks(vm, &reading->map)));
}

/* Our own marking searches all of a process's memory, which would stall a live JVM. */
static const char *walk_live_heap(struct heap_reading *reading)
{
	if (needs_marking(&reading->map))
		return "the agent did not find the collector's marks";
	walk_heap(reading, 1);
	if (marks_hold(reading) && !reading->verdict.lost)
		return NULL;
	rewind_walk(reading);
	return "what the agent read of the heap contradicted itself";
}

static void walk_dumped_heap(struct heap_reading *reading, unsigned jobs)
{
	walk_heap(reading, jobs);
	if (marks_hold(reading))
		return;
	/* In a pause it is normal for the marks to be between two states. */
	if (!vm_has(reading->vm, VM_IN_COLLECTION))
		model_note(reading->vm->model, NOTE_WARNING, PART_HEAP,
			   "what was found of %s's marks contradicts the heap, and was not used",
			   reading->vm->collector->name);
	rewind_walk(reading);
	heap_map_drop_marks(&reading->map);
	walk_heap(reading, jobs);
}

static void add_notes(const struct heap_reading *reading)
{
	struct model *model = reading->vm->model;
	bool moving = vm_has(reading->vm, VM_IN_COLLECTION);
	VECTOR_FOR_EACH(space, &reading->map.spaces)
		moving |= space_is_moving(reading->vm, space);
	if (moving)
		model_note(model, NOTE_WARNING, PART_HEAP,
			   "the core was taken in the middle of a collection");
	if (reading->saw_compaction)
		model_note(model, NOTE_PARTIAL, PART_HEAP,
			   "a full collection was compacting the heap; objects that it had half "
			   "overwritten are not counted");
	if (reading->verdict.lost)
		model_note(model, NOTE_PARTIAL, PART_HEAP,
			   "%" PRIu64 " of %" PRIu64
			   " references that were tried lead to no object, "
			   "the first at 0x%" PRIx64 "; the heap is damaged or was misread, so "
			   "objects may be missing",
			   reading->verdict.lost, reading->verdict.followed,
			   reading->verdict.first_lost);
	if (reading->map.damaged_spaces)
		model_note(
			model, NOTE_PARTIAL, PART_HEAP,
			"the bounds of %zu heap spaces are damaged or missing; their objects are "
			"not counted",
			reading->map.damaged_spaces);
	struct unparsed_bytes unparsed = count_unparsed(model, &reading->epoch);
	if (unparsed.damaged)
		model_note(model, NOTE_PARTIAL, PART_HEAP,
			   "%" PRIu64
			   " bytes of the heap could not be parsed or may be stale; objects there "
			   "are not counted",
			   unparsed.damaged);
	if (unparsed.unfinished)
		model_note(model, NOTE_WARNING, PART_HEAP,
			   "%" PRIu64
			   " bytes of the heap were being allocated and could not be parsed",
			   unparsed.unfinished);
}

static void add_epoch(struct heap_reading *reading)
{
	struct model *model = reading->vm->model;
	VECTOR_FOR_EACH(space, &reading->map.spaces)
		VECTOR_PUSH(&model->spaces, space->record);
	reading->epoch.space_count = model->spaces.count - reading->epoch.first_space;
	VECTOR_FOR_EACH(buffer, &reading->map.buffers)
		if (buffer->kind == ITEM_TLAB && buffer->start < buffer->top &&
		    !reading->vm->image.live)
			VECTOR_PUSH(&model->landmarks, { buffer->top, 0, LANDMARK_TLAB_TOP, 0 });
	if (reading->map.damaged_spaces)
		reading->epoch.unknown_reason =
			model_string(model, "the bounds of some heap spaces are lost");
	VECTOR_PUSH(&model->epochs, reading->epoch);
	add_notes(reading);
}

void hotspot_skip_heap(struct vm *vm, const char *reason)
{
	VECTOR_PUSH(&vm->model->epochs, { .unknown_reason = model_string(vm->model, reason) });
}

void hotspot_read_heap(struct vm *vm, unsigned jobs, progress_report *progress)
{
	struct model *model = vm->model;
	const char *missing = vm->collector ? vm->entries.missing[vm->collector->capability] : NULL;
	if (!vm->collector || missing) {
		char reason[256];
		if (missing)
			snprintf(reason, sizeof(reason),
				 "%s's heap is unknown: the VM's tables lack %s",
				 vm->collector->name, missing);
		else
			snprintf(reason, sizeof(reason),
				 "the heap is unknown: its collector is not supported");
		model_note(model, NOTE_PARTIAL, PART_HEAP, "%s", reason);
		hotspot_skip_heap(vm, reason);
		return;
	}

	struct heap_reading reading = {
		.vm = vm,
		.progress = progress,
		.epoch = { .first_chunk = model->chunks.count, .first_space = model->spaces.count },
		.first_chunk_data = model->chunk_data.count,
	};
	struct heap_map *map = &reading.map;
	heap_map_read(map, vm);
	find_moves(vm, map);
	model->failed |= map->buffers.failed || map->arrays.failed || map->claims.failed;
	reading.saw_compaction = has_lost_mirrors(&reading);
	vm->references_in_flux = reading.saw_compaction;
	VECTOR_FOR_EACH(space, &map->spaces)
		vm->references_in_flux |= space->moving_from != 0;

	const char *failure = NULL;
	if (vm->image.live)
		failure = walk_live_heap(&reading);
	else
		walk_dumped_heap(&reading, jobs);
	if (failure)
		hotspot_skip_heap(vm, failure);
	else
		add_epoch(&reading);
	heap_map_free(map);
}
