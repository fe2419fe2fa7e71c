/* Lets numbered pieces of work through one at a time, in their order. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

struct turnstile {
	atomic_uint_fast64_t next;
	pthread_mutex_t lock;
	pthread_cond_t moved;
};

#define TURNSTILE                                                                                  \
	{                                                                                          \
		0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER                             \
	}

/* Returns at once if it is that number's turn already. */
void await_turn(struct turnstile *turnstile, uint64_t number);
void end_turn(struct turnstile *turnstile);
