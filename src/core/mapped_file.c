#include "core/mapped_file.h"

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/cleanup.h"
#include "base/string_pool.h"
#include "core/file_search.h"

#define IS_DIFFERENT "is of another build than the process used"

static struct file_evidence evidence_of(const struct mapped_file *file)
{
	return (struct file_evidence){ file->set->dump, file->path, file->mappings.items,
				       file->mappings.count, file->header };
}

static enum file_state map_and_check(struct mapped_file *file, int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	if (size <= 0)
		return FILE_DIFFERENT;
	void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		return FILE_UNREADABLE;
	struct span content = { bytes, size };
	struct file_evidence evidence = evidence_of(file);
	enum file_state state = file_match(&evidence, content);
	if (state == FILE_UNVERIFIED && (file->deleted || file->suspect))
		state = file->suspect ? FILE_DIFFERENT : FILE_MISSING;
	if (state == FILE_VERIFIED || state == FILE_UNVERIFIED) {
		file->content = content;
		file->fd = fd;
	} else {
		munmap(bytes, size);
	}
	return state;
}

/* Takes over the descriptor, which is negative if the file did not open. */
static enum file_state consider(struct mapped_file *file, int fd, const char *name)
{
	if (fd < 0)
		return errno == ENOENT || errno == ENOTDIR ? FILE_MISSING : FILE_UNREADABLE;
	enum file_state state = map_and_check(file, fd);
	if (!file->content.bytes)
		close(fd);
	if (state == FILE_DIFFERENT && !file->refusal && strcmp(name, file->path) != 0 &&
	    asprintf(&file->refusal, "was sought as %s, which " IS_DIFFERENT, name) < 0)
		file->refusal = NULL;
	return state;
}

/* If no place has the file, gives the most telling failure. */
static enum file_state load(struct mapped_file *file)
{
	char name[PATH_MAX];
	enum file_state failure = FILE_MISSING;
	for (enum place place = 0; place < PLACE_COUNT; place++) {
		int fd = file_search_open(&file->set->where, place, file->path, name);
		enum file_state state = consider(file, fd, name);
		if (file->content.bytes)
			return state;
		failure = MAX(failure, state);
	}
	struct file_evidence evidence = evidence_of(file);
	int fd = file_search_debuginfod(file_build_id(&evidence), name);
	enum file_state state = fd < 0 ? FILE_MISSING : consider(file, fd, name);
	return file->content.bytes ? state : MAX(failure, state);
}

static bool in_same_folder(const char *a, const char *b)
{
	const char *a_name = strrchr(a, '/'), *b_name = strrchr(b, '/');
	return a_name && b_name && a_name - a == b_name - b && !memcmp(a, b, a_name - a);
}

/*
 * An upgrade replaces a whole folder. So a file that the core cannot verify is taken to be another
 * if a library beside it is.
 */
static bool has_replaced_neighbour(const struct mapped_file *file)
{
	VECTOR_FOR_EACH(other, &file->set->files) {
		if (!other->header.size || !in_same_folder(file->path, other->path))
			continue;
		if (other->state == FILE_UNOPENED)
			other->state = load(other);
		if (other->state == FILE_DIFFERENT || other->refusal)
			return true;
	}
	return false;
}

bool mapped_file_open(struct mapped_file *file)
{
	if (UNLIKELY(file->state == FILE_UNOPENED)) {
		pthread_mutex_lock(&file->set->lock);
		if (file->state == FILE_UNOPENED) {
			file->suspect = !file->header.size && has_replaced_neighbour(file);
			file->state = load(file);
		}
		pthread_mutex_unlock(&file->set->lock);
	}
	return file->content.bytes != NULL;
}

const char *mapped_file_problem(const struct mapped_file *file)
{
	if (file->refusal)
		return file->refusal;
	switch (atomic_load(&file->state)) {
	case FILE_MISSING:
		return "is missing";
	case FILE_UNREADABLE:
		return "is not a readable regular file";
	case FILE_DIFFERENT:
		return IS_DIFFERENT;
	default:
		return "is too short";
	}
}

static struct mapped_file *add_file(struct file_set *set, const char *recorded_path)
{
	static const char mark[] = " (deleted)";
	size_t length = strlen(recorded_path), mark_length = sizeof(mark) - 1;
	struct mapped_file *file = VECTOR_APPEND(&set->files, NULL, 1);
	if (!file)
		return NULL;
	file->set = set;
	file->deleted = length > mark_length && !strcmp(recorded_path + length - mark_length, mark);
	file->path = strndup(recorded_path, file->deleted ? length - mark_length : length);
	return file->path ? file : NULL;
}

static bool add_mapping(struct file_set *set, struct id_map *by_path,
			const struct file_mapping *mapping)
{
	/* Paths whose hashes collide take the next free key. */
	uint64_t key = hash_bytes(mapping->path, strlen(mapping->path));
	uint32_t id;
	while ((id = id_map_get(by_path, key)) != NO_ID &&
	       strcmp(set->files.items[id].mappings.items[0]->path, mapping->path) != 0)
		key++;
	if (id == NO_ID) {
		id = set->files.count;
		id_map_put(by_path, key, id);
		if (!add_file(set, mapping->path))
			return false;
	}

	struct mapped_file *file = &set->files.items[id];
	struct span held = dump_bytes_at(set->dump, mapping->range.start);
	if (!mapping->offset && held.size >= sizeof(Elf64_Ehdr) &&
	    !memcmp(held.bytes, ELFMAG, SELFMAG))
		file->header = held;
	return VECTOR_PUSH(&file->mappings, mapping) && VECTOR_PUSH(&set->file_of_mapping, id) &&
	       !by_path->failed;
}

bool file_set_init(struct file_set *set, const struct dump *dump, const struct core_options *where)
{
	set->dump = dump;
	set->where = *where;
	pthread_mutex_init(&set->lock, NULL);
	AUTO(id_map_free) struct id_map by_path = { 0 };
	VECTOR_FOR_EACH(mapping, &dump->mappings)
		if (!add_mapping(set, &by_path, mapping))
			return false;
	return true;
}

void file_set_free(struct file_set *set)
{
	VECTOR_FOR_EACH(file, &set->files) {
		if (file->content.bytes) {
			munmap((void *)file->content.bytes, file->content.size);
			close(file->fd);
		}
		vector_free(&file->mappings);
		free(file->path);
		free(file->refusal);
	}
	vector_free(&set->files);
	vector_free(&set->file_of_mapping);
	if (set->dump)
		pthread_mutex_destroy(&set->lock);
}
