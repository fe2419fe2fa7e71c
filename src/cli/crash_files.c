#include "cli/crash_files.h"

#include <fts.h>

#include "hserr/blame.h"
#include "query/crash/crash.h"
#include "target/from_log.h"

bool is_folder_of_logs(const char *path)
{
	AUTO_TEXT index = { 0 };
	struct stat status;
	text_format(&index, "%s/" INDEX_FILE_NAME, path);
	return !stat(path, &status) && S_ISDIR(status.st_mode) &&
	       stat(text_string(&index), &status);
}

static void add_file(struct crash_files *files, const char *path, bool is_in_folder)
{
	char *copy = strdup(path);
	if (copy && VECTOR_PUSH(files, { copy, .is_in_folder = is_in_folder }))
		return;
	files->failed = true;
	free(copy);
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void add_folder(struct session *session, struct crash_files *files, const char *path)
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

static struct error *signature_from_index(struct session *session, struct crash_file *file)
{
	AUTO_TARGET target = NULL;
	AUTO_CRASH crash = { 0 };
	struct error *err = target_open(file->path, &session->request.target, &target);
	if (err)
		return err;
	const struct index *index = target_index(target);
	err = has_crash(index) ? crash_open(&crash, index)
			       : error_new(ERROR_LACKING, "its process had not crashed");
	file->signature = err || !crash.signature ? NULL : strdup(crash.signature);
	return error_wrap(err, "%s", file->path);
}

/* A core in a folder most likely has its log there too, and would count twice. */
static struct error *read_signature(struct session *session, struct crash_file *file)
{
	AUTO(close_input) struct input input;
	AUTO_LOG log = { 0 };
	struct error *err = open_input(file->path, &input);
	if (!err && input.kind != INPUT_OTHER && !file->is_in_folder)
		return signature_from_index(session, file);
	/* It is only compared, so its secrets need no masking. */
	if (!err)
		err = read_log(&input, LOG_THREAD_ONLY, &log);
	file->signature = err ? NULL : crash_signature(&log);
	return error_wrap(err, "%s", file->path);
}

static int compare_files(const void *left, const void *right)
{
	const struct crash_file *a = left, *b = right;
	return COMPARE(b->group_size, a->group_size) ?: strcmp(a->signature, b->signature) ?: strcmp(a->path, b->path);
}

static void sort_into_groups(struct crash_files *files)
{
	VECTOR_SORT(files, compare_files);
	for (size_t first = 0, end = 0; first < files->count; first = end) {
		while (end < files->count &&
		       !strcmp(files->items[end].signature, files->items[first].signature))
			end++;
		for (size_t i = first; i < end; i++)
			files->items[i].group_size = end - first;
	}
	VECTOR_SORT(files, compare_files);
}

struct error *group_crash_files(struct session *session, struct crash_files *files)
{
	const struct request *request = &session->request;
	for (size_t i = 0; i <= request->argument_count; i++) {
		const char *path = i ? request->arguments[i - 1] : request->input;
		if (is_folder_of_logs(path))
			add_folder(session, files, path);
		else
			add_file(files, path, false);
	}
	size_t kept = 0;
	struct error *overwrite = NULL;
	VECTOR_FOR_EACH(file, files) {
		if (!overwrite && request->output)
			overwrite = protect_joined_input(file->path);
		struct error *err = read_signature(session, file);
		if (err)
			session_partial(session, "%s", error_message(err));
		files->failed |= !err && !file->signature;
		error_free(err);
		if (file->signature)
			files->items[kept++] = *file;
		else
			free(file->path);
	}
	files->count = kept;
	sort_into_groups(files);
	return overwrite
		       ?: files->failed ? error_out_of_memory()
		  : kept                ? NULL
			 : error_new(ERROR_WRONG_INPUT, "found no crash log that could be read");
}

void crash_files_free(struct crash_files *files)
{
	VECTOR_FOR_EACH(file, files) {
		free(file->path);
		free(file->signature);
	}
	vector_free(files);
}
