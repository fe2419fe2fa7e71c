/* The options after -agentpath:libjcoreaddr-agent.so= */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

struct agent_options {
	char file[PATH_MAX];
	uint64_t max_size;
	bool heap;
};

/* The text may be NULL. */
struct error *parse_agent_options(const char *text, struct agent_options *options);
