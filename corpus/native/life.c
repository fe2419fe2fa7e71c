/* What Life needs beyond Java: collections, classes in a given loader, and many addresses. */
#include "truth.h"

VM_METHOD(void, collect)
{
	require_success((*jvmti)->ForceGarbageCollection(jvmti), "ForceGarbageCollection");
}

VM_METHOD(jclass, define, jobject loader, jbyteArray class_file)
{
	jbyte *bytes = (*env)->GetByteArrayElements(env, class_file, NULL);
	jclass class = (*env)->DefineClass(env, NULL, loader, bytes,
					   (*env)->GetArrayLength(env, class_file));
	(*env)->ReleaseByteArrayElements(env, class_file, bytes, JNI_ABORT);
	return class;
}

/* Java code would allocate to write the records, and so could cause a collection. */
VM_METHOD(void, dumpWithSamples, jobjectArray samples, jint records)
{
	await_quiet(0);
	for (jsize i = 0; i < (*env)->GetArrayLength(env, samples); i++) {
		jobject sample = (*env)->GetObjectArrayElement(env, samples, i);
		jclass class = (*env)->GetObjectClass(env, sample);
		fputs("{\"record\":\"sample\",\"class\":", truth);
		write_class_signature(class);
		fprintf(truth, ",\"address\":\"%#lx\",\"size\":%ld}\n",
			(unsigned long)Java_Vm_addressOf(env, vm, sample),
			(long)Java_Vm_sizeOf(env, vm, sample));
		(*env)->DeleteLocalRef(env, class);
		(*env)->DeleteLocalRef(env, sample);
	}
	stop_for_core(records);
}
