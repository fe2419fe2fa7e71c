/*
 * The one reader of the JDK's maps, lists, sets and queues, and of their subclasses. It reads their
 * fields as their iterators would, and checks what it finds against the size that they state.
 */
#pragma once

#include "heap/collection_types.h"
#include "heap/fields.h"

#define NO_SIZE INT64_MIN

/* Set `fields.reader.graph` and zero the rest. */
struct collection_reader {
	struct field_reader fields;
	struct id_map types; /* rows of the table, by class */
	struct id_map bases; /* the classes that those rows name, by class */
	bool failed;
};

#define AUTO_COLLECTION_READER AUTO(collection_reader_free) struct collection_reader

void collection_reader_free(struct collection_reader *reader);

/* Whether memory ran out in any call so far. */
bool collection_reader_failed(const struct collection_reader *reader);

struct collection {
	enum collection_kind kind;
	uint32_t base; /* the JDK's class that makes the object a collection */
	int64_t size;  /* as it states it, unchecked; NO_SIZE if it keeps no count */

	/* What holds the entries: the collection itself, or the innermost that it wraps. */
	struct value store;
	const struct collection_type *type;
	unsigned traits;
};

/* False for any other object, and for a wrapper of one. Takes no time per entry. */
bool collection_open(struct collection_reader *reader, const struct heap_item *object,
		     struct collection *collection);

/* The collection that an object directly wraps; no object if it wraps none. */
struct value wrapped_collection(struct collection_reader *reader, struct value object);

struct collection_entry {
	struct value key; /* only of a map */
	struct value value;
};

/* False ends the visits. The remaining entries are still counted and checked. */
typedef bool entry_visitor(void *context, const struct collection_entry *entry);

struct collection_census {
	uint64_t count;
	const char *fault; /* why the entries may not be what the program would see, or NULL */
};

/*
 * Visits the entries in the order of the collection's iterator. Set.of() and Map.of() have the
 * order of their table instead. The visitor may be NULL, and may use the reader itself.
 */
struct collection_census collection_visit(struct collection_reader *reader,
					  const struct collection *collection, entry_visitor *visit,
					  void *context);

/* The array in which a collection keeps room for more entries. */
struct collection_room {
	struct value array;    /* no object if it has none */
	uint64_t needed_slots; /* for its size, at the default load factor if it is a hash table */
};

struct collection_room collection_room(struct collection_reader *reader,
				       const struct collection *collection);

/* Takes no time per entry, unless the entries have been removed and are not yet unlinked. */
bool collection_is_empty(struct collection_reader *reader, const struct collection *collection);

/* Whether it never has room to spare, as with List.of() and Collections.emptyList(). */
bool collection_is_fixed(const struct collection *collection);
