/* What keeps class loaders alive, and with them all their classes. */
#pragma once

#include "heap/paths.h"
#include "query/loaders.h"

enum loader_life {
	LOADER_ALIVE,
	LOADER_DEAD,         /* at most weak references lead to it */
	LOADER_LIFE_UNKNOWN, /* no path was found, but some references could not be followed */
};

/* The loaders of a group that are held in the same way, whatever their place in a collection. */
struct loader_hold {
	uint32_t group;
	uint32_t loaders;
	uint32_t loader; /* the one that the example leads to */
	enum loader_life life;
	struct steps example;
};

struct loader_paths {
	struct paths search; /* the owner starts it with paths_begin() */
	bool lacks_references;
	VECTOR(struct loader_hold) holds; /* by group, and in each most loaders first */
};

#define AUTO_LOADER_PATHS AUTO(loader_paths_free) struct loader_paths

void loader_paths_free(struct loader_paths *paths);

/* Only a loader that is alive has steps, and the bootstrap loader has none. */
struct error *loader_path_find(struct loader_paths *paths, uint32_t loader, struct steps *steps,
			       enum loader_life *life);

/* Fills `holds` for the groups of a census, other than those of the built-in loaders. */
struct error *loader_holds_find(struct loader_paths *paths, const struct loader_census *census);
