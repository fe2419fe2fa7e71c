#include "agent/service_thread.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/cleanup.h"

/* The thread may also be running in another agent's callback, so the wait has an end. */
#define NAP_MICROSECONDS 100
#define MAX_NAPS 500

static atomic_long service_tid;

void note_service_thread(void)
{
	service_tid = syscall(SYS_gettid);
}

static bool is_runnable(long tid)
{
	char path[64], status[64] = "";
	snprintf(path, sizeof(path), "/proc/self/task/%ld/stat", tid);
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	return fd >= 0 && read(fd, status, sizeof(status) - 1) > 0 && strstr(status, ") R ");
}

void await_service_thread(void)
{
	long tid = service_tid;
	for (unsigned naps = 0; tid && naps < MAX_NAPS && is_runnable(tid); naps++)
		usleep(NAP_MICROSECONDS);
}
