/* Tells which collection an object is, and what it says of itself. */
#include "heap/collection.h"

#include "index/chains.h"
#include "query/names.h"

#define PACKAGE "java.util."
#define NO_TYPE (NO_ID - 1)
#define MAX_WRAPPERS 64

void collection_reader_free(struct collection_reader *reader)
{
	field_reader_free(&reader->fields);
	id_map_free(&reader->types);
	id_map_free(&reader->bases);
}

bool collection_reader_failed(const struct collection_reader *reader)
{
	return reader->failed || reader->fields.ids.failed || reader->types.failed ||
	       reader->bases.failed;
}

/* Only the JDK can define a class in this package, so the name is proof enough. */
static const char *name_in_package(const char *name)
{
	return strncmp(name, PACKAGE, strlen(PACKAGE)) ? NULL : name + strlen(PACKAGE);
}

static uint32_t row_of_class(struct field_reader *fields, uint32_t class_id)
{
	const char *name = name_in_package(class_name(fields->reader.graph->index, class_id));
	for (uint32_t row = 0; name && row < collection_type_count; row++) {
		const struct collection_type *type = &collection_types[row];
		if (!strcmp(name, type->name) &&
		    (!type->store || field_called(fields, class_id, type->store)) &&
		    (!type->size || field_called(fields, class_id, type->size)))
			return row;
	}
	return NO_TYPE;
}

/* Casts the object to the JDK's class, so that no field of a subclass hides one of that. */
static const struct collection_type *identify(struct collection_reader *reader,
					      struct value *object)
{
	if (object->kind != VALUE_OBJECT)
		return NULL;
	uint32_t class_id = shape_class(object->object.shape);
	uint32_t row = id_map_get(&reader->types, class_id);
	if (row == NO_ID) {
		FOR_EACH_ANCESTOR(id, reader->fields.reader.graph->index, class_id) {
			row = row_of_class(&reader->fields, id);
			if (row != NO_TYPE) {
				id_map_put(&reader->bases, class_id, id);
				break;
			}
		}
		id_map_put(&reader->types, class_id, row);
	}
	if (row == NO_TYPE || reader->bases.failed)
		return NULL;
	object->object.shape = shape_of(ITEM_OBJECT, id_map_get(&reader->bases, class_id), 0);
	return &collection_types[row];
}

struct value wrapped_collection(struct collection_reader *reader, struct value object)
{
	const struct collection_type *type = identify(reader, &object);
	return type && type->storage == STORAGE_WRAPPED
		       ? field_value(&reader->fields, object, type->store)
		       : (struct value){ .kind = VALUE_NULL };
}

/* Threads that contend for a counter each add to a cell of their own. */
static int64_t add_cells(struct field_reader *fields, struct value base, struct value cells)
{
	if (base.kind != VALUE_INTEGER || value_fault(&cells))
		return NO_SIZE;
	uint64_t sum = base.integer;
	for (uint64_t i = 0; i < element_count(fields->reader.graph, cells); i++) {
		struct value part = field_value(fields, element_value(fields, cells, i), "value");
		sum += part.kind == VALUE_INTEGER ? part.integer : 0;
	}
	return (int64_t)sum;
}

static int64_t read_counter(struct field_reader *fields, struct value store, const char *name)
{
	struct value counter = field_value(fields, store, name);
	if (has_field(fields, store, "counterCells"))
		return add_cells(fields, counter, field_value(fields, store, "counterCells"));
	if (has_field(fields, counter, "cells"))
		return add_cells(fields, field_value(fields, counter, "base"),
				 field_value(fields, counter, "cells"));
	if (counter.kind == VALUE_NULL)
		return 0;
	if (counter.kind == VALUE_OBJECT)
		counter = field_value(fields, counter, "value");
	return counter.kind == VALUE_INTEGER ? counter.integer : NO_SIZE;
}

static int64_t stated_size(struct collection_reader *reader, const struct collection *collection)
{
	struct field_reader *fields = &reader->fields;
	const struct collection_type *type = collection->type;
	if (type->size)
		return read_counter(fields, collection->store, type->size);
	if (type->storage == STORAGE_NONE || type->storage == STORAGE_FIELDS)
		return (int64_t)collection_visit(reader, collection, NULL, NULL).count;
	struct value store = field_value(fields, collection->store, type->store);
	if (type->storage == STORAGE_ENUM_BITS && store.kind == VALUE_INTEGER)
		return __builtin_popcountll(store.integer);
	int64_t slots = (int64_t)element_count(fields->reader.graph, store);
	if (type->storage == STORAGE_ARRAY && store.kind == VALUE_OBJECT)
		return slots;
	if (!(type->traits & RING_HAS_TAIL) || !slots)
		return NO_SIZE;
	int64_t distance = field_count(fields, collection->store, "tail") -
			   field_count(fields, collection->store, type->link);
	return distance < 0 ? distance + slots : distance;
}

bool collection_open(struct collection_reader *reader, const struct heap_item *object,
		     struct collection *collection)
{
	struct value store = object_value(object);
	const struct collection_type *type = identify(reader, &store);
	if (!type)
		return false;
	*collection = (struct collection){ COLLECTION_OTHER, shape_class(store.object.shape),
					   .size = NO_SIZE };
	for (unsigned wrappers = 0;; wrappers++) {
		if (collection->kind == COLLECTION_OTHER && !(collection->traits & SHOWS_VALUES))
			collection->kind = type->kind;
		collection->traits |= type->traits;
		if (type->storage != STORAGE_WRAPPED)
			break;
		/* The order of a reversed view is not that of its map. */
		struct value reversed = field_value(&reader->fields, store, "reversed");
		if (reversed.kind == VALUE_BOOLEAN && reversed.integer)
			return false;
		store = field_value(&reader->fields, store, type->store);
		type = identify(reader, &store);
		if (!type || wrappers == MAX_WRAPPERS)
			return false;
	}
	collection->store = store;
	collection->type = type;
	collection->size = stated_size(reader, collection);
	return true;
}

struct collection_room collection_room(struct collection_reader *reader,
				       const struct collection *collection)
{
	const struct collection_type *type = collection->type;
	uint64_t size = MIN(MAX(collection->size, 0), INT32_MAX);
	/* A LinkedHashMap is read by its links, but has the table of its superclass. */
	bool has_buckets = has_field(&reader->fields, collection->store, "threshold") ||
			   type->storage == STORAGE_BUCKETS;
	struct collection_room room = { { .kind = VALUE_NULL }, size };
	if (collection_is_fixed(collection) || collection->size < 0)
		return room;
	if (has_buckets) {
		room.array = field_value(&reader->fields, collection->store, "table");
		room.needed_slots = (size * 4 + 2) / 3;
	} else if (type->storage == STORAGE_ARRAY || type->storage == STORAGE_SLOTS) {
		room.array = field_value(&reader->fields, collection->store, type->store);
		/* An IdentityHashMap takes two slots for an entry, and keeps a third of all free.
		 */
		room.needed_slots = type->kind == COLLECTION_MAP ? size * 3 : size;
	} else if (type->storage == STORAGE_ENUM_MAP) {
		room.array = field_value(&reader->fields, collection->store, type->store);
		room.needed_slots = element_count(reader->fields.reader.graph, room.array);
	}
	return room;
}

bool collection_is_fixed(const struct collection *collection)
{
	return collection->type->traits & IMMUTABLE;
}
