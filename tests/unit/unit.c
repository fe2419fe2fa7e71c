#include "unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Hundreds of times what a program needs, so that a busy machine does not set off the alarm. */
#define SECONDS_UNTIL_ALARM 300

static uint64_t generator;

int start_random_tests(void **state)
{
	(void)state;
	const char *seed = getenv("SEED");
	generator = seed && *seed ? strtoull(seed, NULL, 10) : (uint64_t)time(NULL);
	printf("# SEED=%" PRIu64 "\n", generator);
	fflush(stdout);
	alarm(SECONDS_UNTIL_ALARM);
	return 0;
}

/* A linear congruential generator, of which only the high bits are random enough. */
uint32_t random_u32(void)
{
	generator = generator * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return generator >> 32;
}

uint64_t random_u64(void)
{
	uint64_t high = random_u32();
	return high << 32 | random_u32();
}

uint32_t random_below(uint32_t limit)
{
	return (uint64_t)random_u32() * limit >> 32;
}

uint32_t random_magnitude(void)
{
	unsigned unused_bits = random_below(32);
	return random_u32() >> unused_bits;
}
