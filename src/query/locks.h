/* What follows from the locks of all threads together: who owns which, and who is deadlocked. */
#pragma once

#include "query/stacks.h"

/*
 * A java.util.concurrent lock is in no frame of its owner, so it is known only through a thread
 * that waits for it.
 */
struct owned_lock {
	uint64_t owner; /* a stack's id */
	const struct lock_record *lock;
};

struct owned_locks {
	VECTOR(struct owned_lock); /* each lock once, by owner and then by address */
};

void list_owned_locks(const struct index *index, struct owned_locks *owned);

/* The places in that list of the locks that one stack owns. */
struct range locks_owned_by(const struct owned_locks *owned, uint32_t stack);

/* One thread of a deadlock. The thread that it waits for is `lock->owner`. */
struct deadlocked_thread {
	uint32_t stack;
	const struct lock_record *lock;
	bool is_first; /* of its deadlock */
};

struct deadlocks {
	VECTOR(struct deadlocked_thread); /* deadlock by deadlock, each followed round its circle */
};

void list_deadlocks(const struct index *index, const struct stack_list *stacks,
		    struct deadlocks *deadlocks);
