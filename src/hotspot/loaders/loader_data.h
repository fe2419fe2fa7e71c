/*
 * The VM's ClassLoaderData. A loader has one, and one more for each hidden class that can be
 * unloaded before it.
 */
#pragma once

#include "base/id_map.h"
#include "base/vector.h"

struct loader_data_list {
	VECTOR(uint64_t);      /* their addresses; the first is the bootstrap loader's own */
	struct id_map loaders; /* the id of the loader, by those addresses */
	bool is_whole;         /* the VM's list of them could be followed to its end */
};
