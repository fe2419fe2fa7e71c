/*
 * A plugin for QEMU's user mode that writes every memory access as a row of CSV, in one order for
 * all threads. Its arguments are out=PATH and, optionally, after=PATH and thin=COUNT, which
 * qemu-trace describes.
 */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef PLUGIN_VERSION
#define PLUGIN_VERSION 1
#endif

#define LONGEST_ROW 80
#define NO_REGISTERS 0
#define READS_AND_WRITES 3

/* Distributions ship no header for QEMU's plugin interface. */
struct translation;
struct instruction;
typedef void translation_callback(uint64_t plugin, struct translation *translation);
typedef void access_callback(unsigned cpu, uint32_t info, uint64_t address, void *site);
typedef void syscall_callback(void);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, translation_callback *callback);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin, syscall_callback *callback);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction, access_callback *callback,
				      int flags, int kinds, void *site);
size_t qemu_plugin_tb_n_insns(const struct translation *translation);
struct instruction *qemu_plugin_tb_get_insn(const struct translation *translation, size_t index);
void *qemu_plugin_insn_vaddr(const struct instruction *instruction);
unsigned qemu_plugin_mem_size_shift(uint32_t info);
bool qemu_plugin_mem_is_store(uint32_t info);

int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv);
const int qemu_plugin_version = PLUGIN_VERSION;

/* One translated instruction. Never freed, since QEMU does not say when it drops a translation. */
struct site {
	uintptr_t pc;
	_Atomic uint64_t high_accesses;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *trace;
static _Atomic(const char *) awaited_file;
static uint64_t most_high_accesses = UINT64_MAX;

/* Writes backwards from `end`, since printf would triple the time of a run. */
static inline char *prepend(char *end, const char *prefix, uint64_t value, unsigned base)
{
	do
		*--end = "0123456789abcdef"[value % base];
	while (value /= base);
	for (size_t left = strlen(prefix); left; left--)
		*--end = prefix[left - 1];
	return end;
}

static void on_access(unsigned cpu, uint32_t info, uint64_t address, void *context)
{
	(void)cpu;
	struct site *site = context;
	static _Thread_local pid_t thread;
	if (awaited_file || (address > UINT32_MAX && site->high_accesses >= most_high_accesses))
		return;
	if (address > UINT32_MAX && most_high_accesses != UINT64_MAX)
		site->high_accesses++;
	thread = thread ? thread : gettid();
	char row[LONGEST_ROW], *end = row + sizeof(row), *start = end;
	*--start = '\n';
	start = prepend(start, ",", thread, 10);
	start = prepend(start, ",0x", address, 16);
	start = prepend(start, qemu_plugin_mem_is_store(info) ? ",W," : ",R,",
			1U << qemu_plugin_mem_size_shift(info), 10);
	start = prepend(start, "0x", site->pc, 16);
	pthread_mutex_lock(&lock);
	fwrite_unlocked(start, 1, end - start, trace);
	pthread_mutex_unlock(&lock);
}

/* A program that crashes runs no exit handler, but it has made a system call just before. */
static void on_syscall(void)
{
	pthread_mutex_lock(&lock);
	fflush_unlocked(trace);
	if (awaited_file && !access(awaited_file, F_OK))
		awaited_file = NULL;
	pthread_mutex_unlock(&lock);
}

static void on_translation(uint64_t plugin, struct translation *translation)
{
	(void)plugin;
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(translation); i++) {
		struct instruction *instruction = qemu_plugin_tb_get_insn(translation, i);
		struct site *site = calloc(1, sizeof(*site));
		if (!site)
			abort();
		site->pc = (uintptr_t)qemu_plugin_insn_vaddr(instruction);
		qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS,
						 READS_AND_WRITES, site);
	}
}

int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv)
{
	(void)info;
	static char buffer[1 << 20];
	for (int i = 0; i < argc; i++) {
		if (!strncmp(argv[i], "out=", strlen("out=")))
			trace = fopen(argv[i] + strlen("out="), "we");
		else if (!strncmp(argv[i], "after=", strlen("after=")))
			awaited_file = strdup(argv[i] + strlen("after="));
		else if (!strncmp(argv[i], "thin=", strlen("thin=")))
			most_high_accesses = strtoull(argv[i] + strlen("thin="), NULL, 10);
	}
	if (!trace) {
		perror("cannot write the trace");
		return EXIT_FAILURE;
	}
	setvbuf(trace, buffer, _IOFBF, sizeof(buffer));
	fputs("pc,access,size,addr,thread\n", trace);
	qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
	qemu_plugin_register_vcpu_syscall_cb(plugin, on_syscall);
	return EXIT_SUCCESS;
}
