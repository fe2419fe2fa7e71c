/*
 * The address space of a target. Addresses are integers and every read is bounds-checked.
 * Implementations embed `struct memory`, and may be read from several threads at once.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/numbers.h"

struct span {
	const uint8_t *bytes;
	uint64_t size;
};

struct memory {
	/*
	 * The longest run of bytes that starts at `address` and is contiguous in this process; it
	 * lives as long as the memory does. Where the address is unreadable, `bytes` is NULL and
	 * `size` is the distance to the next address that may be readable (at least 1).
	 */
	struct span (*view)(const struct memory *memory, uint64_t address);

	/*
	 * Like view(), but bytes that only a mapped file could supply are unreadable. Searches use
	 * it: they look for what the process wrote, and must not make a missing file seem needed.
	 */
	struct span (*view_written)(const struct memory *memory, uint64_t address);
};

static inline struct span memory_view(const struct memory *memory, uint64_t address)
{
	return memory->view(memory, address);
}

/* Copies across runs. On failure the buffer is zeroed. */
bool memory_read(const struct memory *memory, uint64_t address, void *buffer, size_t size);

/* An unsigned integer of 1 to 8 bytes; 0 where unreadable. */
uint64_t memory_unsigned(const struct memory *memory, uint64_t address, size_t size);

static inline uint64_t memory_u64(const struct memory *memory, uint64_t address)
{
	return memory_unsigned(memory, address, 8);
}

static inline bool memory_readable(const struct memory *memory, uint64_t address)
{
	return memory_view(memory, address).bytes != NULL;
}

/* Whether the process wrote at an address. Tests a pointer that a search has only guessed. */
static inline bool memory_was_written(const struct memory *memory, uint64_t address)
{
	return memory->view_written(memory, address).bytes != NULL;
}

/* The address of the first aligned, written word in a range that has this value, or 0. */
uint64_t memory_find_u64(const struct memory *memory, struct range range, uint64_t value);

/* Copies a C string, cut to fit. False, with "" in the buffer, where it is unreadable. */
bool memory_string(const struct memory *memory, uint64_t address, char *buffer, size_t capacity);
