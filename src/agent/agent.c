/* The entry points: JVMTI's callbacks, and the native methods of the Java helper. */
#include <jvmti.h>

#include "agent/logs.h"
#include "agent/pauses.h"
#include "agent/recording.h"
#include "agent/service_thread.h"

static struct recorder recorder = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* Set in the thread that asks for reports of earlier code, which are made in that thread. */
static _Thread_local bool is_replaying;

static void fail(const char *what, jvmtiError code)
{
	recorder_enter(&recorder);
	recorder_fail(&recorder,
		      error_new(ERROR_SYSTEM, "JVMTI refused %s (error %d)", what, code));
	recorder_leave(&recorder);
}

static void JNICALL on_vm_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
	(void)thread;
	recorder_enter(&recorder);
	recorder_start(&recorder, jni);
	recorder_leave(&recorder);
	/* Asks for reports of the code that was generated before the VM could be read. */
	is_replaying = true;
	(*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
	(*jvmti)->GenerateEvents(jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD);
	is_replaying = false;
}

static jint JNICALL on_first_root(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
				  jlong class_tag, jlong holder_class_tag, jlong size, jlong *tag,
				  jlong *holder_tag, jint length, void *context)
{
	(void)kind, (void)info, (void)class_tag, (void)holder_class_tag, (void)size, (void)tag;
	(void)holder_tag, (void)length, (void)context;
	if (recorder_enter(&recorder))
		record_exit(&recorder);
	recorder_leave(&recorder);
	return JVMTI_VISIT_ABORT;
}

static void JNICALL on_vm_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
	(void)jni;
	bool can_walk = recorder_enter(&recorder) && recorder_can_walk(&recorder);
	if (recorder.vm && !recorder.stopped && !can_walk)
		record_exit(&recorder);
	recorder_leave(&recorder);
	/*
	 * Following references stops the world without a collection, and under Epsilon too. Unlike
	 * an iteration of the heap, it ends as soon as it is told to.
	 */
	const jvmtiCapabilities tagging = { .can_tag_objects = 1 };
	const jvmtiHeapCallbacks callbacks = { .heap_reference_callback = on_first_root };
	jvmtiError code = can_walk ? (*jvmti)->AddCapabilities(jvmti, &tagging) : JVMTI_ERROR_NONE;
	if (can_walk && !code)
		code = (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, NULL);
	if (code)
		fail("to stop the world at exit", code);
}

static void JNICALL on_pause_start(jvmtiEnv *jvmti)
{
	(void)jvmti;
	await_service_thread();
	recorder_enter(&recorder);
	begin_pause(&recorder);
	recorder_leave(&recorder);
}

static void JNICALL on_pause_finish(jvmtiEnv *jvmti)
{
	(void)jvmti;
	recorder_enter(&recorder);
	end_pause(&recorder);
	recorder_leave(&recorder);
}

static void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
	jvmtiThreadInfo info;
	if ((*jvmti)->GetThreadInfo(jvmti, thread, &info))
		return;
	if (recorder_enter(&recorder))
		log_starting_thread(&recorder, jni, info.name ? info.name : "");
	recorder_leave(&recorder);
	(*jvmti)->Deallocate(jvmti, (unsigned char *)info.name);
}

static void JNICALL on_method_load(jvmtiEnv *jvmti, jmethodID method, jint size, const void *start,
				   jint map_length, const jvmtiAddrLocationMap *map,
				   const void *inlining)
{
	(void)jvmti, (void)method, (void)size, (void)map_length, (void)map, (void)inlining;
	if (!is_replaying)
		note_service_thread();
	if (recorder_enter(&recorder))
		log_compiled_method(&recorder, (uintptr_t)start);
	recorder_leave_lazily(&recorder);
}

static void JNICALL on_method_unload(jvmtiEnv *jvmti, jmethodID method, const void *start)
{
	(void)jvmti, (void)method;
	if (recorder_enter(&recorder))
		log_freed_method(&recorder, (uintptr_t)start);
	recorder_leave(&recorder);
}

static void JNICALL on_stub(jvmtiEnv *jvmti, const char *name, const void *start, jint size)
{
	(void)jvmti;
	if (recorder_enter(&recorder) && size > 0)
		log_stub(&recorder, name,
			 (struct range){ (uintptr_t)start, (uintptr_t)start + size });
	recorder_leave_lazily(&recorder);
}

static void subscribe(jvmtiEnv *jvmti)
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
		.VMInit = on_vm_init,
		.VMDeath = on_vm_death,
		.ThreadStart = on_thread_start,
		.GarbageCollectionStart = on_pause_start,
		.GarbageCollectionFinish = on_pause_finish,
		.CompiledMethodLoad = on_method_load,
		.CompiledMethodUnload = on_method_unload,
		.DynamicCodeGenerated = on_stub,
	};
	/* Newer headers have more callbacks than older VMs know. */
	jint size = offsetof(jvmtiEventCallbacks, ObjectFree);
	jvmtiError code = (*jvmti)->AddCapabilities(jvmti, &capabilities)
				  ?: (*jvmti)->SetEventCallbacks(jvmti, &callbacks, size);
	if (code)
		fail("the agent's callbacks", code);
	for (size_t i = 0; !recorder.stopped && i < COUNT_OF(events); i++) {
		code = (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, events[i], NULL);
		if (code)
			fail("an event", code);
	}
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *java, char *options, void *reserved)
{
	(void)reserved;
	jvmtiEnv *jvmti;
	if (recorder.options.file[0]) {
		agent_warn("it is loaded twice; the first options hold");
		return JNI_OK;
	}
	struct error *err = parse_agent_options(options, &recorder.options);
	if (!err && (*java)->GetEnv(java, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK)
		err = error_new(ERROR_UNSUPPORTED, "this JVM has no JVMTI");
	if (!err)
		err = recorder_open(&recorder, (const void *)(*java)->GetEnv);
	if (err) {
		agent_warn(error_message(err));
		error_free(err);
		return JNI_ERR;
	}
	subscribe(jvmti);
	return JNI_OK;
}

JNIEXPORT jlong JNICALL Java_jcoreaddr_Agent_address(JNIEnv *jni, jclass helper, jobject object);
JNIEXPORT void JNICALL Java_jcoreaddr_Agent_follow(JNIEnv *jni, jclass helper, jobject object,
						   jstring label);

JNIEXPORT jlong JNICALL Java_jcoreaddr_Agent_address(JNIEnv *jni, jclass helper, jobject object)
{
	(void)helper;
	for (;;) {
		recorder_enter(&recorder);
		bool paused = recorder.pause_depth;
		uint64_t address = paused || !object ? 0 : referenced_address(object);
		if (!paused)
			repeat_marker(&recorder);
		recorder_leave(&recorder);
		if (!paused)
			return (jlong)address;
		/* Native code runs on through a pause; a call into the VM waits for its end. */
		(*jni)->IsSameObject(jni, object, NULL);
	}
}

JNIEXPORT void JNICALL Java_jcoreaddr_Agent_follow(JNIEnv *jni, jclass helper, jobject object,
						   jstring label)
{
	(void)helper;
	const char *text = (*jni)->GetStringUTFChars(jni, label, NULL);
	jweak reference = text && !recorder.stopped ? (*jni)->NewWeakGlobalRef(jni, object) : NULL;
	if (recorder_enter(&recorder) && reference)
		add_watch(&recorder, reference, text);
	repeat_marker(&recorder);
	recorder_leave(&recorder);
	if (text)
		(*jni)->ReleaseStringUTFChars(jni, label, text);
}
