#include "heap/verify.h"

#include "heap/verify_heap.h"
#include "hotspot/gc/collector.h"
#include "hotspot/gc/read_map.h"
#include "hotspot/heap/moves.h"
#include "index/resolve.h"

static void read_notes(struct verification *result, const struct index *index)
{
	for (size_t i = 0; i < index_count(index, SECTION_NOTES); i++) {
		const struct note_record *note = index_note(index, i);
		bool partial = note->severity == NOTE_PARTIAL;
		result->partial |= partial && note->parts & (PART_HEAP | PART_CODE);
		/* Damage to the heap or to code concerns only that part. */
		result->lacks_memory |=
			partial && note->parts & PART_HEAP && note->parts & PART_CODE;
	}
}

static const char *entry_fault(const struct code_record *code)
{
	struct range instructions = { code->start, code->end };
	if (code->state != CODE_IN_USE || (range_contains(instructions, code->entry) &&
					   range_contains(instructions, code->verified_entry)))
		return NULL;
	return "an entry point of this compiled method lies outside its code";
}

/* A blob's name is in libjvm's read-only data, which a core may omit. */
static bool name_is_missing(const struct vm *vm, const struct index *index, uint64_t blob)
{
	uint64_t name = vm_get(vm, blob, vm->entries.blob_name);
	struct answer answer;
	resolve(index, name, LAST_EPOCH, &answer);
	return answer.module && !memory_readable(vm->memory, name);
}

/* `busy`: a thread is in the VM, where it may be writing a blob. */
static void verify_code(struct verification *result, const struct index *index, bool busy)
{
	for (size_t i = 0; i < index_count(index, SECTION_REGIONS); i++) {
		const struct region_record *region = index_region(index, i);
		const char *reason = NULL;
		if (region->type == REGION_UNKNOWN_CODE)
			reason = index_string(index, region->name);
		else if (region->type == REGION_COMPILED)
			reason = entry_fault(index_code(index, region->owner));
		result->blobs += region->type == REGION_COMPILED || region->type == REGION_BLOB;
		if (!reason)
			continue;
		if (result->lacks_memory || !memory_readable(result->vm->memory, region->start) ||
		    name_is_missing(result->vm, index, region->start))
			result->missing_bytes += region->end - region->start;
		else if (busy)
			result->busy_bytes += region->end - region->start;
		else
			VECTOR_PUSH(&result->findings, { .extent = { region->start, region->end },
							 .place = region->start,
							 .reason = reason,
							 .class_id = NO_ID,
							 .problem = PROBLEM_CODE });
	}
}

/* One bad header can spoil many references, so headers come first. */
static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	int order = COMPARE(MAX(a->problem, PROBLEM_SIZE), MAX(b->problem, PROBLEM_SIZE));
	return order ? order : COMPARE(a->place, b->place);
}

/* Open buffers for copies prove a young collection. Other pauses may be compacting. */
static bool whole_heap_in_flux(struct vm *vm, struct heap_map *map)
{
	VECTOR_FOR_EACH(space, &map->spaces)
		if (space->traits & SPACE_LINKED_MARKS)
			return true;
	if (!vm_has(vm, VM_IN_COLLECTION))
		return false;
	enum capability collector = vm->collector->capability;
	if (collector == CAP_G1 || collector == CAP_PARALLEL)
		find_moves(vm, map);
	return !map->copying;
}

struct error *verify(struct vm *vm, const struct index *index, unsigned jobs,
		     struct verification *result)
{
	AUTO(heap_map_free) struct heap_map map = { 0 };
	struct error *err = NULL;
	result->vm = vm;
	read_notes(result, index);
	if (!vm) {
		result->skipped = "the JVM could not be read, so nothing was checked";
		return NULL;
	}
	bool has_heap = index_epoch(index, LAST_EPOCH)->space_count;
	/* The walk has read the same map, so this adds nothing to the index's tables. */
	if (has_heap)
		heap_map_read(&map, vm);
	if (!has_heap)
		result->skipped = "the heap could not be read, so it was not checked";
	else if (whole_heap_in_flux(vm, &map))
		result->skipped = "a collector's pause was rewriting headers and references, so "
				  "the heap was not checked";
	else
		err = verify_heap(result, index, &map, jobs);
	verify_code(result, index, map.allocating);
	VECTOR_SORT(&result->findings, compare_findings);
	bool failed = result->findings.failed || vm->model->failed || vm->class_ids.failed;
	return !err && failed ? error_out_of_memory() : err;
}

void verification_free(struct verification *result)
{
	vector_free(&result->findings);
}
