/* The decompression libraries, and iconv, behind one interface. */
#pragma once

#include "base/numbers.h"

/*
 * A step moves both pointers on, and lowers both sizes. It may leave a few bytes of input that
 * make no sense yet; they come again, with those that follow.
 */
struct flow {
	const uint8_t *in;
	size_t in_size;
	uint8_t *out;
	size_t out_size;
	bool between_frames; /* the input may end here */
};

struct codec {
	const char *name;
	const char *magic;
	size_t magic_size;

	/* NULL, with errno set, on failure. `begin` is NULL if this build lacks the library. */
	void *(*begin)(void);

	/* Gives NULL, or what is wrong with the data. */
	const char *(*step)(void *state, struct flow *flow);
	void (*end)(void *state);

	bool may_be_padded; /* with zeros after a frame, as by tapes and some archivers */
	bool is_encoding;   /* of text, and no compression */
};

/* The codec whose magic these bytes start with, or are the start of; or NULL. */
const struct codec *codec_for(const uint8_t *bytes, size_t size);
