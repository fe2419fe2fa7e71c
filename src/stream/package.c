#include "stream/package.h"

#include <fnmatch.h>
#include <unistd.h>

#include "base/shell.h"

#define TAR_HEADER_SIZE 512
#define TAR_CHECKSUM 148
#define TAR_CHECKSUM_SIZE 8

struct package {
	const char *description;
	const char *tool;   /* takes the name of a file */
	const char *filter; /* does the same in a pipe, or is NULL */
	const char *suffix;
};

static const struct package tar = { "a tar archive", "tar -xf ", "tar -xf -", ".tar" };
static const struct package zip = { "a zip archive", "unzip ", NULL, ".zip" };
static const struct package bzip2 = { "compressed with bzip2", "bzip2 -dk ", NULL, ".out.bz2" };
static const struct package bzip2_tar = { "a tar archive compressed with bzip2", "tar -xjf ",
					  "tar -xjf -", ".tar.bz2" };
static const struct package apport = { "an apport report, whose core is the part named CoreDump",
				       "apport-unpack ", NULL, ".txt" };

static bool has_at(struct span bytes, size_t offset, const char *text)
{
	return bytes.size >= offset + strlen(text) &&
	       !memcmp(bytes.bytes + offset, text, strlen(text));
}

/* The oldest format has no magic, but every header has the sum of its bytes, in octal. */
static bool is_tar(struct span start)
{
	char field[TAR_CHECKSUM_SIZE + 1] = "";
	unsigned long sum = 0;
	if (start.size < TAR_HEADER_SIZE)
		return false;
	memcpy(field, start.bytes + TAR_CHECKSUM, TAR_CHECKSUM_SIZE);
	for (size_t i = 0; i < TAR_HEADER_SIZE; i++)
		sum += i - TAR_CHECKSUM < TAR_CHECKSUM_SIZE ? ' ' : start.bytes[i];
	return strtoul(field, NULL, 8) == sum && memchr(start.bytes, 0, TAR_HEADER_SIZE);
}

/* A report is lines of "Key: value", in any order; a line that starts with a space goes on. */
static bool is_apport(struct span start)
{
	static const char *const own_keys[] = { "ProblemType:",   "CoreDump:",    "ProcMaps:",
						"ProcStatus:",    "ProcCmdline:", "ProcEnviron:",
						"ExecutablePath:" };
	for (size_t line = 0, end; line < start.size; line = end + 1) {
		const uint8_t *newline = memchr(start.bytes + line, '\n', start.size - line);
		end = newline ? (size_t)(newline - start.bytes) : start.size;
		for (size_t i = 0; i < COUNT_OF(own_keys); i++)
			if (has_at(start, line, own_keys[i]))
				return true;
		size_t key_end = line;
		while (key_end < end && start.bytes[key_end] > ' ' && start.bytes[key_end] != ':')
			key_end++;
		if (key_end == line ? !line : !has_at(start, key_end, ":"))
			return false;
	}
	return false;
}

static const struct package *package_of(struct span start, const char *path)
{
	if (is_tar(start))
		return &tar;
	if (has_at(start, 0, "PK\x03\x04") || has_at(start, 0, "PK\x07\x08PK"))
		return &zip;
	/* Only its name tells what it holds. A wrong guess is refused again, as a tar archive. */
	if (has_at(start, 0, "BZh") && has_at(start, 4, "1AY&SY"))
		return fnmatch("*.t@(ar.bz2|bz|bz2|b2)", path, FNM_EXTMATCH) ? &bzip2 : &bzip2_tar;
	return is_apport(start) ? &apport : NULL;
}

/* Adds a pipeline that gives the package as its tool needs it; nothing if the file is that. */
static void add_decoding(struct text *command, const struct stream *stream, bool has_crlf,
			 const char *path)
{
	const char *compression = stream_compression(stream);
	const char *filters[] = { compression,
				  stream_is_utf16(stream) ? "iconv -f UTF-16 -t UTF-8" : NULL,
				  has_crlf ? "tr -d '\\r'" : NULL };
	for (size_t i = 0; i < COUNT_OF(filters); i++) {
		bool is_first = !command->count;
		if (!filters[i])
			continue;
		text_format(command, "%s%s%s", is_first ? "" : " | ", filters[i], i ? "" : " -dc");
		if (is_first)
			text_shell_path(command, " < ", path, "");
	}
}

static void add_command(struct text *command, const struct package *package,
			const struct stream *stream, struct span start, const char *path)
{
	const char *name = basename(path), *compression = stream_compression(stream) ?: "";
	const uint8_t *newline = memchr(start.bytes, '\n', start.size);
	/* Every tar undoes these two by itself. */
	if (package != &tar || (strcmp(compression, "gzip") != 0 && strcmp(compression, "xz") != 0))
		add_decoding(command, stream, package == &apport && newline && newline[-1] == '\r',
			     path);
	if (!command->count) {
		text_shell_path(command, package->tool, path, "");
	} else if (package->filter) {
		text_format(command, " | %s", package->filter);
	} else {
		text_shell_path(command, " > ", name, package->suffix);
		text_add(command, " && ");
		text_shell_path(command, package->tool, name, package->suffix);
	}
	if (package == &apport)
		text_shell_path(command, " ", name, ".unpacked");
}

struct error *refuse_package(const struct stream *stream, struct span start, const char *path)
{
	const struct package *package = package_of(start, path ?: "");
	if (!package)
		return NULL;
	AUTO_TEXT command = { 0 };
	add_command(&command, package, stream, start, path ?: "FILE");
	const char *words = text_string(&command);
	return command.failed ? error_out_of_memory()
			      : error_new(ERROR_UNSUPPORTED, "it is %s; %sunpack it with: %s",
					  package->description, path ? "" : "save it as FILE, and ",
					  words);
}

struct error *refuse_package_file(int fd, const char *path)
{
	AUTO_FREE uint8_t *start = malloc(PACKAGE_START_SIZE);
	if (!start)
		return error_out_of_memory();
	off_t position = lseek(fd, 0, SEEK_CUR);
	struct stream *stream = NULL;
	/* Whoever reads the file next meets the same failure, and reports it. */
	error_free(stream_open(fd, &stream));
	struct span bytes = { start, stream ? stream_fill(stream, start, PACKAGE_START_SIZE) : 0 };
	struct error *err = stream ? refuse_package(stream, bytes, path) : NULL;
	stream_close(stream);
	return lseek(fd, position, SEEK_SET) < 0 && !err ? error_from_errno("cannot read it") : err;
}
