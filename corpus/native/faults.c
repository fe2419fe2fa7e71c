/* The native side of Crash, Stacks and Graph: JNI code that faults, keeps handles or calls back. */
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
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

static void on_profiler_tick(__attribute__((unused)) int number)
{
	keeps_recursing = balance_of(missing_account);
}

static void *interrupt_soon(void *thread)
{
	usleep(200 * 1000);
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
