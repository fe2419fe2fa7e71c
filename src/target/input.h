/* An input as a regular file that can be mapped, whatever form it came in. */
#pragma once

#include "model/model.h"

enum input_kind {
	INPUT_OTHER, /* a crash log, if anything */
	INPUT_ELF,
	INPUT_INDEX,
	INPUT_SIDECAR,
};

struct input {
	const char *path; /* borrowed */
	int fd;
	enum input_kind kind;
	struct error *damage; /* why the file holds only the start of a stream, or NULL */
};

/*
 * The path is a file, a report folder, a pipe or "-". What is compressed or cannot be mapped is
 * unpacked into a sparse file with no name. An archive is refused, with the command that unpacks
 * it. Other errors do not name the path.
 */
struct error *open_input(const char *path, struct input *input);

/* Whether the path is a regular file that is ELF or unpacks to it. Reads only its start. */
bool is_elf_input(const char *path);

/* May also be called after open_input() has failed. */
void close_input(struct input *input);

/* Adds the input's damage, if any, to a model as a note. */
void note_input_damage(const struct input *input, struct model *model);
