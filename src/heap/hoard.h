/* A hoard: objects that take much of the memory, before anyone has asked what holds them. */
#pragma once

#include "heap/groups.h"

#define HOARD_SAMPLES 15

struct hoard {
	struct suspect_record suspect;   /* its class, kind, sizes and traits */
	uint64_t samples[HOARD_SAMPLES]; /* instances, chosen in proportion to what they retain */
	uint32_t sample_count;
	bool may_be_shared; /* no collection dominates them, so more than one may hold them */
	bool is_fragment;   /* it counts only if an earlier hoard has the same holder */
};

struct hoards {
	VECTOR(struct hoard);
};

/* What a suspect must retain, of a heap in which so many bytes are alive. */
uint64_t least_suspect(uint64_t live);

/* The group is not empty. */
uint32_t largest_member(const struct dominators *tree, const struct group *group);

/* A hoard of a group's members, with up to `samples` of them. The group is not empty. */
struct hoard hoard_of(const struct dominators *tree, const struct group *group, uint32_t samples);

/* The state of a search of the Java heap. */
struct hoard_search {
	struct grouping *grouping;
	const struct dominators *tree;
	struct hoards *hoards;
	uint64_t live;
	uint64_t least;
	uint64_t counted; /* the bytes of the hoards so far */
	unsigned depth;
	struct groups leftovers; /* too small for a hoard, but perhaps a fragment of one */
	bool seeks_fragments;
	uint64_t *is_counted;   /* by node: a hoard has it and all that it dominates */
	uint64_t *is_above_one; /* by node: it dominates such a node */
};

/* Adds a hoard, and keeps later ones from counting what the group's members dominate. */
void count_hoard(struct hoard_search *search, const struct hoard *hoard,
		 const struct group *counted);
