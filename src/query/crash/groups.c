#include "query/crash/groups.h"

void add_crash_file(struct crash_files *files, const char *path, const char *signature)
{
	struct crash_file file = { strdup(path),
				   .signature = signature ? strdup(signature) : NULL };
	if (file.path && file.signature && VECTOR_PUSH(files, file))
		return;
	files->failed = true;
	free(file.path);
	free(file.signature);
}

static int compare_files(const void *left, const void *right)
{
	const struct crash_file *a = left, *b = right;
	return COMPARE(b->group_size, a->group_size) ?: strcmp(a->signature, b->signature) ?: strcmp(a->path, b->path);
}

void group_crash_files(struct crash_files *files)
{
	/* All sizes are 0 so far, so this sorts by signature. */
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

void crash_files_free(struct crash_files *files)
{
	VECTOR_FOR_EACH(file, files) {
		free(file->path);
		free(file->signature);
	}
	vector_free(files);
}
