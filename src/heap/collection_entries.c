/* Walks the arrays, chains and trees in which collections keep their entries. */
#include "heap/collection.h"

/*
 * Every node is looked up among those seen. Past the first ones only a sample is remembered, which
 * still ends a cycle within that many steps, and needs less than a byte for a node.
 */
#define NODES_ALL_REMEMBERED 65536
#define NODES_PER_SAMPLE 64

/* The hashes by which a ConcurrentHashMap marks the first node of a bucket. */
enum {
	BUCKET_MOVED = -1,
	BUCKET_TREE = -2,
	BUCKET_RESERVED = -3,
};

#define UNREADABLE "a part of it cannot be read"

struct walk {
	struct field_reader *fields;
	const struct collection *collection;
	const struct collection_type *type;
	entry_visitor *visit;
	void *context;
	struct collection_census census;
	uint64_t most; /* entries after which to stop */

	struct value stand_in;
	uint64_t collected; /* entries whose weak key is gone */
	uint64_t nodes;
	struct id_map seen;
	bool is_cyclic;
	bool failed;
};

static const struct value null_value = { .kind = VALUE_NULL };

static void note_fault(struct walk *walk, const char *fault)
{
	walk->census.fault = walk->census.fault ?: fault;
}

static struct value own_field(struct walk *walk, const char *name)
{
	return field_value(walk->fields, walk->collection->store, name);
}

static uint64_t slot_count(struct walk *walk, struct value array)
{
	const struct graph *graph = walk->fields->reader.graph;
	if (array.kind != VALUE_NULL &&
	    (array.kind != VALUE_OBJECT ||
	     !index_class(graph->index, shape_class(array.object.shape))->element_size))
		note_fault(walk, UNREADABLE);
	return element_count(graph, array);
}

static struct value unmasked(const struct walk *walk, struct value value)
{
	return is_same_object(value, walk->stand_in) ? null_value : value;
}

/* The key is the element, unless the store is a map. */
static void add_entry(struct walk *walk, struct value key, struct value value)
{
	walk->census.count++;
	if (!walk->visit)
		return;
	struct collection_entry entry = { unmasked(walk, key), unmasked(walk, value) };
	if (walk->collection->kind != COLLECTION_MAP)
		entry = (struct collection_entry){ null_value,
						   walk->collection->traits & SHOWS_VALUES
							   ? entry.value
							   : entry.key };
	if (!walk->visit(walk->context, &entry))
		walk->visit = NULL;
}

/* False at the end of a chain, and where it cannot go on. */
static bool enter_node(struct walk *walk, struct value node)
{
	if (value_fault(&node))
		note_fault(walk, UNREADABLE);
	if (node.kind != VALUE_OBJECT || walk->is_cyclic || walk->seen.failed ||
	    walk->census.count >= walk->most)
		return false;
	if (id_map_get(&walk->seen, node.object.range.start) != NO_ID) {
		note_fault(walk, "its links lead to one node twice");
		walk->is_cyclic = walk->nodes >= NODES_ALL_REMEMBERED;
		return false;
	}
	if (++walk->nodes < NODES_ALL_REMEMBERED || walk->nodes % NODES_PER_SAMPLE == 0)
		id_map_put(&walk->seen, node.object.range.start, 0);
	return true;
}

/*
 * Besides null, a node may hold itself once it is removed. In a LinkedTransferQueue, a node that is
 * not data stands for a waiting consumer.
 */
static bool is_vacant(struct walk *walk, struct value node, struct value key, struct value value)
{
	struct value is_data = field_value(walk->fields, node, "isData");
	return key.kind == VALUE_NULL || is_same_object(key, node) ||
	       (walk->type->value && value.kind == VALUE_NULL) ||
	       (is_data.kind == VALUE_BOOLEAN && !is_data.integer);
}

static void add_node(struct walk *walk, struct value node)
{
	const struct collection_type *type = walk->type;
	if (!has_field(walk->fields, node, type->key)) {
		note_fault(walk, "a link leads to an object that is no node");
		return;
	}
	/* Past the last visit, most nodes only have to be counted. */
	if (!walk->visit && !(type->traits & (WEAK_KEYS | SKIPS_VACANT))) {
		walk->census.count++;
		return;
	}
	struct value key = field_value(walk->fields, node, type->key);
	struct value value =
		type->value ? field_value(walk->fields, node, type->value) : null_value;
	if (type->traits & WEAK_KEYS && key.kind == VALUE_NULL)
		walk->collected++;
	else if (!(type->traits & SKIPS_VACANT && is_vacant(walk, node, key, value)))
		add_entry(walk, key, value);
}

