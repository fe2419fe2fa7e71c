/*
 * Compiled methods and stubs, as JVMTI reports them. The events are on only while they are being
 * replayed, because the compilers write denser tables when CompiledMethodLoad is enabled.
 */
#include "truth.h"

#include <jvmticmlr.h>
#include <stdbool.h>
#include <string.h>

/* The target of the direct call that ends at an address, or NULL if there is none. */
#ifdef __aarch64__
#define CALL_SIZE 4
static const uint8_t *callee_before(const uint8_t *end)
{
	uint32_t word;
	memcpy(&word, end - CALL_SIZE, sizeof(word));
	return word >> 26 == 0x25 ? end - CALL_SIZE + ((int32_t)(word << 6) >> 4) : NULL;
}
#else
#define CALL_SIZE 5
static const uint8_t *callee_before(const uint8_t *end)
{
	int32_t distance;
	memcpy(&distance, end - sizeof(distance), sizeof(distance));
	return end[-CALL_SIZE] == 0xe8 ? end + distance : NULL;
}
#endif

/* What Vm.deepestPc looks for. With no root, methods are written to truth.jsonl instead. */
static struct {
	jmethodID root;
	const void *pc;
	jint depth;
} deepest;

/* Other threads post events too while they are enabled. */
static _Thread_local bool replaying;

static void replay(jvmtiEvent event)
{
	replaying = true;
	JVMTI(SetEventNotificationMode, JVMTI_ENABLE, event, NULL);
	JVMTI(GenerateEvents, event);
	JVMTI(SetEventNotificationMode, JVMTI_DISABLE, event, NULL);
	replaying = false;
}

/* Returns -1 if the method has no line table. */
static jint line_of(jmethodID method, jlocation bci)
{
	jvmtiLineNumberEntry *table;
	jint count;
	if ((*jvmti)->GetLineNumberTable(jvmti, method, &count, &table) != JVMTI_ERROR_NONE)
		return -1;

	jvmtiLineNumberEntry best = { .start_location = -1, .line_number = -1 };
	for (jint i = 0; i < count; i++) {
		if (table[i].start_location <= bci && table[i].start_location > best.start_location)
			best = table[i];
	}
	release(table);
	return best.line_number;
}

static void write_method(jmethodID method)
{
	jclass class;
	char *name;
	char *descriptor;
	char *file;

	JVMTI(GetMethodDeclaringClass, method, &class);
	JVMTI(GetMethodName, method, &name, &descriptor, NULL);
	fputs("\"class\":", truth);
	write_class_signature(class);
	fprintf(truth, ",\"method\":\"%s\",\"descriptor\":\"%s\"", name, descriptor);
	release(name);
	release(descriptor);
	if ((*jvmti)->GetSourceFileName(jvmti, class, &file) == JVMTI_ERROR_NONE) {
		fprintf(truth, ",\"file\":\"%s\"", file);
		release(file);
	}
}

static void write_pc(const PCStackInfo *entry)
{
	const uint8_t *pc = entry->pc;

	fprintf(truth, "{\"pc\":\"%p\",", entry->pc);
	if (callee_before(pc))
		fprintf(truth, "\"callee\":\"%p\",", (const void *)callee_before(pc));
	fputs("\"frames\":[", truth);
	for (jint i = 0; i < entry->numstackframes; i++) {
		/* bci -1 is the method's entry. */
		jint line = line_of(entry->methods[i], entry->bcis[i] < 0 ? 0 : entry->bcis[i]);

		fprintf(truth, "%s{\"bci\":%d,", i ? "," : "", entry->bcis[i]);
		if (line >= 0)
			fprintf(truth, "\"line\":%d,", line);
		write_method(entry->methods[i]);
		fputs("}", truth);
	}
	fputs("]}", truth);
}

static void keep_deepest(const jvmtiCompiledMethodLoadInlineRecord *table)
{
	for (jint i = 0; i < table->numpcs; i++) {
		const PCStackInfo *entry = &table->pcinfo[i];
		const uint8_t *pc = entry->pc;
		if (callee_before(pc) && entry->numstackframes > deepest.depth) {
			deepest.depth = entry->numstackframes;
			deepest.pc = pc - CALL_SIZE;
		}
	}
}

void JNICALL on_compiled_method(jvmtiEnv *env, jmethodID method, jint size, const void *start,
				jint map_length, const jvmtiAddrLocationMap *map, const void *info)
{
	(void)env;
	(void)map_length;
	(void)map;
	/* HotSpot passes one record, the inline table. */
	const jvmtiCompiledMethodLoadInlineRecord *table = info;

	if (!replaying)
		return;
	if (deepest.root) {
		if (method == deepest.root && table)
			keep_deepest(table);
		return;
	}
	fprintf(truth, "{\"record\":\"nmethod\",\"start\":\"%p\",\"size\":%d,", start, size);
	write_method(method);
	if (table) {
		fputs(",\"pcs\":[", truth);
		for (jint i = 0; i < table->numpcs; i++) {
			fputs(i ? "," : "", truth);
			write_pc(&table->pcinfo[i]);
		}
		fputs("]", truth);
	}
	fputs("}\n", truth);
}

void JNICALL on_stub(jvmtiEnv *env, const char *name, const void *start, jint size)
{
	(void)env;
	if (replaying)
		fprintf(truth,
			"{\"record\":\"stub\",\"name\":\"%s\",\"start\":\"%p\",\"size\":%d}\n",
			name, start, size);
}

void record_code(void)
{
	replay(JVMTI_EVENT_COMPILED_METHOD_LOAD);
	replay(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
}

VM_METHOD(jlong, deepestPc, jobject method)
{
	deepest.root = (*env)->FromReflectedMethod(env, method);
	deepest.depth = 0;
	replay(JVMTI_EVENT_COMPILED_METHOD_LOAD);
	deepest.root = NULL;
	if (deepest.depth < 2)
		fail("nothing was inlined into the method");
	return (jlong)(uintptr_t)deepest.pc;
}

VM_METHOD(jint, methodNumber, jobject method)
{
	jclass type = (*env)->GetObjectClass(env, method);
	return (*env)->GetIntField(env, method, (*env)->GetFieldID(env, type, "slot", "I"));
}

VM_METHOD(jint, bytecodeCount, jobject method)
{
	jlocation first;
	jlocation last;
	JVMTI(GetMethodLocation, (*env)->FromReflectedMethod(env, method), &first, &last);
	return (jint)last + 1;
}

VM_METHOD(jint, lineOf, jobject method, jint bci)
{
	return line_of((*env)->FromReflectedMethod(env, method), bci);
}
