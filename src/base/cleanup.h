/* Resources that release themselves at the end of their scope. */
#pragma once

#include <stdlib.h>
#include <unistd.h>

#define AUTO(release) __attribute__((cleanup(release)))
#define AUTO_FREE AUTO(free_variable)
#define AUTO_CLOSE AUTO(close_variable)

static inline void free_variable(void *variable)
{
	free(*(void **)variable);
}

static inline void close_variable(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}
