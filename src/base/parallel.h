/* Runs one function on several threads. */
#pragma once

#define MAX_JOBS 256

/* The CPUs that this process may use, from 1 to MAX_JOBS. */
unsigned available_cpus(void);

/*
 * Calls `work` on up to `jobs` threads, the caller's among them, and waits for all. Fewer may
 * start, so `work` takes its tasks from a shared queue until none is left.
 */
void parallel_run(unsigned jobs, void (*work)(void *context), void *context);
