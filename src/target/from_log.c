#include "target/from_log.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "hserr/describe.h"
#include "hserr/stored.h"
#include "target/log_match.h"
#include "target/log_symbols.h"

struct error *read_log(const struct input *input, unsigned options, struct crash_log *log)
{
	struct stat status;
	if (input->kind != INPUT_OTHER)
		return error_new(ERROR_WRONG_INPUT, "it is %s, not a crash log",
				 input->kind == INPUT_ELF     ? "an ELF file"
				 : input->kind == INPUT_INDEX ? "an index"
							      : "a sidecar");
	if (fstat(input->fd, &status))
		return error_from_errno("cannot read it");
	if ((uint64_t)status.st_size > MAX_LOG_SIZE)
		return error_new(ERROR_LIMIT,
				 "not an ELF file, so no core, and over the limit of 256 MiB for a "
				 "crash log");
	char *buffer = malloc(status.st_size + 1);
	if (!buffer)
		return error_out_of_memory();
	ssize_t size = pread(input->fd, buffer, status.st_size, 0);
	if (size >= 0)
		return log_parse(log, buffer, size, options);
	free(buffer);
	return error_from_errno("cannot read it");
}

struct error *read_lone_log(const struct input *input, const struct target_options *options,
			    struct model *model)
{
	AUTO_LOG log = { 0 };
	struct error *err = read_log(input, 0, &log) ?: mask_log(&log, &model->masker);
	if (err)
		return err;
	note_input_damage(input, model);
	describe_log(&log, model);
	model->vm.cpu = model_string(model, log.arch);
	if (options->jdk || options->sysroot)
		err = add_library_symbols(&log, options, model);
	describe_log_mappings(&log, model);
	store_log(&log, model);
	return err;
}

static struct error *join_file(const char *path, struct model *model)
{
	AUTO(close_input) struct input input;
	AUTO_LOG log = { 0 };
	struct error *err = open_input(path, &input) ?: read_log(&input, 0, &log)
				    ?: match_log_to_core(&log, model) ?: mask_log(&log, &model->masker);
	if (!err) {
		note_input_damage(&input, model);
		store_log(&log, model);
	}
	return error_wrap(err, "%s", path);
}

static bool join_neighbour(const char *folder, const char *name,
			   const struct target_options *options, struct model *model)
{
	char path[PATH_MAX], own_name[32];
	struct stat status;
	snprintf(own_name, sizeof(own_name), "hs_err_pid%u.", model->vm.pid);
	bool has_pid = !strncmp(name, "hs_err_pid", strlen("hs_err_pid"));
	const char *prefix = has_pid ? own_name : "hs_err";
	if (strncmp(name, prefix, strlen(prefix)) != 0 || strstr(name, ".jfr") ||
	    snprintf(path, sizeof(path), "%s/%s", folder, name) >= PATH_MAX ||
	    stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	if (options->opened_file)
		options->opened_file(&status);
	struct error *err = join_file(path, model);
	if (err && (has_pid || strstr(error_message(err), SAME_PID)))
		model_note(model, NOTE_WARNING, PART_CRASH, "%s; it is not used",
			   error_message(err));
	if (!err && options->found_log)
		options->found_log(&status);
	error_free(err);
	return !err;
}

struct error *join_log(const struct input *core, const struct target_options *options,
		       struct model *model)
{
	if (options->hs_err)
		return join_file(options->hs_err, model);
	AUTO_FREE char *path = strcmp(core->path, "-") ? strdup(core->path) : NULL;
	const char *folder = path ? dirname(path) : NULL;
	struct dirent **entries = NULL;
	int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
	bool joined = false;
	for (int i = 0; i < count; i++) {
		joined = joined || join_neighbour(folder, entries[i]->d_name, options, model);
		free(entries[i]);
	}
	free(entries);
	return NULL;
}
