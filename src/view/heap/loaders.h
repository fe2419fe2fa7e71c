/* The class loaders, as `loaders` shows them. The paths are NULL unless the input is a core. */
#pragma once

#include "emit/output.h"
#include "heap/loader_paths.h"

/* The groups, the classes that several define, and the loaders; at most `limit` of each. */
void loaders_write_text(struct output *output, const struct loader_census *census,
			const struct loader_paths *paths, size_t limit);

/* A record for each loader. Its path is sought as it is written. */
struct error *loaders_write_records(struct output *output, const struct loader_census *census,
				    struct loader_paths *paths);
