#include "heap/inspection.h"

#include "index/chains.h"

/* Strings are allowed this many characters for each element of an array's limit. */
#define CHARACTERS_PER_ELEMENT 50

struct walk {
	struct graph_reader reader;
	struct inspection inspection;
	struct member_visitor visitor;
	struct id_map opened; /* as keys: objects */
	uint64_t unreadable;
	bool ended;
	bool failed;
};

/* NOLINTBEGIN(misc-no-recursion): no deeper than MAX_INSPECT_DEPTH */
static void visit_member(struct walk *walk, struct member member);

static void visit_declared(struct walk *walk, const struct member *owner, uint32_t class_id,
			   unsigned traits)
{
	const struct index *index = walk->reader.graph->index;
	const struct class_record *class = index_class(index, class_id);
	for (uint32_t i = 0; i < class->field_count && !walk->ended; i++) {
		const struct field_record *field = index_field(index, class->first_field + i);
		if ((field->traits & (FIELD_STATIC | FIELD_INJECTED)) != traits)
			continue;
		struct value value =
			read_value(&walk->reader, owner->value.object.range.start + field->offset,
				   index_string(index, field->type));
		visit_member(walk,
			     (struct member){ owner->level + 1, field, class_id, .value = value });
	}
}

static void visit_fields(struct walk *walk, const struct member *owner)
{
	const struct graph *graph = walk->reader.graph;
	AUTO(vector_free) VECTOR(uint32_t) ancestors = { 0 };
	FOR_EACH_ANCESTOR(id, graph->index, shape_class(owner->value.object.shape))
		VECTOR_PUSH(&ancestors, id);
	walk->failed |= ancestors.failed;
	uint32_t mirrored = mirrored_class(graph, &owner->value.object);
	if (mirrored != NO_ID)
		visit_declared(walk, owner, mirrored, FIELD_STATIC);
	while (ancestors.count)
		visit_declared(walk, owner, ancestors.items[--ancestors.count], 0);
}

static void visit_elements(struct walk *walk, struct member *owner)
{
	const struct index *index = walk->reader.graph->index;
	const struct heap_item *array = &owner->value.object;
	const struct class_record *class = index_class(index, shape_class(array->shape));
	uint64_t length = array_length(class, array), count = MIN(length, walk->inspection.limit);
	for (uint64_t i = 0; i < count && !walk->ended; i++) {
		struct value value = read_value(
			&walk->reader, array->range.start + class->size + i * class->element_size,
			index_string(index, class->element_type));
		visit_member(walk,
			     (struct member){ owner->level + 1, .element = i, .value = value });
	}
	owner->elements_left_out = length - count;
}

/* Below level 0, the meaning of a string or a box says all, so it is not opened. */
static void describe_object(struct walk *walk, struct member *member)
{
	const struct heap_item *object = &member->value.object;
	member->meaning = read_meaning(&walk->reader, object,
				       walk->inspection.limit * CHARACTERS_PER_ELEMENT);
	member->is_array =
		index_class(walk->reader.graph->index, shape_class(object->shape))->element_size;
	member->is_opened = member->level <= walk->inspection.depth &&
			    !(member->level && meaning_is_known(&member->meaning)) &&
			    id_map_visit(&walk->opened, object->range.start);
}

static void visit_member(struct walk *walk, struct member member)
{
	if (member.value.kind == VALUE_OBJECT)
		describe_object(walk, &member);
	walk->unreadable +=
		value_fault(&member.value) || member.meaning.kind == MEANING_LOST_STRING;
	walk->ended |= !walk->visitor.enter(walk->visitor.context, &member);
	if (member.is_opened && member.is_array)
		visit_elements(walk, &member);
	else if (member.is_opened)
		visit_fields(walk, &member);
	walk->visitor.leave(walk->visitor.context, &member);
	walk->failed |= member.meaning.characters.failed;
	meaning_free(&member.meaning);
}
/* NOLINTEND(misc-no-recursion) */

struct error *inspect_object(const struct graph *graph, const struct heap_item *object,
			     struct inspection inspection, struct member_visitor visitor,
			     uint64_t *unreadable)
{
	struct walk walk = { { .graph = graph }, inspection, .visitor = visitor };
	visit_member(&walk, (struct member){ .value = { VALUE_OBJECT, .object = *object } });
	*unreadable = walk.unreadable;
	walk.failed |= walk.opened.failed;
	id_map_free(&walk.opened);
	return walk.failed ? error_out_of_memory() : NULL;
}
