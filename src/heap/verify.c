#include "heap/verify.h"

#include "heap/verify_heap.h"
#include "index/resolve.h"

static void read_notes(struct verification *result, const struct index *index)
{
	for (size_t i = 0; i < index_count(index, SECTION_NOTES); i++) {
		const struct note_record *note = index_note(index, i);
		bool partial = note->severity == NOTE_PARTIAL;
		result->partial |= partial && note->parts & (PART_HEAP | PART_CODE);
		/* A note of damage concerns one part. A note about both means missing memory. */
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
static bool name_is_missing(const struct target *target, uint64_t name)
{
	struct answer answer;
	resolve(target_index(target), name, LAST_EPOCH, &answer);
	return answer.module && !memory_readable(target_memory(target), name);
}

static void verify_code(const struct target *target, const struct health *health,
			struct verification *result)
{
	const struct index *index = target_index(target);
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
		if (result->lacks_memory ||
		    !memory_readable(target_memory(target), region->start) ||
		    name_is_missing(target, health_blob_name(health, region->start)))
			result->missing_bytes += region->end - region->start;
		else if (health->allocating)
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
	return COMPARE(MAX(a->problem, PROBLEM_SIZE), MAX(b->problem, PROBLEM_SIZE))
		       ?: COMPARE(a->place, b->place);
}

static const char *const skipped_checks[] = {
	[HEAP_EVACUATING] =
		"the collector was moving objects, so only those that classes and threads "
		"reach were checked, and their references only for leaving the heap",
	[HEAP_EMPTYING_EDEN] = "a young collection was under way, so only eden was checked, and "
			       "its references only for leaving the heap",
	[HEAP_IN_FLUX] = "a collector's pause was rewriting headers and references, so "
			 "the heap was not checked",
	[HEAP_UNREAD] = "the heap could not be read, so it was not checked",
	[HEAP_WITHOUT_VM] = "the JVM could not be read, so nothing was checked",
};

struct error *verify(const struct target *target, unsigned jobs, struct verification *result)
{
	AUTO(health_free) struct health health = { 0 };
	struct error *err = health_read(target, &health);
	read_notes(result, target_index(target));
	result->skipped = skipped_checks[health.condition];
	if (err || health.condition == HEAP_WITHOUT_VM)
		return err;
	if (health.condition < HEAP_IN_FLUX)
		err = verify_heap(target, &health, jobs, result);
	verify_code(target, &health, result);
	VECTOR_SORT(&result->findings, compare_findings);
	return !err && result->findings.failed ? error_out_of_memory() : err;
}
