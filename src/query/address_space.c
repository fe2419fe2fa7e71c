#include "query/address_space.h"

#include "base/cleanup.h"
#include "hserr/words.h"
#include "index/resolve.h"

static int compare_edges(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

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
	struct answer answer;
	resolve(index, range.start, epoch, &answer);
	if (is_guess(index, &answer))
		return (struct area){ range, AREA_UNKNOWN, answer.reason };
	switch (answer.kind) {
	case KIND_OBJECT:
	case KIND_HEAP:
		return (struct area){ range, AREA_HEAP, NULL };
	case KIND_COMPILED:
	case KIND_INTERPRETER:
	case KIND_STUB:
		return (struct area){ range, AREA_CODE, NULL };
	case KIND_METADATA:
		return (struct area){ range, AREA_METADATA, NULL };
	case KIND_GC:
		return (struct area){ range, AREA_COLLECTOR, answer.what };
	case KIND_STACK:
		return (struct area){ range, AREA_STACK,
				      index_string(index,
						   index_thread(index, answer.thread)->name) };
	case KIND_NATIVE:
		return (struct area){ range,
				      !answer.module        ? AREA_ANONYMOUS
				      : is_library(&answer) ? AREA_LIBRARY
							    : AREA_FILE,
				      file_name_of(answer.module) };
	default:
		return (struct area){ range, AREA_UNMAPPED, NULL };
	}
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
	VECTOR_SORT(&edges, compare_edges);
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
