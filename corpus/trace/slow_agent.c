/*
 * An agent that holds up the VM's reports of freed code, as a busy machine may. Its option is the
 * delay in milliseconds, which Churn.java changes as it runs.
 */
#include <jvmti.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define NS_PER_MS 1000000L
#define NS_PER_SECOND 1000000000L

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t delay_changed = PTHREAD_COND_INITIALIZER;
static long delay_ms;

static void JNICALL on_method_unload(jvmtiEnv *jvmti, jmethodID method, const void *start)
{
	(void)jvmti, (void)method, (void)start;
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	pthread_mutex_lock(&lock);
	long ns = now.tv_nsec + delay_ms * NS_PER_MS;
	struct timespec until = { now.tv_sec + ns / NS_PER_SECOND, ns % NS_PER_SECOND };
	while (delay_ms && !pthread_cond_timedwait(&delay_changed, &lock, &until))
		continue;
	pthread_mutex_unlock(&lock);
}

JNIEXPORT void JNICALL Java_Churn_setDelay(JNIEnv *env, jclass churn, jint milliseconds);
JNIEXPORT void JNICALL Java_Churn_setDelay(JNIEnv *env, jclass churn, jint milliseconds)
{
	(void)env, (void)churn;
	pthread_mutex_lock(&lock);
	delay_ms = milliseconds;
	pthread_cond_broadcast(&delay_changed);
	pthread_mutex_unlock(&lock);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *java, char *options, void *reserved)
{
	(void)reserved;
	delay_ms = strtol(options, NULL, 10);
	const jvmtiCapabilities capabilities = { .can_generate_compiled_method_load_events = 1 };
	const jvmtiEventCallbacks callbacks = { .CompiledMethodUnload = on_method_unload };
	jvmtiEnv *jvmti;
	return (*java)->GetEnv(java, (void **)&jvmti, JVMTI_VERSION_1_2) ||
	       (*jvmti)->AddCapabilities(jvmti, &capabilities) ||
	       (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof(callbacks)) ||
	       (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE,
						  JVMTI_EVENT_COMPILED_METHOD_UNLOAD, NULL);
}
