#include "agent/recording.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>

#include "agent/logs.h"
#include "base/cleanup.h"
#include "hotspot/hotspot.h"

/* New code that is reported within this time after a write waits for the next one. */
#define LONGEST_BURST_NS (20 * NS_PER_MS)

static int find_own_code(struct dl_phdr_info *module, size_t size, void *context)
{
	(void)size;
	for (size_t i = 0; i < module->dlpi_phnum; i++) {
		uint64_t start = module->dlpi_addr + module->dlpi_phdr[i].p_vaddr;
		struct range part = { start, start + module->dlpi_phdr[i].p_memsz };
		if (module->dlpi_phdr[i].p_type == PT_LOAD &&
		    range_contains(part, (uintptr_t)find_own_code)) {
			*(struct range *)context = part;
			return 1;
		}
	}
	return 0;
}

/* A typo in file= must not destroy a jar or a core. A pipe or a device has nothing to lose. */
static bool may_replace(const char *path, const struct stat *status)
{
	char start[SIDECAR_MAGIC_SIZE];
	if (!S_ISREG(status->st_mode) || !status->st_size)
		return true;
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? -1 : read(fd, start, sizeof(start));
	return size > 0 && starts_as_sidecar(start, size);
}

static struct error *open_file(struct recorder *recorder)
{
	const char *path = recorder->options.file;
	const mode_t owner_only = S_IRUSR | S_IWUSR;
	struct stat status;
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, owner_only);
	if (fd < 0 || fstat(fd, &status))
		return error_from_errno("cannot write %s", path);
	recorder->writer = (struct sidecar_writer){ .fd = fd, .limit = recorder->options.max_size };
	/* A child JVM inherits JAVA_TOOL_OPTIONS, and must not destroy its parent's recording. */
	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		recorder_fail(recorder,
			      error_new(ERROR_USAGE,
					"another JVM is writing %s; put %%p in the name", path));
	else if (!may_replace(path, &status))
		return error_new(
			ERROR_USAGE,
			"will not overwrite %s, which is no sidecar; choose another file=", path);
	else if (S_ISREG(status.st_mode) && ftruncate(fd, 0))
		return error_from_errno("cannot write %s", path);
	/* An earlier sidecar may have been open to all. Only its owner can change that. */
	else if (S_ISREG(status.st_mode))
		fchmod(fd, owner_only);
	return NULL;
}

static void stamp_run(struct recorder *recorder, struct run_start *start)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	recorder->stamp.id[0] = start->id[0] = (uint64_t)now.tv_sec << 32 | now.tv_nsec;
	recorder->stamp.id[1] = start->id[1] = getpid();
	start->stamp_address = (uintptr_t)&recorder->stamp;
}

struct error *recorder_open(struct recorder *recorder, const void *in_libjvm)
{
	struct run_start start = { 0 };
	Dl_info library;
	recorder->libjvm = dladdr(in_libjvm, &library)
				   ? dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
				   : NULL;
	if (!own_memory_init(&recorder->own, &recorder->model, (uintptr_t)in_libjvm))
		return error_from_errno("cannot make a pipe");
	dl_iterate_phdr(find_own_code, &start.agent);
	stamp_run(recorder, &start);
	struct error *err = open_file(recorder);
	if (err)
		return err;
	recorder_enter(recorder);
	if (!recorder->failure)
		recorder_fail(recorder, open_markers(recorder, &start.markers)
						?: sidecar_begin(&recorder->writer, &start));
	if (!recorder->failure)
		mark_epoch(recorder);
	recorder_leave(recorder);
	return NULL;
}

static void stop(struct recorder *recorder, const char *early_reason)
{
	sidecar_end(&recorder->writer, early_reason);
	close(recorder->writer.fd);
	recorder->stopped = true;
}

