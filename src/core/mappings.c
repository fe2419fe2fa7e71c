#include "core/mappings.h"

#include "base/cleanup.h"
#include "core/stacks.h"
#include "core/state.h"

/* gcore calls every segment readable. A JVM always has some that are not, as its guard pages. */
static bool tells_unreadable(const struct dump *dump)
{
	VECTOR_FOR_EACH(segment, &dump->segments)
		if (!segment->flags)
			return true;
	return false;
}

/* The kernel lists shared memory and huge pages under the names of files that do not exist. */
static bool is_real_file(const char *path)
{
	return strcmp(path, "/anon_hugepage (deleted)") != 0 &&
	       strcmp(path, "/dev/zero (deleted)") != 0;
}

/* Merges the two ascending lists, and cuts a mapping wherever one of the other list starts or ends.
 */
void core_open_ledger(const struct core *core, struct ledger *ledger)
{
	const struct dump *dump = &core->dump;
	const struct range none = { UINT64_MAX, UINT64_MAX };
	/* Anonymous memory that can only be read is as good as unknown in a JVM. */
	uint32_t anonymous_access = PF_W | PF_X | (tells_unreadable(dump) ? PF_R : 0);
	uint64_t at = 0;
	for (size_t s = 0, m = 0; s < dump->segments.count || m < dump->mappings.count;) {
		struct range segment =
			s < dump->segments.count ? dump->segments.items[s].range : none;
		struct range file = m < dump->mappings.count ? dump->mappings.items[m].range : none;
		at = MAX(at, MIN(segment.start, file.start));
		bool in_segment = segment.start <= at, in_file = file.start <= at;
		uint64_t end = MIN(in_segment ? segment.end : segment.start,
				   in_file ? file.end : file.start);
		uint32_t flags = in_segment ? dump->segments.items[s].flags : PF_R;
		VECTOR_PUSH(ledger, { { at, end },
				      in_file && is_real_file(dump->mappings.items[m].path)
					      ? MEMORY_MAPPED_FILES
					      : MEMORY_OTHER,
				      in_file ? flags : flags & anonymous_access });
		at = end;
		s += segment.end <= at;
		m += file.end <= at;
	}
}

void core_describe_threads(const struct core *core, struct model *model)
{
	describe_native_threads(&core->dump, model);
}

uint64_t core_heap_file(const struct core *core, struct claims *mappings)
{
	AUTO(vector_free) struct claims parts = { 0 };
	VECTOR_FOR_EACH(mapping, &core->dump.mappings) {
		if (!strstr(mapping->path, "java_heap"))
			continue;
		VECTOR_PUSH(mappings, mapping->range);
		VECTOR_PUSH(&parts,
			    { mapping->offset, mapping->offset + range_size(mapping->range) });
	}
	mappings->failed |= parts.failed;
	VECTOR_SORT(&parts, compare_by_start);
	uint64_t bytes = 0, covered = 0;
	VECTOR_FOR_EACH(part, &parts) {
		bytes += MAX(part->end, covered) - MAX(part->start, covered);
		covered = MAX(covered, part->end);
	}
	return bytes;
}

uint64_t core_page_size(const struct core *core)
{
	return core->dump.page_size;
}

struct range core_vm_data(const struct core *core)
{
	return core->libjvm.module ? module_data(core->libjvm.module) : (struct range){ 0 };
}

uint64_t core_vm_start(const struct core *core)
{
	return core->libjvm.module ? core->libjvm.module->range.start : 0;
}