static void walk_chain(struct walk *walk, struct value node)
{
	for (; enter_node(walk, node); node = field_value(walk->fields, node, walk->type->link))
		add_node(walk, node);
}

static struct value first_node(struct walk *walk)
{
	struct value node = own_field(walk, walk->type->store);
	/* The head of a skip list is an index over its nodes. */
	if (has_field(walk->fields, node, "down"))
		return field_value(walk->fields, node, "node");
	if (!(walk->type->traits & HEAD_MAY_LAG))
		return node;
	for (struct value before = node; enter_node(walk, before);
	     before = field_value(walk->fields, before, "prev"))
		node = before;
	id_map_clear(&walk->seen);
	walk->nodes = 0;
	return node;
}

/*
 * While a ConcurrentHashMap grows, each bucket that has moved is two buckets of the next table.
 * NOLINTNEXTLINE(misc-no-recursion): each table is twice as long as the one before it */
static void walk_bucket(struct walk *walk, struct value table, uint64_t i)
{
	struct field_reader *fields = walk->fields;
	struct value node = element_value(fields, table, i);
	struct value hash = field_value(fields, node, "hash");
	bool is_marked = hash.kind == VALUE_INTEGER && hash.integer < 0 &&
			 has_field(fields, walk->collection->store, "nextTable");
	if (!is_marked) {
		walk_chain(walk, node);
	} else if (hash.integer == BUCKET_TREE) {
		walk_chain(walk, field_value(fields, node, "first"));
	} else if (hash.integer != BUCKET_RESERVED) {
		struct value next = field_value(fields, node, "nextTable");
		uint64_t length = slot_count(walk, table);
		if (hash.integer != BUCKET_MOVED || slot_count(walk, next) != 2 * length) {
			note_fault(walk, UNREADABLE);
			return;
		}
		walk_bucket(walk, next, i);
		walk_bucket(walk, next, i + length);
	}
}

static void walk_buckets(struct walk *walk)
{
	struct value table = own_field(walk, walk->type->store);
	uint64_t length = slot_count(walk, table);
	for (uint64_t i = 0; i < length; i++)
		walk_bucket(walk, table, walk->type->traits & FROM_THE_END ? length - 1 - i : i);
}

static void walk_tree(struct walk *walk)
{
	AUTO(vector_free) VECTOR(struct value) ancestors = { 0 };
	for (struct value node = own_field(walk, walk->type->store);;) {
		for (; enter_node(walk, node); node = field_value(walk->fields, node, "left"))
			VECTOR_PUSH(&ancestors, node);
		if (!ancestors.count || ancestors.failed)
			break;
		node = ancestors.items[--ancestors.count];
		add_node(walk, node);
		node = field_value(walk->fields, node, "right");
	}
	walk->failed |= ancestors.failed;
}

static void walk_array(struct walk *walk)
{
	struct value array = own_field(walk, walk->type->store);
	uint64_t length = slot_count(walk, array);
	uint64_t size = MIN((uint64_t)MAX(walk->collection->size, 0), length), i = 0;
	for (; i < size && walk->visit; i++)
		add_entry(walk, element_value(walk->fields, array, i), null_value);
	walk->census.count = size;
	for (i = size; i < length && !walk->census.fault; i++)
		if (element_value(walk->fields, array, i).kind != VALUE_NULL)
			note_fault(walk, "its array holds more elements than its size says");
}

static void walk_slots(struct walk *walk)
{
	const struct collection_type *type = walk->type;
	struct value array = own_field(walk, type->store);
	uint64_t length = slot_count(walk, array), step = type->kind == COLLECTION_MAP ? 2 : 1;
	uint64_t first =
		type->link ? field_count(walk->fields, walk->collection->store, type->link) : 0;
	if (first && first >= length) {
		note_fault(walk, "its head lies outside its array");
		first = 0;
	}
	for (uint64_t i = 0; i + step <= length; i += step) {
		struct value key = element_value(walk->fields, array, (first + i) % length);
		if (key.kind != VALUE_NULL)
			add_entry(walk, key,
				  step == 2 ? element_value(walk->fields, array, i + 1)
					    : null_value);
	}
}

