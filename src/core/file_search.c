#include "core/file_search.h"

#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/cleanup.h"

static struct error *check_folder(const char *option, const char *path)
{
	AUTO_CLOSE int fd = path ? open(path, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
	return path && fd < 0 ? error_from_errno("cannot use %s %s", option, path) : NULL;
}

struct error *file_search_check(const struct core_options *where)
{
	return check_folder("--jdk", where->jdk) ?: check_folder("--sysroot", where->sysroot);
}

/* Under a root, which may be NULL, links and ".." resolve as they would in a container. */
static int open_under(const char *root, const char *path, int flags)
{
	if (!root)
		return open(path, flags | O_CLOEXEC);
	AUTO_CLOSE int folder = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct open_how how = { .flags = flags | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	return (int)syscall(SYS_openat2, folder, path, &how, sizeof(how));
}

static int keep_if_regular(int fd)
{
	struct stat status;
	if (fd < 0 || (!fstat(fd, &status) && S_ISREG(status.st_mode)))
		return fd;
	close(fd);
	errno = EINVAL;
	return -1;
}

/* Opening a device can act on it, so check the type first, and again after the real open. */
static int open_regular(const char *root, const char *path)
{
	AUTO_CLOSE int seen = keep_if_regular(open_under(root, path, O_PATH));
	return seen < 0 ? -1
			: keep_if_regular(open_under(root, path, O_RDONLY | O_NONBLOCK | O_NOCTTY));
}

/* The core does not say where the JDK's home was, so try each tail of the path, longest first. */
static int open_in_jdk(const char *jdk, const char *path, char name[PATH_MAX])
{
	/* A process that ran JDK 8's JRE alone had no "jre" in its paths. */
	static const char *const homes[] = { "", "/jre" };
	for (const char *tail = path; jdk && strchr(tail + 1, '/'); tail = strchr(tail + 1, '/')) {
		for (size_t i = 0; i < COUNT_OF(homes) && !strstr(tail, "/../"); i++) {
			int length = snprintf(name, PATH_MAX, "%s%s%s", jdk, homes[i], tail);
			int fd = length < PATH_MAX ? open_regular(NULL, name) : -1;
			if (fd >= 0)
				return fd;
		}
	}
	errno = ENOENT;
	return -1;
}

int file_search_open(const struct core_options *where, enum place place, const char *path,
		     char name[PATH_MAX])
{
	if (path[0] != '/' || strlen(path) >= PATH_MAX) {
		errno = ENOENT;
		return -1;
	}
	snprintf(name, PATH_MAX, "%s%s", where->sysroot ? where->sysroot : "", path);
	int fd = place == PLACE_JDK ? open_in_jdk(where->jdk, path, name)
				    : open_regular(where->sysroot, path);
	struct stat status;
	if (fd >= 0 && where->opened_file && fstat(fd, &status) == 0)
		where->opened_file(&status);
	return fd;
}

int file_search_debuginfod(struct span build_id, char name[PATH_MAX])
{
	static const Dwfl_Callbacks callbacks = { .find_elf = dwfl_build_id_find_elf };
	const char *servers = getenv("DEBUGINFOD_URLS");
	Dwfl *session = servers && *servers && build_id.size ? dwfl_begin(&callbacks) : NULL;
	Dwfl_Module *module = session ? dwfl_report_module(session, "", 0, 1) : NULL;
	AUTO_FREE char *found = NULL;
	Elf *elf = NULL;
	int fd = -1;
	if (module && !dwfl_module_report_build_id(module, build_id.bytes, build_id.size, 0))
		fd = dwfl_build_id_find_elf(module, NULL, "", 0, &found, &elf);
	snprintf(name, PATH_MAX, "%s", found ? found : "the copy from debuginfod");
	elf_end(elf);
	dwfl_end(session);
	return fd;
}
