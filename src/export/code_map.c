#include "export/code_map.h"

#include "index/chains.h"
#include "view/frames.h"
#include "view/label.h"

typedef VECTOR(uint64_t) edge_list;

/* Every address at which one piece may end or begin. */
static void find_edges(const struct index *index, uint32_t epoch, edge_list *edges)
{
	for (size_t id = 0; id < index_count(index, SECTION_REGIONS); id++) {
		const struct region_record *region = index_region(index, id);
		struct range range = { region->start, region->end };
		if (region->type < REGION_COMPILED || region->type > REGION_CODELET ||
		    epoch < region->first_epoch || epoch > region->last_epoch)
			continue;
		if (region->type == REGION_COMPILED)
			range = (struct range){ index_code(index, region->owner)->start,
						index_code(index, region->owner)->end };
		VECTOR_PUSH(edges, range.start);
		VECTOR_PUSH(edges, range.end);
	}
	VECTOR_SORT(edges, compare_by_start);
}

static bool is_code(const struct answer *answer)
{
	if (answer->kind == KIND_COMPILED)
		return answer->part == AT_CODE;
	return answer->kind == KIND_INTERPRETER || (answer->kind == KIND_STUB && !answer->what);
}

static void mark_other_tenants(const struct index *index, struct code_map *map)
{
	for (size_t id = 0; id < index_count(index, SECTION_CODES); id++) {
		const struct code_record *code = index_code(index, id);
		size_t first = VECTOR_FIRST_ABOVE(map, range.end, code->start);
		for (size_t i = first; i < map->count && map->items[i].range.start < code->end; i++)
			map->items[i].has_other_tenant |= map->items[i].answer.code != id;
	}
}

void map_code(const struct index *index, uint32_t epoch, struct code_map *map)
{
	AUTO(vector_free) edge_list edges = { 0 };
	find_edges(index, epoch, &edges);
	map->failed |= edges.failed;
	for (size_t i = 1; i < edges.count; i++) {
		struct code_piece piece = { .range = { edges.items[i - 1], edges.items[i] } };
		resolve(index, piece.range.start, epoch, &piece.answer);
		if (piece.range.start < piece.range.end && is_code(&piece.answer))
			VECTOR_PUSH(map, piece);
	}
	mark_other_tenants(index, map);
}

void piece_name(struct text *text, const struct index *index, const struct code_piece *piece)
{
	if (piece->answer.kind == KIND_COMPILED)
		method_text(text, index, index_code(index, piece->answer.code)->method);
	else
		label_name(text, index, &piece->answer);
}

bool next_stretch(const struct index *index, const struct code_piece *piece,
		  struct code_stretch *stretch)
{
	const struct code_record *code = index_code(index, piece->answer.code);
	uint32_t count = index_records(index, SECTION_PCS, code->first_pc, code->pc_count)
				 ? code->pc_count
				 : 0;
	uint64_t start = MAX(stretch->range.end, piece->range.start);
	stretch->range = (struct range){ start, piece->range.end };
	stretch->scope = NO_ID;
	while (stretch->next_pc < count) {
		const struct pc_record *pc = index_pc(index, code->first_pc + stretch->next_pc);
		uint64_t end = MIN(code->start + pc->offset, MIN(code->stubs, piece->range.end));
		if (end <= start) {
			stretch->next_pc++;
			continue;
		}
		stretch->range.end = end;
		stretch->scope = pc->scope;
		/* The prologue belongs to the outermost method, even before an inlined call. */
		struct range before_call = { start, end - MIN(pc->exact_bytes, end - start) };
		if (pc->exact_bytes && range_contains(before_call, entry_of(code))) {
			stretch->range = before_call;
			FOR_EACH_SCOPE(scope, index, pc->scope)
				stretch->scope = scope;
		}
		break;
	}
	return start < piece->range.end;
}

void read_chain(const struct index *index, uint32_t innermost, scope_chain *chain)
{
	chain->count = 0;
	FOR_EACH_SCOPE(scope, index, innermost)
		VECTOR_PUSH(chain, scope);
}
