#include "trace/provenance.h"

#include <inttypes.h>

#include "trace/history.h"

/* The first accesses are all resolved, and after them one in each stride. */
#define FULLY_TRIED 1024
#define SAMPLE_STRIDE 509

/* Pin and QEMU count threads from 0, so only numbers between these two can be the kernel's ids. */
#define FIRST_THREADS 64
#define LARGEST_TID (4 * MIB)

#define KERNEL_START (UINT64_C(1) << 63)

#define ENOUGH_TO_JUDGE_BY 100

/* Stacks and code move from run to run, and most accesses of any trace are to them. */
static bool is_mostly_unmapped(uint64_t unmapped, uint64_t total)
{
	return (total - unmapped) * 10 < total;
}

bool provenance_begin(struct provenance *provenance, const struct index *index)
{
	provenance->index = index;
	if (index_run(index))
		provenance->agent = index_run(index)->agent;
	for (size_t id = 0; id < index_count(index, SECTION_LANDMARKS); id++) {
		const struct landmark_record *landmark = index_landmark(index, id);
		if (landmark->kind == LANDMARK_SIGNATURE && index_run(index)) {
			uint64_t end = index_run(index)->markers.start;
			provenance->signatures = (struct range){ end - SIGNATURE_AREA_SIZE, end };
			provenance->signature = landmark->address;
		}
	}
	provenance->first_tid = first_started_tid(index);
	for (size_t id = 0; id < index_count(index, SECTION_THREADS); id++)
		id_map_visit(&provenance->tids, index_thread(index, id)->tid);
	return !provenance->tids.failed;
}

void provenance_free(struct provenance *provenance)
{
	id_map_free(&provenance->tids);
}

/* Gives the thread whose stack holds the address, or NO_ID. */
static uint32_t try_address(const struct index *index, uint64_t address, struct sample *sample)
{
	struct answer answer;
	if (address >= KERNEL_START)
		return NO_ID;
	resolve(index, address, LAST_EPOCH, &answer);
	sample->tried++;
	sample->foreign += answer.kind == KIND_UNMAPPED;
	return answer.kind == KIND_STACK ? answer.thread : NO_ID;
}

static void try_access(struct provenance *provenance, const struct access *access, bool has_tids)
{
	const struct index *index = provenance->index;
	uint32_t owner = try_address(index, access->address, &provenance->data);
	if (access->traits & ACCESS_HAS_PC)
		try_address(index, access->pc, &provenance->pcs);
	/* The threads that a JVM starts with have low numbers in any count, and never end. */
	if (has_tids && access->traits & ACCESS_HAS_THREAD && owner != NO_ID &&
	    index_thread(index, owner)->tid - provenance->first_tid < FIRST_THREADS) {
		provenance->threads.tried++;
		provenance->threads.foreign +=
			access->thread > FIRST_THREADS && access->thread <= LARGEST_TID &&
			id_map_get(&provenance->tids, access->thread) == NO_ID;
	}
}

static bool is_other_signature(const struct provenance *provenance, const struct access *access)
{
	return range_contains(provenance->signatures, access->address) &&
	       access->address != provenance->signature &&
	       (access->traits & ACCESS_MODIFIES) != ACCESS_READS &&
	       (!(access->traits & ACCESS_HAS_PC) || range_contains(provenance->agent, access->pc));
}

void provenance_add(struct provenance *provenance, const struct block *block,
		    const struct dialect *dialect)
{
	if (dialect->any_hex || !block->events.count)
		return;
	/* perf may watch from outside a container, where threads have other ids. */
	bool has_tids = dialect->syntax->parse != parse_perf_script &&
			dialect->syntax->parse != parse_perf_mem;
	uint64_t first = provenance->accesses;
	provenance->accesses += block->events.count;
	for (uint64_t number = first; number < provenance->accesses; number++) {
		if (number >= FULLY_TRIED)
			number = roundup(number, SAMPLE_STRIDE);
		if (number < provenance->accesses)
			try_access(provenance, &block->events.items[number - first].access,
				   has_tids);
	}
	for (size_t i = 0; provenance->signature && i < block->events.count; i++)
		provenance->has_other_signature |=
			is_other_signature(provenance, &block->events.items[i].access);
}

static struct error *refuse_unmapped(struct sample sample, const char *what)
{
	if (sample.tried < ENOUGH_TO_JUDGE_BY || !is_mostly_unmapped(sample.foreign, sample.tried))
		return NULL;
	return error_new(ERROR_WRONG_INPUT,
			 "it is a trace of another run: %" PRIu64 " of the %" PRIu64
			 " %s that were tried are outside this process's address space",
			 sample.foreign, sample.tried, what);
}

struct error *provenance_refusal(const struct provenance *provenance, bool is_whole)
{
	if (provenance->has_other_signature)
		return error_new(ERROR_WRONG_INPUT,
				 "it is a trace of another run: its agent stores to another "
				 "signature than the one that wrote this sidecar");
	if (provenance->threads.tried >= ENOUGH_TO_JUDGE_BY &&
	    provenance->threads.foreign == provenance->threads.tried)
		return error_new(
			ERROR_WRONG_INPUT,
			"it is a trace of another run: threads that this process did not "
			"have use its stacks; if their ids are not the kernel's, skip that "
			"column with --columns");
	/* A script that starts the JVM may come first in a trace. A log may lack mappings. */
	if (!is_whole || index_vm(provenance->index)->traits & VM_MAPPINGS_MISSING)
		return NULL;
	/* Data may since have been unmapped, so code is the better witness. */
	return provenance->pcs.tried ? refuse_unmapped(provenance->pcs, "pcs")
				     : refuse_unmapped(provenance->data, "addresses");
}

bool counts_suggest_other_run(const struct trace_counts *counts)
{
	return is_mostly_unmapped(counts->unmapped_data + counts->unmapped_pcs,
				  counts->accesses + counts->with_pc) ||
	       (counts->accesses >= ENOUGH_TO_JUDGE_BY &&
		is_mostly_unmapped(counts->unmapped_data, counts->accesses));
}
