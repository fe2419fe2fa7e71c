/* Lets the VM's own threads finish their work before a core is taken. */
#include "truth.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

#define POLL_MICROSECONDS 2000
#define QUIET_POLLS 5

static int count_awake_threads(void)
{
	glob_t threads;
	int awake = 0;
	if (glob("/proc/self/task/*/stat", GLOB_NOSORT, NULL, &threads))
		fail("cannot list the threads");
	for (size_t i = 0; i < threads.gl_pathc; i++) {
		char line[128];
		FILE *file = fopen(threads.gl_pathv[i], "re");
		if (!file)
			continue; /* it has ended */
		awake += fgets(line, sizeof(line), file) && !strstr(line, ") S ");
		fclose(file);
	}
	globfree(&threads);
	return awake;
}

/* Several polls, since a thread that hands work to another may be seen asleep with it. */
void await_quiet(int spinning)
{
	for (int quiet = 0; quiet < QUIET_POLLS; usleep(POLL_MICROSECONDS))
		quiet = count_awake_threads() <= spinning + 1 ? quiet + 1 : 0;
}

VM_METHOD(void, awaitQuiet, jint spinning)
{
	await_quiet(spinning);
}
