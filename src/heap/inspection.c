#include "heap/inspection.h"

#include "heap/roles.h"
#include "index/by_name.h"

/* Strings are allowed this many characters for each element of an array's limit. */
#define CHARACTERS_PER_ELEMENT 50

struct walk {
	struct collection_reader collections;
	const struct graph *graph;
	struct inspection inspection;
	struct member_visitor visitor;

	/*
	 * As keys: objects. If entries are shown beside the fields that hold them, they have the
	 * second set, so that neither view hides an object from the other.
	 */
	struct id_map opened[2];
	bool is_in_entries;

	struct inspection_faults faults;
	bool ended;
	bool failed;
};

struct entry_listing {
	struct walk *walk;
	const struct member *owner;
	uint64_t count;
};

static struct graph_reader *reader_of(struct walk *walk)
{
	return &walk->collections.fields.reader;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than MAX_INSPECT_DEPTH */
static void visit_member(struct walk *walk, struct member member);

static void visit_field(struct walk *walk, const struct member *owner, uint32_t class_id,
			const struct field_record *field)
{
	struct value value =
		read_value(reader_of(walk), owner->value.object.range.start + field->offset,
			   index_string(walk->graph->index, field->type));
	visit_member(walk, (struct member){ owner->level + 1, MEMBER_FIELD, field, class_id,
					    .value = value });
}

static void visit_declared(struct walk *walk, const struct member *owner, uint32_t class_id,
			   unsigned traits)
{
	const struct index *index = walk->graph->index;
	const struct class_record *class = index_class(index, class_id);
	for (uint32_t i = 0; i < class->field_count && !walk->ended; i++) {
		const struct field_record *field = index_field(index, class->first_field + i);
		if ((field->traits & (FIELD_STATIC | FIELD_INJECTED)) == traits)
			visit_field(walk, owner, class_id, field);
	}
}

/* The defaults of a Properties are no entries of it, though getProperty() finds them. */
static void visit_defaults(struct walk *walk, const struct member *owner)
{
	struct field_reader *fields = &walk->collections.fields;
	struct value properties = cast_value(walk->graph, owner->value, "java.util.Properties");
	if (field_value(fields, properties, "defaults").kind != VALUE_OBJECT)
		return;
	uint32_t id = shape_class(properties.object.shape);
	visit_field(walk, owner, id, field_called(fields, id, "defaults"));
}

/* The class whose fields, with those of its superclasses, the contents stand for; or NO_ID. */
static uint32_t class_of_contents(const struct walk *walk, const struct member *member)
{
	const struct index *index = walk->graph->index;
	uint32_t own = shape_class(member->value.object.shape);
	if (walk->inspection.wants_all_fields)
		return NO_ID;
	if (member->throwable.chain.count)
		return ancestor_called(index, own, THROWABLE);
	if (member->meaning.kind == MEANING_BUILDER)
		return own;
	if (!member->is_collection)
		return NO_ID;
	FOR_EACH_ANCESTOR(id, index, own)
		if (id == member->collection.base ||
		    (is_collection_part(index, id) && is_platform_class(index, id)))
			return id;
	return NO_ID;
}

static void visit_fields(struct walk *walk, const struct member *owner)
{
	const struct graph *graph = walk->graph;
	uint32_t hidden = class_of_contents(walk, owner);
	AUTO(vector_free) VECTOR(uint32_t) ancestors = { 0 };
	FOR_EACH_ANCESTOR(id, graph->index, shape_class(owner->value.object.shape)) {
		if (id == hidden)
			break;
		VECTOR_PUSH(&ancestors, id);
	}
	walk->failed |= ancestors.failed;
	const struct member_group group = { GROUP_FIELDS, .owner = owner };
	walk->visitor.begin_group(walk->visitor.context, &group);
	uint32_t mirrored = mirrored_class(graph, &owner->value.object);
	if (mirrored != NO_ID)
		visit_declared(walk, owner, mirrored, FIELD_STATIC);
	if (hidden != NO_ID)
		visit_defaults(walk, owner);
	while (ancestors.count)
		visit_declared(walk, owner, ancestors.items[--ancestors.count], 0);
	walk->visitor.end_group(walk->visitor.context, &group);
}

static void visit_elements(struct walk *walk, const struct member *owner)
{
	uint64_t length = element_count(walk->graph, owner->value);
	bool shows_only_bytes = owner->has_bytes && !walk->inspection.wants_all_fields;
	uint64_t count = shows_only_bytes ? 0 : MIN(length, walk->inspection.limit);
	const struct member_group group = {
		GROUP_ELEMENTS, owner,
		.left_out = length - (shows_only_bytes ? owner->bytes.count : count)
	};
	walk->visitor.begin_group(walk->visitor.context, &group);
	for (uint64_t i = 0; i < count && !walk->ended; i++)
		visit_member(walk,
			     (struct member){ owner->level + 1, MEMBER_ELEMENT, .element = i,
					      .value = element_value(&walk->collections.fields,
								     owner->value, i) });
	walk->visitor.end_group(walk->visitor.context, &group);
}

static bool visit_entry(void *context, const struct collection_entry *entry)
{
	struct entry_listing *listing = context;
	struct walk *walk = listing->walk;
	struct member member = { listing->owner->level + 1, MEMBER_ELEMENT,
				 .element = listing->count++ };
	if (listing->owner->collection.kind == COLLECTION_MAP) {
		member.role = MEMBER_KEY;
		member.value = entry->key;
		visit_member(walk, member);
		member.role = MEMBER_VALUE;
	}
	member.value = entry->value;
	visit_member(walk, member);
	return listing->count < walk->inspection.limit && !walk->ended;
}

static void visit_entries(struct walk *walk, const struct member *owner)
{
	struct member_group group = { GROUP_ENTRIES, .owner = owner };
	struct entry_listing listing = { walk, owner, 0 };
	bool was_in_entries = walk->is_in_entries;
	walk->is_in_entries = walk->inspection.wants_all_fields;
	walk->visitor.begin_group(walk->visitor.context, &group);
	group.census = collection_visit(&walk->collections, &owner->collection,
					walk->inspection.limit ? visit_entry : NULL, &listing);
	group.left_out = group.census.count - listing.count;
	walk->faults.collections += group.census.fault != NULL;
	walk->visitor.end_group(walk->visitor.context, &group);
	walk->is_in_entries = was_in_entries;
}

/* If the core lacks some of the bytes, the elements are shown instead, and say which. */
static void read_bytes(struct walk *walk, struct member *member)
{
	struct range all = element_range(walk->graph, &member->value.object);
	size_t count = MIN(all.end - all.start, walk->inspection.limit * BYTES_PER_ROW);
	char *bytes = count ? VECTOR_APPEND(&member->bytes, NULL, count) : NULL;
	member->has_bytes =
		!count || (bytes && memory_read(walk->graph->memory, all.start, bytes, count));
}

/* Below level 0, the meaning of a string or a box says all, so it is not opened. */
static void describe_object(struct walk *walk, struct member *member)
{
	const struct inspection *wants = &walk->inspection;
	const struct heap_item *object = &member->value.object;
	uint64_t most_characters = wants->limit * CHARACTERS_PER_ELEMENT;
	member->meaning = read_meaning(reader_of(walk), object, most_characters);
	member->is_opened = member->level <= wants->depth &&
			    !(member->level && meaning_is_known(&member->meaning)) &&
			    id_map_visit(&walk->opened[walk->is_in_entries], object->range.start);
	if (!wants->wants_contents || member->meaning.kind != MEANING_NONE)
		return;
	member->meaning = read_builder_text(reader_of(walk), object, most_characters);
	member->is_collection = collection_open(&walk->collections, object, &member->collection);
	if (member->is_opened && is_instance(walk->graph, member->value, THROWABLE))
		throwable_read(&walk->collections, object, wants->limit, most_characters,
			       &member->throwable);
	if (member->is_opened && is_instance(walk->graph, member->value, "byte[]"))
		read_bytes(walk, member);
}

static void visit_member(struct walk *walk, struct member member)
{
	if (member.value.kind == VALUE_OBJECT)
		describe_object(walk, &member);
	walk->faults.values +=
		throwable_faults(&member.throwable) +
		(value_fault(&member.value) || member.meaning.kind == MEANING_LOST_STRING);
	walk->ended |= !walk->visitor.enter(walk->visitor.context, &member);
	if (member.is_opened && member.is_collection)
		visit_entries(walk, &member);
	if (member.is_opened &&
	    index_class(walk->graph->index, shape_class(member.value.object.shape))->element_size)
		visit_elements(walk, &member);
	else if (member.is_opened)
		visit_fields(walk, &member);
	walk->visitor.leave(walk->visitor.context, &member);
	walk->failed |= member.meaning.characters.failed || member.bytes.failed ||
			member.throwable.traces.failed;
	meaning_free(&member.meaning);
	throwable_free(&member.throwable);
	vector_free(&member.bytes);
}
/* NOLINTEND(misc-no-recursion) */

struct error *inspect_value(const struct graph *graph, const struct named_value *place,
			    struct inspection inspection, struct member_visitor visitor,
			    struct inspection_faults *faults)
{
	struct walk walk = { .collections.fields.reader.graph = graph,
			     .graph = graph,
			     .inspection = inspection,
			     .visitor = visitor };
	visit_member(
		&walk,
		(struct member){ .field = place->value.kind == VALUE_OBJECT ? NULL : place->field,
				 .declared_in = place->declared_in,
				 .value = place->value });
	*faults = walk.faults;
	walk.failed |= collection_reader_failed(&walk.collections);
	collection_reader_free(&walk.collections);
	for (size_t i = 0; i < COUNT_OF(walk.opened); i++) {
		walk.failed |= walk.opened[i].failed;
		id_map_free(&walk.opened[i]);
	}
	return walk.failed ? error_out_of_memory() : NULL;
}
