#include "agent/own_memory.h"

#include <errno.h>
#include <fcntl.h>

#include "base/cleanup.h"
#include "base/file.h"

/* A lower address comes from a null pointer, and is no reason to look for new mappings. */
#define LOWEST_MAPPING (64 * KIB)
#define READ_SIZE (16 * KIB)

static bool read_maps(struct own_memory *own)
{
	AUTO_CLOSE int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
	own->text.count = 0;
	for (ssize_t size = 1; fd >= 0 && size > 0;) {
		char *room = VECTOR_APPEND(&own->text, NULL, READ_SIZE);
		size = room ? TEMP_FAILURE_RETRY(read(fd, room, READ_SIZE)) : -1;
		if (size < 0)
			return false;
		own->text.count -= READ_SIZE - size;
	}
	return fd >= 0;
}

static void want_page(struct own_memory *own, uint64_t page)
{
	if (id_map_visit(&own->wanted_pages, page))
		VECTOR_PUSH(&own->unsaved_pages, page);
}

/* "7f00-7f10 r-xp 00000000 08:01 5   /a.so" */
static void add_mapping(struct own_memory *own, char *line)
{
	struct mapping_record mapping = { 0 };
	mapping.range.start = strtoull(line, &line, 16);
	mapping.range.end = *line == '-' ? strtoull(line + 1, &line, 16) : 0;
	uint64_t previous_end =
		own->mappings.count ? own->mappings.items[own->mappings.count - 1].range.end : 0;
	/* The list is read in pieces while other threads change it. */
	if (strlen(line) < sizeof(" r-xp") ||
	    mapping.range.end <= MAX(mapping.range.start, previous_end))
		return;
	bool readable = line[1] == 'r', writable = line[2] == 'w', shared = line[4] == 's';
	bool executable = line[3] == 'x';
	mapping.offset = strtoull(line + sizeof(" r-xp"), &line, 16);
	if (mapping.range.start < previous_end) {
		mapping.offset += previous_end - mapping.range.start;
		mapping.range.start = previous_end;
	}
	const char *path = strchr(line, '/');
	mapping.path = path ? model_string(own->model, path) : 0;
	if (path && executable && !shared)
		id_map_visit(&own->code_paths, mapping.path);
	/* Reading the kernel's data page, or a device, can fault or do harm. */
	readable &=
		!strstr(line, "[vvar") &&
		!(path && shared && !strncmp(path, "/dev/", strlen("/dev/")) &&
		  strncmp(path, "/dev/shm/", strlen("/dev/shm/")) != 0 && !strstr(path, "zero"));
	VECTOR_PUSH(&own->mappings, mapping);
	VECTOR_PUSH(&own->rights, !readable           ? UNREADABLE
				  : writable || !path ? READABLE
						      : LIBJVM_CONSTANTS);
}

bool own_memory_refresh(struct own_memory *own)
{
	own->may_have_grown = false;
	id_map_clear(&own->new_pages);
	if (!read_maps(own))
		return false;
	own->mappings.count = own->rights.count = own->last_used = 0;
	for (char *rest = own->text.items, *line; (line = strsep(&rest, "\n"));)
		add_mapping(own, line);
	size_t libjvm = VECTOR_FIRST_ABOVE(&own->mappings, range.end, own->in_libjvm);
	if (own->mappings.failed || own->rights.failed || libjvm == own->mappings.count) {
		own->mappings.count = 0;
		return false;
	}
	for (size_t i = 0; i < own->mappings.count; i++)
		if (own->rights.items[i] == LIBJVM_CONSTANTS &&
		    own->mappings.items[i].path != own->mappings.items[libjvm].path)
			own->rights.items[i] = READABLE;
	return true;
}

static const uint8_t *bytes_at(uint64_t address)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the target is this process */
	return (const uint8_t *)address;
}

static struct span view_mapped(struct own_memory *own, uint64_t address)
{
	size_t i = own->last_used;
	if (UNLIKELY(i >= own->mappings.count ||
		     !range_contains(own->mappings.items[i].range, address)))
		i = VECTOR_FIRST_ABOVE(&own->mappings, range.end, address);
	if (i == own->mappings.count)
		return (struct span){ NULL, MAX(-address, 1) };
	struct range range = own->mappings.items[i].range;
	if (address < range.start)
		return (struct span){ NULL, range.start - address };
	own->last_used = i;
	if (UNLIKELY(own->rights.items[i] == LIBJVM_CONSTANTS)) {
		range.end = align_up(address + 1, SAVED_PAGE_SIZE);
		want_page(own, range.end - SAVED_PAGE_SIZE);
	}
	return (struct span){ own->rights.items[i] ? bytes_at(address) : NULL,
			      range.end - address };
}

/* Tests a page by writing from it to a pipe, which costs far less than reading the mappings. */
static bool has_appeared(struct own_memory *own, uint64_t page)
{
	char byte;
	return id_map_get(&own->new_pages, page) != NO_ID ||
	       (write(own->probe[1], bytes_at(page), 1) == 1 &&
		read(own->probe[0], &byte, 1) == 1 && id_map_visit(&own->new_pages, page));
}

static struct span view(const struct memory *memory, uint64_t address)
{
	struct own_memory *own = (struct own_memory *)memory;
	struct span span = view_mapped(own, address);
	uint64_t offset = address % SAVED_PAGE_SIZE;
	if (LIKELY(span.bytes) || !own->may_have_grown || address < LOWEST_MAPPING ||
	    !has_appeared(own, address - offset))
		return span;
	return (struct span){ bytes_at(address), SAVED_PAGE_SIZE - offset };
}

bool own_memory_init(struct own_memory *own, struct model *model, uint64_t in_libjvm)
{
	*own = (struct own_memory){ .memory = { view, view },
				    .model = model,
				    .in_libjvm = in_libjvm };
	return !pipe2(own->probe, O_CLOEXEC | O_NONBLOCK);
}

bool own_memory_copy_page(const struct own_memory *own, uint64_t address,
			  uint8_t bytes[SAVED_PAGE_SIZE])
{
	ssize_t size = write(own->probe[1], bytes_at(address), SAVED_PAGE_SIZE);
	return size > 0 && read(own->probe[0], bytes, size) == SAVED_PAGE_SIZE;
}
