#include "cli/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>

#include "base/cleanup.h"
#include "base/numbers.h"

static struct staged_file *open_files;

/* The permissions that all the other inputs allow. */
static struct {
	mode_t mode;
	gid_t group;
	bool has_group, has_several_groups;
} sources = { .mode = DEFFILEMODE };

void staged_files_delete_all(void)
{
	for (const struct staged_file *file = open_files; file; file = file->next) {
		if (file->has_temporary_name)
			unlink(file->temporary);
	}
}

static void delete_and_die(int number)
{
	staged_files_delete_all();
	raise(number);
}

static void delete_on_signals(void)
{
	static const int numbers[] = { SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM };
	const struct sigaction action = { .sa_handler = delete_and_die, .sa_flags = SA_RESETHAND };
	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		struct sigaction earlier;
		if (sigaction(numbers[i], NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
	}
}

char *parent_folder(const char *path)
{
	AUTO_FREE char *copy = strdup(path);
	return copy ? strdup(dirname(copy)) : NULL;
}

/* The source's group permissions are not meant for another group. */
static bool restrict_group(int fd, const struct stat *source)
{
	struct stat made;
	if (fstat(fd, &made) != 0)
		return false;
	mode_t extra = made.st_mode & S_IRWXG & ~((made.st_mode & S_IRWXO) << 3);
	return made.st_gid == source->st_gid || !extra ||
	       fchmod(fd, made.st_mode & ACCESSPERMS & ~extra) == 0;
}

struct error *staged_file_open(struct staged_file *file, const char *path, const char *folder,
			       const struct stat *source)
{
	uint64_t unique;
	char *temporary;
	if (getentropy(&unique, sizeof(unique)) != 0 ||
	    asprintf(&temporary, "%s/.jcoreaddr-%016" PRIx64, folder, unique) < 0)
		return error_from_errno("cannot create %s", path);
	*file = (struct staged_file){ strdup(path), temporary, .fd = -1, .next = open_files };
	open_files = file;
	if (!file->path)
		return error_out_of_memory();

	mode_t mode = source->st_mode & DEFFILEMODE;
	file->fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
	if (file->fd < 0 && errno == EOPNOTSUPP) {
		delete_on_signals();
		file->has_temporary_name = true;
		file->fd = open(temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
	}
	if (file->fd < 0 || !restrict_group(file->fd, source))
		return error_from_errno("cannot create %s", path);
	return NULL;
}

void staged_files_add_source(const struct stat *source)
{
	if (!S_ISREG(source->st_mode))
		return;
	sources.mode &= source->st_mode;
	sources.has_several_groups |= sources.has_group && sources.group != source->st_gid;
	sources.has_group = true;
	sources.group = source->st_gid;
}

static bool restrict_to_sources(int fd)
{
	struct stat made;
	if (fstat(fd, &made) != 0)
		return false;
	mode_t allowed = sources.mode;
	if (sources.has_several_groups || (sources.has_group && made.st_gid != sources.group))
		allowed &= ~S_IRWXG | (allowed & S_IRWXO) << 3;
	return !(made.st_mode & DEFFILEMODE & ~allowed) || fchmod(fd, made.st_mode & allowed) == 0;
}

/* Gives an unnamed file a temporary name first, because link() cannot replace a file. */
static struct error *complete(struct staged_file *file)
{
	char self[sizeof("/proc/self/fd/-2147483648")];
	snprintf(self, sizeof(self), "/proc/self/fd/%d", file->fd);
	if (!restrict_to_sources(file->fd) ||
	    (!file->has_temporary_name &&
	     linkat(AT_FDCWD, self, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) != 0))
		return error_from_errno("cannot create %s", file->path);
	file->has_temporary_name = true;
	int closed = close(file->fd);
	file->fd = -1;
	return closed == 0 ? NULL : error_from_errno("cannot write %s", file->path);
}

/* Whoever may read the file may enter its folder. */
static struct error *make_folder(const char *path, const struct staged_file *member)
{
	struct stat file;
	if (stat(member->temporary, &file) == 0) {
		mode_t readers = file.st_mode & (S_IRGRP | S_IROTH);
		if (mkdir(path, S_IRWXU | readers | readers >> 2) == 0 || errno == EEXIST)
			return NULL;
	}
	return error_from_errno("cannot create %s", path);
}

static struct error *publish(struct staged_file *files, size_t count, const char *new_folder)
{
	/* Every step that needs disk space comes before the first file is replaced. */
	struct error *err = NULL;
	for (size_t i = 0; i < count && !err; i++)
		err = complete(&files[i]);
	if (!err && new_folder)
		err = make_folder(new_folder, files);
	for (size_t i = 0; i < count && !err; i++) {
		if (rename(files[i].temporary, files[i].path) != 0)
			return error_from_errno("cannot create %s", files[i].path);
		files[i].has_temporary_name = false;
	}
	return err;
}

static void delete_temporary_name(struct staged_file *file)
{
	if (file->has_temporary_name)
		unlink(file->temporary);
	file->has_temporary_name = false;
}

struct error *staged_files_publish(struct staged_file *files, size_t count, const char *new_folder)
{
	sigset_t all, earlier;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &earlier);
	struct error *err = publish(files, count, new_folder);
	for (size_t i = 0; i < count; i++)
		delete_temporary_name(&files[i]);
	pthread_sigmask(SIG_SETMASK, &earlier, NULL);
	return err;
}

void staged_file_discard(struct staged_file *file)
{
	if (!file->temporary)
		return;
	delete_temporary_name(file);
	struct staged_file **link = &open_files;
	while (*link != file)
		link = &(*link)->next;
	*link = file->next;
	close_variable(&file->fd);
	free(file->path);
	free(file->temporary);
	*file = (struct staged_file){ 0 };
}
