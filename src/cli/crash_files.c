#include "cli/crash_files.h"

#include <fts.h>

#include "hserr/blame.h"
#include "target/from_log.h"

bool is_folder_of_logs(const char *path)
{
	AUTO_TEXT index = { 0 };
	struct stat status;
	text_format(&index, "%s/" INDEX_FILE_NAME, path);
	return !stat(path, &status) && S_ISDIR(status.st_mode) &&
	       stat(text_string(&index), &status);
}

struct found_file {
	char *path;
	bool is_in_folder;
};

struct found_files {
	VECTOR(struct found_file);
};

static void add_file(struct found_files *files, const char *path, bool is_in_folder)
{
	char *copy = strdup(path);
	if (copy && VECTOR_PUSH(files, { copy, is_in_folder }))
		return;
	files->failed = true;
	free(copy);
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void add_folder(struct session *session, struct found_files *files, const char *path)
{
	FTS *walk = fts_open((char *[]){ (char *)path, NULL }, FTS_LOGICAL | FTS_NOCHDIR,
			     compare_entries);
	files->failed |= !walk;
	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		bool is_folder = entry->fts_info == FTS_D;
		if (entry->fts_level &&
		    (*entry->fts_name == '.' || (is_folder && !is_folder_of_logs(entry->fts_path))))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F)
			add_file(files, entry->fts_path, true);
		else if (entry->fts_errno || entry->fts_info == FTS_DEFAULT ||
			 entry->fts_info == FTS_SLNONE)
			session_partial(session, "%s: %s", entry->fts_path,
					entry->fts_errno ? strerror(entry->fts_errno)
							 : "it is no regular file");
	}
	if (walk)
		fts_close(walk);
}

struct error *open_crash_file(struct session *session, const char *path, struct target **target,
			      struct crash *crash)
{
	struct error *err = target_open(path, &session->request.target, target);
	if (err)
		return err;
	const struct index *index = target_index(*target);
	err = has_crash(index) ? crash_open(crash, index)
			       : error_new(ERROR_LACKING, "its process had not crashed");
	return error_wrap(err, "%s", path);
}

/* In a folder only logs are read, since a core beside its log would count twice. */
static struct error *read_file(struct session *session, const struct found_file *file,
			       struct crash_files *files)
{
	AUTO(close_input) struct input input;
	AUTO_TARGET target = NULL;
	AUTO_CRASH crash = { 0 };
	struct error *err = open_input(file->path, &input);
	if (!err && input.kind != INPUT_OTHER && !file->is_in_folder) {
		err = open_crash_file(session, file->path, &target, &crash);
	} else {
		/* The signature is only compared, never shown, so no secret needs masking. */
		err = error_wrap(err ?: read_log(&input, LOG_THREAD_ONLY, &crash.log), "%s",
				 file->path);
		crash.signature = err ? NULL : crash_signature(&crash.log);
	}
	if (!err)
		add_crash_file(files, file->path, crash.signature);
	return err;
}

struct error *read_crash_files(struct session *session, struct crash_files *files)
{
	const struct request *request = &session->request;
	AUTO(vector_free) struct found_files found = { 0 };
	for (size_t i = 0; i <= request->argument_count; i++) {
		const char *path = i ? request->arguments[i - 1] : request->input;
		if (is_folder_of_logs(path))
			add_folder(session, &found, path);
		else
			add_file(&found, path, false);
	}
	struct error *overwrite = NULL;
	VECTOR_FOR_EACH(file, &found) {
		if (!overwrite && request->output)
			overwrite = protect_joined_input(file->path);
		struct error *err = read_file(session, file, files);
		if (err)
			session_partial(session, "%s", error_message(err));
		error_free(err);
		free(file->path);
	}
	if (overwrite)
		return overwrite;
	if (found.failed || files->failed)
		return error_out_of_memory();
	return files->count ? NULL
			    : error_new(ERROR_WRONG_INPUT, "found no crash log that could be read");
}