static void walk_enum_map(struct walk *walk)
{
	struct value values = own_field(walk, walk->type->store);
	struct value constants = own_field(walk, walk->type->link);
	for (uint64_t i = 0, length = slot_count(walk, values); i < length; i++) {
		struct value value = element_value(walk->fields, values, i);
		if (value.kind != VALUE_NULL)
			add_entry(walk, element_value(walk->fields, constants, i), value);
	}
}

static void walk_enum_bits(struct walk *walk)
{
	struct value bits = own_field(walk, walk->type->store);
	struct value constants = own_field(walk, walk->type->link);
	for (uint64_t i = 0, length = slot_count(walk, constants); i < length; i++) {
		struct value word = bits.kind == VALUE_OBJECT
					    ? element_value(walk->fields, bits, i / 64)
					    : bits;
		if (word.kind != VALUE_INTEGER)
			note_fault(walk, UNREADABLE);
		else if ((uint64_t)word.integer >> i % 64 & 1)
			add_entry(walk, element_value(walk->fields, constants, i), null_value);
	}
}

/* The second element of List.of(x) is null, or in later releases a constant of the outer class. */
static bool is_no_element(struct walk *walk, struct value value)
{
	const struct index *index = walk->fields->reader.graph->index;
	if (value.kind != VALUE_OBJECT ||
	    index_class(index, shape_class(value.object.shape))->super != NO_ID)
		return value.kind == VALUE_NULL;
	return is_same_object(
		value, jdk_static_value(walk->fields, "java.util.ImmutableCollections", "EMPTY"));
}

static void walk_fields(struct walk *walk)
{
	const struct collection_type *type = walk->type;
	add_entry(walk, own_field(walk, type->key),
		  type->value ? own_field(walk, type->value) : null_value);
	if (type->link && !is_no_element(walk, own_field(walk, type->link)))
		add_entry(walk, own_field(walk, type->link), null_value);
}

static void walk_copies(struct walk *walk)
{
	uint64_t size = MAX(walk->collection->size, 0);
	while (walk->visit && walk->census.count < size)
		add_entry(walk, own_field(walk, walk->type->key), null_value);
	walk->census.count = size;
}

static void walk_linked(struct walk *walk)
{
	walk_chain(walk, first_node(walk));
}

static struct collection_census take_census(struct collection_reader *reader, struct walk walk)
{
	static void (*const walkers[])(struct walk *) = {
		[STORAGE_FIELDS] = walk_fields,       [STORAGE_COPIES] = walk_copies,
		[STORAGE_ARRAY] = walk_array,         [STORAGE_SLOTS] = walk_slots,
		[STORAGE_BUCKETS] = walk_buckets,     [STORAGE_CHAIN] = walk_linked,
		[STORAGE_TREE] = walk_tree,           [STORAGE_ENUM_MAP] = walk_enum_map,
		[STORAGE_ENUM_BITS] = walk_enum_bits,
	};
	const struct collection *collection = walk.collection;
	walk.fields = &reader->fields;
	walk.type = collection->type;
	if (walk.type->stand_in)
		walk.stand_in =
			static_value(walk.fields, shape_class(collection->store.object.shape),
				     walk.type->stand_in);
	if (walkers[walk.type->storage])
		walkers[walk.type->storage](&walk);
	if (collection->size == NO_SIZE && walk.type->size)
		note_fault(&walk, "its size cannot be read");
	if (collection->size != NO_SIZE &&
	    (uint64_t)collection->size != walk.census.count + walk.collected)
		note_fault(&walk, "the entries found are not as many as its size says");
	reader->failed |= walk.failed || walk.seen.failed;
	id_map_free(&walk.seen);
	return walk.census;
}

struct collection_census collection_visit(struct collection_reader *reader,
					  const struct collection *collection, entry_visitor *visit,
					  void *context)
{
	return take_census(reader, (struct walk){ .collection = collection,
						  .visit = visit,
						  .context = context,
						  .most = UINT64_MAX });
}

bool collection_is_empty(struct collection_reader *reader, const struct collection *collection)
{
	if (collection->size != NO_SIZE)
		return !collection->size;
	struct collection_census census =
		take_census(reader, (struct walk){ .collection = collection, .most = 1 });
	return !census.count && !census.fault;
}
