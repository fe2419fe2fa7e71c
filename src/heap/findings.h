/* What `verify` finds, and what lies around each finding. */
#pragma once

#include "target/target.h"

#define DAMAGE_SAMPLE_SIZE 24

enum problem {
	PROBLEM_MARK,
	PROBLEM_CLASS,
	PROBLEM_SIZE,
	PROBLEM_REFERENCE,
	PROBLEM_CODE,
};

/* One damaged object, gap or blob. */
struct finding {
	struct range extent;
	uint64_t place;     /* of the first bad bytes */
	uint64_t target;    /* of a bad reference */
	const char *reason; /* static, or the index's */
	uint32_t class_id;  /* or NO_ID */
	uint8_t problem;    /* enum problem */
	bool only_if_alive; /* a dead or half-built object may look like this */
};

struct verification {
	VECTOR(struct finding) findings; /* headers, references, then code; each by address */
	uint64_t objects;
	uint64_t references;
	uint64_t blobs;
	uint64_t missing_bytes; /* not checked, as the core lacks them or their metadata */
	uint64_t busy_bytes;    /* not checked, as the VM was writing them */
	const char *skipped;    /* which checks cannot hold in this core and why, or NULL */
	bool lacks_memory;      /* the core is incomplete, which could pass for damage */
	bool partial;           /* some of the heap or the code could not be read */
};

void verification_free(struct verification *result);

/* An object, gap or blob. */
struct piece {
	struct range extent;
	const char *kind;  /* "object", "unparsed", "filler", ...; NULL if there is no such piece */
	uint32_t class_id; /* or NO_ID */
};

/* The neighbours matter because an overrun starts in the object before the damage. */
struct damage_site {
	struct piece before;
	struct piece damaged;
	struct piece after;
	uint8_t bytes[DAMAGE_SAMPLE_SIZE]; /* from the finding's place on */
	size_t byte_count;
};

struct damage_site damage_site_of(const struct target *target, const struct finding *finding);
