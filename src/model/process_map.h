/* The mappings of a process and a few of its pages: what a sidecar keeps in place of a core. */
#pragma once

#include "model/records.h"

#define SAVED_PAGE_SIZE UINT64_C(4096)

struct mapping_record {
	struct range range;
	uint64_t offset;
	string_id path; /* 0 for anonymous memory */
	uint32_t reserved;
};

/* A page that never changes: the first of a library, or constants of libjvm. */
struct saved_page {
	uint64_t address;
	uint8_t bytes[SAVED_PAGE_SIZE];
};

struct saved_symbol {
	uint64_t address;
	string_id name;
	uint32_t reserved;
};

/* Mappings and pages are ascending and disjoint. */
struct process_map {
	VECTOR(struct mapping_record) mappings;
	VECTOR(struct saved_page) pages;
	VECTOR(struct saved_symbol) symbols; /* those of libjvm that lead to its tables */
};

static inline void process_map_free(struct process_map *map)
{
	vector_free(&map->mappings);
	vector_free(&map->pages);
	vector_free(&map->symbols);
}
