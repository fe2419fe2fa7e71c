/*
 * A core that is taken from outside a container has the host's ids for its threads, and the JVM
 * knows them by the container's. A thread's stack tells which is which.
 */
#include "base/cleanup.h"
#include "core/core.h"
#include "core/ranges.h"
#include "core/state.h"

struct match {
	struct dumped_thread *thread;
	uint32_t tid;
};

typedef VECTOR(struct match) match_list;

static uint32_t descriptor_word(const struct core *core, const struct dumped_thread *thread,
				uint64_t offset)
{
	uint64_t address = dump_in_descriptor(&core->dump, thread, offset, sizeof(uint32_t));
	return memory_unsigned(&core->space.memory, address, sizeof(uint32_t));
}

static bool holds_ids(const struct core *core, const match_list *matches, uint64_t offset)
{
	VECTOR_FOR_EACH(match, matches)
		if (descriptor_word(core, match->thread, offset) != match->tid)
			return false;
	return matches->count > 1;
}

/*
 * The VM does not list its collector's threads, nor the launcher's, whose id is the pid. But the C
 * library keeps each thread's id in its descriptor, at an offset that the matched threads reveal.
 */
static void adopt_from_descriptors(struct core *core, const match_list *matches)
{
	uint64_t offset = 0;
	while (offset < MAX_THREAD_DESCRIPTOR && !holds_ids(core, matches, offset))
		offset += sizeof(uint32_t);
	uint32_t outer_pid = core->dump.pid;
	VECTOR_FOR_EACH(thread, &core->dump.threads) {
		uint32_t own =
			offset < MAX_THREAD_DESCRIPTOR ? descriptor_word(core, thread, offset) : 0;
		if (own && thread->tid == outer_pid)
			core->dump.pid = own;
		thread->tid = own ?: thread->tid;
	}
}

bool core_adopt_thread_ids(struct core *core, struct known_thread *known, size_t count)
{
	if (!count)
		return true;
	AUTO(vector_free) match_list matches = { 0 };
	size_t renamed = 0;
	qsort(known, count, sizeof(*known), compare_by_start);
	VECTOR_FOR_EACH(thread, &core->dump.threads) {
		const struct known_thread *owner =
			find_range(known, count, sizeof(*known), thread->sp);
		if (owner && owner->tid && VECTOR_PUSH(&matches, { thread, owner->tid }))
			renamed += owner->tid != thread->tid;
	}
	/* In another namespace nearly all ids differ. If only a few do, those are damaged. */
	if (renamed * 2 > matches.count) {
		adopt_from_descriptors(core, &matches);
		VECTOR_FOR_EACH(match, &matches)
			match->thread->tid = match->tid;
	}
	return !matches.failed;
}
