/*
 * An agent that holds up the VM's reports of freed code, as a busy machine may. Its option is the
 * delay in milliseconds.
 */
#include <jvmti.h>
#include <stdlib.h>
#include <unistd.h>

static useconds_t delay;

static void JNICALL on_method_unload(jvmtiEnv *jvmti, jmethodID method, const void *start)
{
	(void)jvmti, (void)method, (void)start;
	usleep(delay);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *java, char *options, void *reserved)
{
	(void)reserved;
	delay = strtoul(options, NULL, 10) * 1000;
	const jvmtiCapabilities capabilities = { .can_generate_compiled_method_load_events = 1 };
	const jvmtiEventCallbacks callbacks = { .CompiledMethodUnload = on_method_unload };
	jvmtiEnv *jvmti;
	return (*java)->GetEnv(java, (void **)&jvmti, JVMTI_VERSION_1_2) ||
	       (*jvmti)->AddCapabilities(jvmti, &capabilities) ||
	       (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof(callbacks)) ||
	       (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE,
						  JVMTI_EVENT_COMPILED_METHOD_UNLOAD, NULL);
}
