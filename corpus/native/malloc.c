/* The native methods of memory/Native.java: chunks of malloc, and what malloc says of itself. */
#include "truth.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define NATIVE_METHOD(type, name, ...)                                                             \
	JNIEXPORT type JNICALL Java_Native_##name(JNIEnv *env __attribute__((unused)),             \
						  jclass class __attribute__((unused)),            \
						  ##__VA_ARGS__)

/* More than a thread's cache holds of one size, so that the rest goes to the arena's lists. */
#define SMALL_CHUNKS 40

/* struct mallinfo2, which older C libraries lack. */
struct totals {
	size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks,
		keepcost;
};

/* struct mallinfo. */
struct short_totals {
	unsigned arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks,
		keepcost;
};

NATIVE_METHOD(jlong, malloc, jlong size)
{
	return (jlong)(uintptr_t)malloc(size);
}

NATIVE_METHOD(jlong, addressOf, jobject buffer)
{
	return (jlong)(uintptr_t)(*env)->GetDirectBufferAddress(env, buffer);
}

NATIVE_METHOD(jobject, wrap, jlong address, jlong size)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): Java holds addresses as numbers */
	return (*env)->NewDirectByteBuffer(env, (void *)(uintptr_t)address, size);
}

NATIVE_METHOD(void, blockBreak)
{
	size_t page = getpagesize();
	char *end = sbrk(0);
	end += -(uintptr_t)end % page;
	if (mmap(end, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != end)
		fail("cannot map the page after the break");
}

NATIVE_METHOD(void, crashHolding, jlong address)
{
	static jlong *volatile nowhere;
	*nowhere = address; /* NOLINT(clang-analyzer-core.NullDereference): the crash */
}

static void record_used(char *chunk, size_t offset)
{
	fprintf(truth,
		"{\"label\":\"used chunk\",\"address\":\"%p\",\"expect\":{\"kind\":\"native\","
		"\"status\":\"exact\",\"what\":\"malloc_used\",\"start\":\"%p\",\"size\":%zu,"
		"\"offset\":%zu}}\n",
		chunk + offset, chunk, malloc_usable_size(chunk), offset);
}

static void record_and_free(char *chunk)
{
	fprintf(truth,
		"{\"label\":\"freed chunk\",\"address\":\"%p\",\"expect\":{\"kind\":\"native\","
		"\"status\":\"exact\",\"what\":\"malloc_free\"}}\n",
		chunk + 8);
	free(chunk);
}

static void record_totals(struct totals (*mallinfo2)(void), struct short_totals (*mallinfo)(void))
{
	if (!mallinfo)
		fail("this C library has no mallinfo");
	struct short_totals old = mallinfo();
	struct totals totals = mallinfo2 ? mallinfo2()
					 : (struct totals){ .hblkhd = old.hblkhd,
							    .uordblks = old.uordblks,
							    .fordblks = old.fordblks };
	fprintf(truth,
		"{\"record\":\"mallinfo\",\"uordblks\":%zu,\"fordblks\":%zu,\"hblkhd\":%zu}\n",
		totals.uordblks, totals.fordblks, totals.hblkhd);
}

NATIVE_METHOD(void, recordMallocAndStop)
{
	/* dlsym() may allocate, which must not happen after the frees. */
	void *mallinfo2 = dlsym(RTLD_DEFAULT, "mallinfo2"),
	     *mallinfo = dlsym(RTLD_DEFAULT, "mallinfo");
	char *small[SMALL_CHUNKS], *medium = malloc(3000), *full = malloc(200);
	for (size_t i = 0; i < SMALL_CHUNKS; i++)
		small[i] = malloc(40);
	record_used(malloc(3000), 0);
	record_used(full, malloc_usable_size(full) - 1);
	/* These get mappings of their own, which the kernel merges. */
	mallopt(M_MMAP_THRESHOLD, 128 << 10);
	for (size_t i = 0; i < 2; i++)
		record_used(malloc(1 << 20), 5000);
	for (size_t alignment = 32; alignment <= 1 << 17; alignment *= 8)
		record_used(memalign(alignment, 1 << 20), 3);
	for (size_t i = 0; i < SMALL_CHUNKS; i += 2)
		record_used(small[i], 8);
	record_and_free(medium);
	for (size_t i = 1; i < SMALL_CHUNKS; i += 2)
		record_and_free(small[i]);
	record_totals(mallinfo2, mallinfo);
	stop_for_core(0);
}
