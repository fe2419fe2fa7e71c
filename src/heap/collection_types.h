/* How each of the JDK's collections stores its entries. */
#pragma once

#include <stddef.h>

enum collection_kind {
	COLLECTION_MAP,
	COLLECTION_LIST,
	COLLECTION_SET,
	COLLECTION_QUEUE,
	COLLECTION_OTHER, /* the values of a map */
};

/* What `store` and `link` name follows each. */
enum storage {
	STORAGE_NONE,
	STORAGE_FIELDS,   /* `key` and `link` each hold an element, or `key` and `value` an entry */
	STORAGE_COPIES,   /* `key`, as often as the size says */
	STORAGE_WRAPPED,  /* another collection */
	STORAGE_ARRAY,    /* an array that is filled from its start */
	STORAGE_SLOTS,    /* an array whose null slots are free; the first slot, for a ring */
	STORAGE_BUCKETS,  /* an array of chains of nodes; a node's next */
	STORAGE_CHAIN,    /* the first node; a node's next */
	STORAGE_TREE,     /* the root */
	STORAGE_ENUM_MAP, /* the values by ordinal; all constants */
	STORAGE_ENUM_BITS, /* a long or an array of them, with a bit by ordinal; all constants */
};

enum collection_trait {
	SHOWS_KEYS = 1 << 0,    /* a wrapper of a map has its keys as elements */
	SHOWS_VALUES = 1 << 1,  /* or its values */
	FROM_THE_END = 1 << 2,  /* the buckets are iterated from the last to the first */
	SKIPS_VACANT = 1 << 3,  /* a node that holds null is a dummy, or has been removed */
	WEAK_KEYS = 1 << 4,     /* a node whose key was collected counts in the size for a while */
	IMMUTABLE = 1 << 5,     /* it has no room to spare, and its empty form is shared */
	HEAD_MAY_LAG = 1 << 6,  /* nodes may precede the head */
	RING_HAS_TAIL = 1 << 7, /* the size is the distance from the first slot to `tail` */
};

struct collection_type {
	const char *name; /* after "java.util." */
	enum collection_kind kind;
	enum storage storage;
	const char *store;
	const char *link;
	const char *key; /* of a node; the element, unless this is a map */
	const char *value;
	const char *size;     /* an int, an AtomicInteger or a LongAdder */
	const char *stand_in; /* a static field, whose object stands for null */
	unsigned traits;      /* enum collection_trait */
};

extern const struct collection_type collection_types[];
extern const size_t collection_type_count;
