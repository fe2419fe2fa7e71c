/* The native side of Crash, Stacks and Graph: JNI code that faults, keeps handles or calls back. */
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define NATIVE(type, name, ...)                                                                    \
	JNIEXPORT type JNICALL Java_##name(__attribute__((unused)) JNIEnv *env,                    \
					   __attribute__((unused)) jclass owner, ##__VA_ARGS__)

struct account {
	int64_t id;
	int64_t opened;
	int32_t balance;
};

static void (*volatile missing_callback)(void);
static const struct account *volatile missing_account;
static volatile int keeps_recursing = 1;

static __attribute__((noinline)) int32_t balance_of(const struct account *account)
{
	return account->balance;
}

NATIVE(jint, Crash_readField, jlong address)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): Java has no other way to hold a pointer */
	return balance_of((const struct account *)(uintptr_t)address) + 1;
}

/* NOLINTNEXTLINE(misc-no-recursion): it is meant to overflow */
static __attribute__((noinline)) int descend(const volatile char *above)
{
	volatile char frame[200] = { *above };
	return keeps_recursing ? descend(frame) + frame[1] : 0;
}

NATIVE(jint, Crash_recurseForever)
{
	return descend("");
}

NATIVE(void, Crash_callNull)
{
	missing_callback();
	keeps_recursing = 0;
}

NATIVE(void, Crash_runIllegalInstruction)
{
	keeps_recursing = 0;
	/* These bytes are ud2 on x86-64, and udf on AArch64. */
	__asm__ volatile(".byte 0x0f, 0x0b, 0, 0");
}

NATIVE(void, Crash_freeTwice)
{
	void *volatile block = malloc(sizeof(struct account));
	free(block);
	free(block); /* NOLINT(clang-analyzer-unix.Malloc): it is meant to crash */
	keeps_recursing = 0;
}

static void on_profiler_tick(__attribute__((unused)) int number)
{
	keeps_recursing = balance_of(missing_account);
}

static long cpu_milliseconds(pthread_t thread)
{
	clockid_t clock;
	struct timespec used;
	if (pthread_getcpuclockid(thread, &clock) || clock_gettime(clock, &used))
		abort();
	return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

/* Waits by the thread's own clock, so that it has reached its loop however busy the machine is. */
static void *interrupt_soon(void *thread)
{
	long until = cpu_milliseconds(*(pthread_t *)thread) + 50;
	while (cpu_milliseconds(*(pthread_t *)thread) < until)
		usleep(10 * 1000);
	pthread_kill(*(pthread_t *)thread, SIGPROF);
	return NULL;
}

NATIVE(void, Crash_faultInHandlerSoon)
{
	static pthread_t self, helper;
	self = pthread_self();
	signal(SIGPROF, on_profiler_tick);
	pthread_create(&helper, NULL, interrupt_soon, &self);
}

static void run(JNIEnv *env, jobject action)
{
	jmethodID method =
		(*env)->GetMethodID(env, (*env)->GetObjectClass(env, action), "run", "()V");
	(*env)->CallVoidMethod(env, action, method);
}

NATIVE(void, Stacks_callBack, jobject action)
{
	run(env, action);
}

NATIVE(void, Stacks_lockThenCall, jobject lock, jobject action)
{
	(*env)->MonitorEnter(env, lock);
	run(env, action);
	(*env)->MonitorExit(env, lock);
}

NATIVE(void, Graph_keepGlobal, jclass type)
{
	(*env)->NewGlobalRef(env, (*env)->AllocObject(env, type));
}

NATIVE(void, Graph_keepLocalThenCall, jclass type, jobject action)
{
	(*env)->AllocObject(env, type);
	(*env)->PushLocalFrame(env, 1);
	run(env, action);
}
