/*
 * What a profile tells accesses apart by. A key holds only the parts that were asked for: the other
 * ids are NO_ID, and the rest is zero. Keys have no padding, so equal keys have equal bytes.
 */
#pragma once

#include "index/resolve.h"

enum profile_key {
	BY_KIND = 1 << 0,
	BY_CLASS = 1 << 1,
	BY_FIELD = 1 << 2,
	BY_OBJECT = 1 << 3,
	BY_METHOD = 1 << 4,
	BY_LINE = 1 << 5,
	BY_THREAD = 1 << 6,
	BY_CACHELINE = 1 << 7,
	BY_CHAIN = 1 << 8, /* the whole inline chain */
};

#define CLASS_KEYS (BY_CLASS | BY_FIELD | BY_OBJECT) /* these all tell classes apart */
#define DATA_KEYS (BY_KIND | CLASS_KEYS)
#define CODE_KEYS (BY_METHOD | BY_LINE | BY_CHAIN)

/* Adds the keys of a list such as "field,line". */
struct error *parse_profile_keys(const char *names, unsigned *keys);

/* What was touched. The strings belong to the index. */
struct data_key {
	uint8_t kind; /* enum answer_kind */
	bool unknown;
	uint16_t part;     /* enum answer_part */
	uint32_t class_id; /* of the object, or the class that declares a static field */
	uint32_t field;
	uint32_t declared_in;
	const char *label; /* of a watched object */
	const char *what;  /* as in an answer, for what is no object */
};

/* The code that touched it: a Java method, whether compiled or interpreted, or other code. */
struct code_key {
	uint32_t method;
	uint32_t line;
	uint32_t caller; /* BY_CHAIN: the id of the key that this one was inlined into, or NO_KEY */
	uint16_t kind;   /* without a method: enum answer_kind */
	uint16_t unknown;
	const char *file; /* set if there is a line */
	const char *module;
	const char *symbol; /* of a native function or a stub; not demangled */
};

struct typed_key {
	uintptr_t is_code; /* a whole word, to leave no padding */
	union {
		struct code_key code;
		struct data_key data;
	};
};

/* The ids of keys that every table starts with. */
enum {
	NO_KEY,    /* where a profile is not by such keys */
	NO_PC_KEY, /* the code of an access that names no pc */
	FIRST_KEY,
};

/* Gives each distinct key an id, which is its index in `keys`. */
struct key_table {
	VECTOR(struct typed_key) keys;
	struct id_map by_hash;
};

/* These find or add an answer's key, for a set of enum profile_key. NO_KEY if out of memory. */
uint32_t data_key_id(struct key_table *table, unsigned keys, const struct answer *data);
uint32_t code_key_id(struct key_table *table, unsigned keys, const struct index *index,
		     const struct answer *code);
