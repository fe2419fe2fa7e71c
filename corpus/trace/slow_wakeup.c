/*
 * For LD_PRELOAD. Imitates a scheduler at its worst: the VM's service thread, once woken, gets no
 * processor until the moment at which the collector's thread wants the same lock.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#define LONGEST_DELAY_NS 10000000

static pthread_mutex_t *_Atomic awaited_lock;
static atomic_bool collector_has_come;

static bool is_thread(const char *wanted)
{
	char name[16];
	return !prctl(PR_GET_NAME, name) && !strcmp(name, wanted);
}

static long long now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
	static int (*lock)(pthread_mutex_t *);
	static unsigned seed = 1;
	lock = lock ?: dlsym(RTLD_NEXT, "pthread_mutex_lock");
	/* The collector takes this lock several times in a pause, and any of them may matter. */
	if (mutex == awaited_lock && is_thread("VM Thread") && rand_r(&seed) % 2)
		for (collector_has_come = true; awaited_lock;)
			sched_yield();
	return lock(mutex);
}

int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
			   const struct timespec *abstime)
{
	__typeof__(pthread_cond_timedwait) *wait = dlsym(RTLD_NEXT, "pthread_cond_timedwait");
	int result = wait(cond, mutex, abstime);
	if (!is_thread("Service Thread"))
		return result;
	collector_has_come = false;
	awaited_lock = mutex;
	pthread_mutex_unlock(mutex);
	for (long long until = now() + LONGEST_DELAY_NS; !collector_has_come && now() < until;)
		sched_yield();
	pthread_mutex_lock(mutex);
	awaited_lock = NULL;
	return result;
}
