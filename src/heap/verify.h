/* Finds damage in a core's heap and code cache: only what no healthy JVM could have left there. */
#ifndef JCOREADDR_HEAP_VERIFY_H
#define JCOREADDR_HEAP_VERIFY_H

#include "emit/output.h"

struct vm;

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
	const struct vm *vm;
	VECTOR(struct finding) findings; /* headers, references, then code; each by address */
	uint64_t objects;
	uint64_t references;
	uint64_t blobs;
	uint64_t missing_bytes; /* the core lacks them, or what explains them */
	uint64_t busy_bytes;    /* the VM was at work on them */
	const char *skipped;    /* which checks cannot hold in this core and why, or NULL */
	bool lacks_memory;      /* what is absent could pass for damage */
	bool partial;           /* the index lacks something, through that or through damage */
};

/* Fills a zeroed result, which is to be freed even after an error. The VM may be NULL. */
struct error *verify(struct vm *vm, const struct index *index, unsigned jobs,
		     struct verification *result);
void verification_free(struct verification *result);

void verification_write(struct output *output, const struct verification *result);

#endif
