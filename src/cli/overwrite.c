#include "cli/overwrite.h"

#include <stdatomic.h>

#include "base/vector.h"

/* A file that an output would replace. */
struct replaced_file {
	char *path;
	dev_t device;
	ino_t inode;
};

static VECTOR(struct replaced_file) replaced;
static _Atomic(const char *) replaced_input;

void watch_output(const char *path)
{
	struct stat existing;
	if (stat(path, &existing) != 0 || !S_ISREG(existing.st_mode))
		return;
	char *copy = strdup(path);
	if (copy && VECTOR_PUSH(&replaced, { copy, existing.st_dev, existing.st_ino }))
		return;
	replaced.failed = true;
	free(copy);
}

void note_input(const struct stat *input)
{
	VECTOR_FOR_EACH(file, &replaced)
		if (file->device == input->st_dev && file->inode == input->st_ino)
			replaced_input = file->path;
}

struct error *refuse_overwrite(void)
{
	const char *path = replaced_input;
	if (path)
		return error_new(ERROR_USAGE,
				 "will not overwrite %s, which is an input; choose another -o",
				 path);
	return replaced.failed ? error_out_of_memory() : NULL;
}

void forget_outputs(void)
{
	replaced_input = NULL;
	VECTOR_FOR_EACH(file, &replaced)
		free(file->path);
	vector_free(&replaced);
}
