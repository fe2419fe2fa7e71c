/*
 * The files that the process had mapped. Each is opened when first needed, from any thread, and
 * is used only if nothing in the core shows it to be another file than the process saw.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "core/file_match.h"
#include "core/options.h"

struct mapped_file {
	struct file_set *set;
	char *path;   /* without the kernel's " (deleted)" */
	bool deleted; /* so whatever has that path now is another file */
	bool suspect; /* a library beside it is of another build */
	bool is_module;
	VECTOR(const struct file_mapping *) mappings;
	struct span header; /* its ELF header page as the core holds it, or empty */
	atomic_bool wanted; /* a read of the target fell on a page that only this file has */
	_Atomic enum file_state state;
	int fd; /* this and `content` are set while the state is usable */
	struct span content;
	char *refusal; /* names a file of another build that was found away from `path` */
};

struct file_set {
	const struct dump *dump;
	struct core_options where;
	VECTOR(struct mapped_file) files;
	VECTOR(uint32_t) file_of_mapping;
	pthread_mutex_t lock;
};

/* Fills a zeroed set, which must not move afterwards. False if memory ran out. */
bool file_set_init(struct file_set *set, const struct dump *dump, const struct core_options *where);
void file_set_free(struct file_set *set);

static inline struct mapped_file *file_of(const struct file_set *set,
					  const struct file_mapping *mapping)
{
	return &set->files.items[set->file_of_mapping.items[mapping - set->dump->mappings.items]];
}

/* Opens and checks the file on the first call. True if its content may be used. */
bool mapped_file_open(struct mapped_file *file);

/* Why mapped_file_open() failed, worded to follow the path: "is missing". */
const char *mapped_file_problem(const struct mapped_file *file);