static void recorder_flush(struct recorder *recorder)
{
	/* Notes are not recorded: each is about one snapshot, whose gaps already tell the same. */
	recorder->model.notes.count = 0;
	recorder->flushed_at = monotonic_time();
	recorder->flushed_epoch = recorder->epoch;
	log_pages(recorder);
	if (!recorder->failure)
		recorder_fail(recorder, sidecar_flush(&recorder->writer, &recorder->model));
	if (!recorder->failure) {
		recorder->stamp.epoch = recorder->epoch;
		return;
	}
	char warning[PATH_MAX + KIB];
	snprintf(warning, sizeof(warning), "%s; recording has stopped, and the JVM goes on",
		 error_message(recorder->failure));
	agent_warn(warning);
	stop(recorder, error_message(recorder->failure));
	/* A marker beyond every written epoch shows a trace where the recording stopped. */
	recorder->epoch = MAX_MARKED_EPOCHS - 2;
	begin_epoch(recorder, PHASE_UNRECORDED);
}

void recorder_leave(struct recorder *recorder)
{
	int saved_errno = errno;
	if (!recorder->stopped)
		recorder_flush(recorder);
	errno = saved_errno;
	pthread_mutex_unlock(&recorder->lock);
}

void recorder_leave_lazily(struct recorder *recorder)
{
	if (recorder->failure || recorder->flushed_epoch != recorder->epoch ||
	    monotonic_time() - recorder->flushed_at > LONGEST_BURST_NS)
		recorder_leave(recorder);
	else
		pthread_mutex_unlock(&recorder->lock);
}

void recorder_finish(struct recorder *recorder)
{
	if (!recorder->stopped)
		recorder_flush(recorder);
	if (!recorder->stopped)
		stop(recorder, NULL);
}

/*
 * The kernel lays a process's environment variables end to end. A variable that was set later lies
 * elsewhere, and is left out.
 */
static struct range initial_environment(void)
{
	char **variable = environ;
	struct range strings = { (uintptr_t)*variable, (uintptr_t)*variable };
	for (; *variable; variable++)
		if ((uintptr_t)*variable - strings.end < MIB)
			strings.end = (uintptr_t)*variable + strlen(*variable) + 1;
	return strings;
}

static struct error *open_vm(struct recorder *recorder)
{
	struct vm_image image = { .arch = arch_of_host(),
				  .memory = &recorder->own.memory,
				  .exported_symbol = exported_symbol,
				  .context = recorder,
				  .environment = initial_environment(),
				  .live = true };
	if (!image.arch)
		return error_new(ERROR_UNSUPPORTED, "this CPU is not supported");
	if (!own_memory_refresh(&recorder->own))
		return error_from_errno("cannot read /proc/self/maps");
	struct vm *vm;
	struct error *err = hotspot_open(&image, &recorder->model, &vm);
	if (err)
		return err;
	const char *const *missing = vm->entries.missing;
	const char *lacking = missing[CAP_THREADS] ?: missing[CAP_METHODS] ?: missing[CAP_CODE];
	if (lacking) {
		hotspot_close(vm);
		return error_new(ERROR_UNSUPPORTED, "this JVM's tables lack %s", lacking);
	}
	recorder->vm = vm;
	return NULL;
}

void recorder_start(struct recorder *recorder, const void *jni_env)
{
	struct model *model = &recorder->model;
	if (!recorder->stopped)
		recorder_fail(recorder, open_vm(recorder));
	if (!recorder->vm)
		return;
	model->vm.pid = getpid();
	model->vm.traits &= ~VM_IN_COLLECTION;
	sidecar_put(&recorder->writer, ENTRY_VM, &model->vm, sizeof(model->vm));
	recorder->metadata = metadata_reader_for(recorder->vm);
	open_code_log(recorder);
	put_group(recorder, 0);
	log_classes(recorder);
	log_listed_threads(recorder);
	find_jni_env_offset(recorder, jni_env);
	log_mappings(recorder);
	if (recorder->options.heap && !recorder_can_walk(recorder)) {
		char warning[256];
		const char *lacking = recorder_heap_lacks(recorder);
		snprintf(warning, sizeof(warning), "%s %s, so only code is recorded, not the heap",
			 lacking ? "this JVM's tables lack" : model_text(model, model->vm.gc),
			 lacking ?: "moves or frees objects between pauses");
		agent_warn(warning);
	}
}
