/* An agent that takes the same JVMTI events as ours with heap=off, and does nothing with them. */
#include <jvmti.h>

#define UNUSED __attribute__((unused))

static void JNICALL on_pause(UNUSED jvmtiEnv *jvmti)
{
}

static void JNICALL on_vm_death(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *env)
{
}

static void JNICALL on_thread(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *env, UNUSED jthread thread)
{
}

static void JNICALL on_method_load(UNUSED jvmtiEnv *jvmti, UNUSED jmethodID method,
				   UNUSED jint size, UNUSED const void *start,
				   UNUSED jint map_length, UNUSED const jvmtiAddrLocationMap *map,
				   UNUSED const void *inlining)
{
}

static void JNICALL on_method_unload(UNUSED jvmtiEnv *jvmti, UNUSED jmethodID method,
				     UNUSED const void *start)
{
}

static void JNICALL on_stub(UNUSED jvmtiEnv *jvmti, UNUSED const char *name,
			    UNUSED const void *start, UNUSED jint size)
{
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *java, UNUSED char *options, UNUSED void *reserved)
{
	static const jvmtiEvent events[] = {
		JVMTI_EVENT_VM_INIT,
		JVMTI_EVENT_VM_DEATH,
		JVMTI_EVENT_THREAD_START,
		JVMTI_EVENT_GARBAGE_COLLECTION_START,
		JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
		JVMTI_EVENT_COMPILED_METHOD_LOAD,
		JVMTI_EVENT_COMPILED_METHOD_UNLOAD,
		JVMTI_EVENT_DYNAMIC_CODE_GENERATED,
	};
	const jvmtiCapabilities capabilities = { .can_generate_garbage_collection_events = 1,
						 .can_generate_compiled_method_load_events = 1 };
	const jvmtiEventCallbacks callbacks = {
		.VMInit = on_thread,
		.VMDeath = on_vm_death,
		.ThreadStart = on_thread,
		.GarbageCollectionStart = on_pause,
		.GarbageCollectionFinish = on_pause,
		.CompiledMethodLoad = on_method_load,
		.CompiledMethodUnload = on_method_unload,
		.DynamicCodeGenerated = on_stub,
	};
	jvmtiEnv *jvmti;
	jint failed = (*java)->GetEnv(java, (void **)&jvmti, JVMTI_VERSION_1_2) ||
		      (*jvmti)->AddCapabilities(jvmti, &capabilities) ||
		      (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof(callbacks));
	for (size_t i = 0; !failed && i < sizeof(events) / sizeof(*events); i++)
		failed = (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, events[i], NULL);
	return failed;
}
