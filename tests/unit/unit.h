/* cmocka, with the headers that it needs before it, and the random choices of the unit tests. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Defines a test that has no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/*
 * The setup of a group that makes random choices. Takes the seed from $SEED, or else from the
 * clock, and prints it. Also sets an alarm, so that a decoder that loops fails the program.
 */
int start_random_tests(void **state);

uint32_t random_u32(void);
uint64_t random_u64(void);
uint32_t random_below(uint32_t limit);

/* A value whose number of bits is random too, so that small values are as likely as large ones. */
uint32_t random_magnitude(void);
