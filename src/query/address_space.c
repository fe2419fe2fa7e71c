#include "query/address_space.h"

#include "base/cleanup.h"
#include "hserr/words.h"
#include "index/resolve.h"

/* Single compiled methods and VM structures are too small for a picture of the whole. */
static bool is_area(enum region_type type)
{
	return type <= REGION_CODE_HEAP || type == REGION_METADATA_AREA || type == REGION_STACK ||
	       type == REGION_UNKNOWN_CODE || type == REGION_MODULE_START;
}

/* Without the JVM's own records, an answer's kind is only what the memory may be. */
static bool is_guess(const struct index *index, const struct answer *answer)
{
	return answer->status == STATUS_UNKNOWN && answer->kind != KIND_UNMAPPED &&
	       !index_vm(index)->feature && !(index_vm(index)->traits & VM_FROM_LOG);
}

/* A sidecar's library that cannot be read resolves as a mapped file, so its name decides. */
static bool is_library(const struct answer *answer)
{
	const char *name = file_name_of(answer->module), *dot = strrchr(name, '.');
	return !answer->what || strstr(name, ".so.") || (dot && !strcmp(dot, ".so"));
}

static struct area area_at(const struct index *index, uint32_t epoch, struct range range)
{
	static const enum area_kind areas[KIND_COUNT] = {
		[KIND_OBJECT] = AREA_HEAP,      [KIND_HEAP] = AREA_HEAP,
		[KIND_COMPILED] = AREA_CODE,    [KIND_INTERPRETER] = AREA_CODE,
		[KIND_STUB] = AREA_CODE,        [KIND_METADATA] = AREA_METADATA,
		[KIND_GC] = AREA_COLLECTOR,     [KIND_STACK] = AREA_STACK,
		[KIND_NATIVE] = AREA_ANONYMOUS, [KIND_UNMAPPED] = AREA_UNMAPPED,
	};
	struct answer answer;
	resolve(index, range.start, epoch, &answer);
	if (is_guess(index, &answer))
		return (struct area){ range, AREA_UNKNOWN, answer.reason };
	struct area area = { range, areas[answer.kind], NULL };
	if (area.kind == AREA_COLLECTOR)
		area.name = answer.what;
	if (area.kind == AREA_STACK)
		area.name = index_string(index, index_thread(index, answer.thread)->name);
	if (area.kind == AREA_ANONYMOUS && answer.module) {
		area.kind = is_library(&answer) ? AREA_LIBRARY : AREA_FILE;
		area.name = file_name_of(answer.module);
	}
	return area;
}

void list_areas(const struct index *index, uint32_t epoch, struct area_list *areas)
{
	AUTO(vector_free) VECTOR(uint64_t) edges = { 0 };
	VECTOR_PUSH(&edges, index_vm(index)->heap_start);
	VECTOR_PUSH(&edges, index_vm(index)->heap_end);
	for (size_t id = 0; id < index_count(index, SECTION_REGIONS); id++) {
		const struct region_record *region = index_region(index, id);
		if (is_area(region->type) && region->first_epoch <= epoch &&
		    epoch <= region->last_epoch)
			VECTOR_APPEND(&edges, ((uint64_t[]){ region->start, region->end }), 2);
	}
	VECTOR_SORT(&edges, compare_by_start);
	areas->failed |= edges.failed;
	struct area *last = NULL; /* NULL after a gap */
	for (size_t i = 1; i < edges.count; i++) {
		if (edges.items[i - 1] == edges.items[i])
			continue;
		struct area next =
			area_at(index, epoch, (struct range){ edges.items[i - 1], edges.items[i] });
		if (last && next.kind == last->kind && !strcmp(next.name ?: "", last->name ?: ""))
			last->range.end = next.range.end;
		else
			last = next.kind == AREA_UNMAPPED ? NULL : VECTOR_PUSH(areas, next);
	}
}
