/* A process's whole address space, in the coarse areas that one picture can show. */
#pragma once

#include "index/index.h"

enum area_kind {
	AREA_UNMAPPED,
	AREA_UNKNOWN,
	AREA_HEAP,
	AREA_CODE,
	AREA_METADATA,
	AREA_COLLECTOR,
	AREA_STACK,
	AREA_LIBRARY,
	AREA_FILE,
	AREA_ANONYMOUS,
};

struct area {
	struct range range;
	enum area_kind kind;
	const char *name; /* of the table, thread or file; why the area is unknown; or NULL */
};

struct area_list {
	VECTOR(struct area);
};

/* Adds the mapped areas in ascending order. Neighbours of one kind and name are joined. */
void list_areas(const struct index *index, uint32_t epoch, struct area_list *areas);
