#include "target/input.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "hserr/log.h"
#include "index/index.h"
#include "sidecar/format.h"
#include "stream/package.h"

/* Small enough to stay in the CPU's cache between decompression and the write. */
#define UNPACK_BUFFER_SIZE (256 * KIB)
#define HOLE_SIZE (4 * KIB)

static enum input_kind kind_of(const uint8_t *bytes, size_t size)
{
	if (size >= SELFMAG && !memcmp(bytes, ELFMAG, SELFMAG))
		return INPUT_ELF;
	if (starts_as_sidecar(bytes, size))
		return INPUT_SIDECAR;
	return memcmp(bytes, INDEX_MAGIC, MIN(size, INDEX_MAGIC_SIZE)) ? INPUT_OTHER : INPUT_INDEX;
}

static struct error *cannot_unpack(void)
{
	return error_from_errno("cannot unpack it in %s (TMPDIR chooses another folder)",
				temporary_folder());
}

static bool is_hole(const uint8_t *bytes, size_t size)
{
	static const uint8_t zeros[HOLE_SIZE];
	return !memcmp(bytes, zeros, MIN(size, HOLE_SIZE));
}

static bool write_sparsely(int fd, uint64_t offset, const uint8_t *bytes, size_t size)
{
	for (size_t start = 0, end = 0; start < size; start = end + HOLE_SIZE) {
		for (end = start; end < size && !is_hole(bytes + end, size - end);)
			end += HOLE_SIZE;
		if (end > start && (lseek(fd, (off_t)(offset + start), SEEK_SET) < 0 ||
				    !write_all(fd, bytes + start, MIN(end, size) - start)))
			return false;
	}
	return true;
}

/* The buffer already holds the stream's first `size` bytes. */
static struct error *unpack(struct stream *stream, uint8_t *buffer, size_t size,
			    struct input *input)
{
	input->fd = open_unnamed_file();
	if (input->fd < 0)
		return cannot_unpack();
	uint64_t total = 0;
	while (size) {
		if (!write_sparsely(input->fd, total, buffer, size))
			return cannot_unpack();
		total += size;
		size = input->kind == INPUT_OTHER && total > MAX_LOG_SIZE
			       ? 0
			       : stream_fill(stream, buffer, UNPACK_BUFFER_SIZE);
	}
	input->damage = stream_take_failure(stream);
	return ftruncate(input->fd, (off_t)total) ? cannot_unpack() : NULL;
}

static struct error *open_stream(struct stream *stream, int fd, bool can_map, struct input *input)
{
	AUTO_FREE uint8_t *buffer = malloc(UNPACK_BUFFER_SIZE);
	if (!buffer)
		return error_out_of_memory();
	bool in_place = can_map && stream_is_plain(stream);
	size_t size = stream_fill(stream, buffer, in_place ? HOLE_SIZE : UNPACK_BUFFER_SIZE);
	if (!size)
		return stream_take_failure(stream)
			       ?: error_new(ERROR_WRONG_INPUT, "the file is empty");
	input->kind = kind_of(buffer, size);
	if (input->kind == INPUT_OTHER) {
		size += stream_fill(stream, buffer + size, UNPACK_BUFFER_SIZE - size);
		struct error *err = refuse_package(
			stream, (struct span){ buffer, size },
			can_map && strcmp(input->path, "-") != 0 ? input->path : NULL);
		if (err)
			return err;
	}
	if (!in_place)
		return unpack(stream, buffer, size, input);
	input->fd = dup(fd);
	return input->fd < 0 ? error_from_errno("cannot open it") : NULL;
}

static struct error *open_folder(int folder, struct input *input)
{
	input->kind = INPUT_INDEX;
	input->fd = openat(folder, "index.jcx", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (input->fd < 0 && errno == ENOENT)
		return error_new(ERROR_WRONG_INPUT,
				 "this folder holds no index.jcx; give a core or a report folder");
	return input->fd < 0 ? error_from_errno("cannot open its index.jcx") : NULL;
}

struct error *open_input(const char *path, struct input *input)
{
	*input = (struct input){ path, .fd = -1 };
	AUTO_CLOSE int fd =
		strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct stat status;
	if (fd < 0 || fstat(fd, &status))
		return error_from_errno("cannot open it");
	if (S_ISDIR(status.st_mode))
		return open_folder(fd, input);
	struct stream *stream = NULL;
	struct error *err =
		stream_open(fd, &stream) ?: open_stream(stream, fd, S_ISREG(status.st_mode), input);
	stream_close(stream);
	return err;
}

bool is_elf_input(const char *path)
{
	struct stat status;
	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stream *stream = NULL;
	uint8_t magic[SELFMAG];
	if (fd >= 0)
		error_free(stream_open(fd, &stream));
	size_t size = stream ? stream_fill(stream, magic, sizeof(magic)) : 0;
	stream_close(stream);
	return size == SELFMAG && kind_of(magic, size) == INPUT_ELF;
}

void close_input(struct input *input)
{
	close_variable(&input->fd);
	error_free(input->damage);
	*input = (struct input){ .fd = -1 };
}

void note_input_damage(const struct input *input, struct model *model)
{
	if (input->damage)
		model_note(model, NOTE_PARTIAL, PART_ALL, "%s", error_message(input->damage));
}
