#include "core/link_map.h"

#include <stdio.h>

#include "base/cleanup.h"
#include "base/id_map.h"
#include "core/elf_image.h"
#include "core/file_search.h"
#include "core/ranges.h"

#define HEADER_READ_SIZE (4 * KIB)
#define MAX_LIBRARIES 16384
#define MAX_DYNAMIC_SIZE (64 * KIB)
#define MAX_SCANNED_SEGMENT (128 * MIB)

/* Offsets in r_debug and link_map. glibc follows the public members with a pointer to the entry. */
enum {
	DEBUG_FIRST_LINK = 8,
	LINK_BIAS = 0,
	LINK_NAME = 8,
	LINK_DYNAMIC = 16,
	LINK_NEXT = 24,
	LINK_PREVIOUS = 32,
	LINK_SELF = 40,
};

struct recovery {
	struct dump *dump;
	const struct core_options *where;
	struct id_map links;  /* the loader's entries that were read */
	struct id_map images; /* by the address of their dynamic sections */
	size_t link_count;
};

/* NULL unless a string that is not empty lies there. */
static const char *string_at(const struct dump *dump, uint64_t address)
{
	struct span held = dump_bytes_at(dump, address);
	bool ends = held.size && memchr(held.bytes, 0, MIN(held.size, PATH_MAX));
	return ends && *held.bytes ? (const char *)held.bytes : NULL;
}

static uint64_t dynamic_value(const struct dump *dump, uint64_t dynamic, uint64_t tag)
{
	for (uint64_t at = 0, found;
	     at < MAX_DYNAMIC_SIZE && (found = dump_word_at(dump, dynamic + at));
	     at += sizeof(Elf64_Dyn))
		if (found == tag)
			return dump_word_at(dump, dynamic + at + offsetof(Elf64_Dyn, d_un));
	return 0;
}

/* Whether the process had something mapped at each part of the image. */
static bool fits(const struct dump *dump, struct program_headers headers, uint64_t bias)
{
	for (size_t i = 0; i < headers.count; i++) {
		Elf64_Phdr part = program_header(headers, i);
		if (part.p_type == PT_LOAD && part.p_flags & PF_W &&
		    !dump_segment_at(dump, bias + part.p_vaddr))
			return false;
	}
	return true;
}

static uint64_t dynamic_of(struct program_headers headers, uint64_t bias)
{
	Elf64_Phdr dynamic = program_header_of_type(headers, PT_DYNAMIC);
	return dynamic.p_type ? bias + dynamic.p_vaddr : 0;
}

static void add_image(struct recovery *recovery, struct program_headers headers, uint64_t bias,
		      const char *path)
{
	struct dump *dump = recovery->dump;
	if (!fits(dump, headers, bias) ||
	    !id_map_visit(&recovery->images, dynamic_of(headers, bias)))
		return;
	for (size_t i = 0; i < headers.count; i++) {
		Elf64_Phdr part = program_header(headers, i);
		uint64_t start = bias + part.p_vaddr, slack = start % dump->page_size;
		struct range range = { start - slack,
				       align_up(start + part.p_filesz, dump->page_size) };
		if (part.p_type == PT_LOAD && part.p_filesz && range.start < range.end &&
		    part.p_offset >= slack && part.p_offset <= INT64_MAX &&
		    part.p_filesz <= INT64_MAX / 2)
			VECTOR_PUSH(&dump->mappings, { range, part.p_offset - slack, path });
	}
}

static bool add_if_linked(struct recovery *recovery, struct span image, uint64_t link,
			  const char *path)
{
	struct program_headers headers = program_headers_of(image);
	uint64_t bias = dump_word_at(recovery->dump, link + LINK_BIAS);
	uint64_t dynamic = dynamic_of(headers, bias);
	if (!dynamic || dynamic != dump_word_at(recovery->dump, link + LINK_DYNAMIC))
		return false;
	add_image(recovery, headers, bias, path);
	return true;
}

/* QEMU omits an ELF header that shares its segment with code, so the file may have to be read. */
static void add_library(struct recovery *recovery, uint64_t link)
{
	const struct dump *dump = recovery->dump;
	const char *path = string_at(dump, dump_word_at(dump, link + LINK_NAME));
	struct span held = dump_bytes_at(dump, dump_word_at(dump, link + LINK_BIAS));
	/* The list starts with the program, and gives it no name. */
	if (!path && !held.size && !dump_word_at(dump, link + LINK_PREVIOUS))
		path = string_at(dump, dump->program_path);
	if (!path || !strchr(path, '/') || add_if_linked(recovery, held, link, path) || held.size)
		return;
	for (enum place place = 0; place < PLACE_COUNT; place++) {
		char name[PATH_MAX];
		uint8_t page[HEADER_READ_SIZE];
		AUTO_CLOSE int fd = file_search_open(recovery->where, place, path, name);
		ssize_t size = fd < 0 ? 0 : read(fd, page, sizeof(page));
		if (size > 0 && add_if_linked(recovery, (struct span){ page, size }, link, path))
			return;
	}
	/* Record at least the name, so that an error can say which file is missing. */
	uint64_t base = dump_word_at(dump, link + LINK_BIAS);
	const struct segment *first = dump_segment_at(dump, base);
	if (first && first->range.start == base)
		VECTOR_PUSH(&recovery->dump->mappings, { first->range, 0, path });
}

static void follow_links(struct recovery *recovery, uint64_t link)
{
	for (; link && recovery->link_count < MAX_LIBRARIES && id_map_visit(&recovery->links, link);
	     link = dump_word_at(recovery->dump, link + LINK_NEXT)) {
		recovery->link_count++;
		add_library(recovery, link);
	}
}

/*
 * The loader's list starts in the loader's own data, which lies late in a core and is lost first to
 * a cut. Later entries lie in the C heap, and can be recognized by their pointer to themselves.
 */
static void scan_for_links(struct recovery *recovery)
{
	VECTOR_FOR_EACH(segment, &recovery->dump->segments) {
		if (!(segment->flags & PF_W) || segment->held > MAX_SCANNED_SEGMENT)
			continue;
		for (uint64_t at = 0; at + LINK_SELF + sizeof(uint64_t) <= segment->held;
		     at += sizeof(uint64_t)) {
			const uint8_t *entry = segment->bytes + at;
			uint64_t bias = load_u64(entry + LINK_BIAS);
			if (load_u64(entry + LINK_SELF) == segment->range.start + at && bias &&
			    bias % recovery->dump->page_size == 0 &&
			    load_u64(entry + LINK_DYNAMIC) > bias)
				follow_links(recovery, segment->range.start + at);
		}
	}
}

/* A name for an image that has none in the loader's list. The program itself never has one. */
static const char *own_name(struct dump *dump, struct program_headers headers, uint64_t bias)
{
	uint64_t dynamic = dynamic_of(headers, bias);
	uint64_t names = dynamic_value(dump, dynamic, DT_STRTAB);
	uint64_t soname = dynamic_value(dump, dynamic, DT_SONAME);
	const char *name = NULL;
	if (soname)
		name = string_at(dump, (names < bias ? bias : 0) + names + soname);
	else if (dynamic_value(dump, dynamic, DT_DEBUG))
		name = string_at(dump, dump->program_path) ?: "[program]";
	if (name)
		return name;
	char *made;
	if (asprintf(&made, "[module at %#jx]", (uintmax_t)(bias + image_origin(headers))) < 0)
		return "[module]";
	if (VECTOR_PUSH(&dump->made_names, made))
		return made;
	free(made);
	return "[module]";
}

/* Either follows the list that a program points to, or adds the images that no list named. */
static void visit_headers(struct recovery *recovery, bool adding)
{
	struct dump *dump = recovery->dump;
	size_t count = 0;
	VECTOR_FOR_EACH(segment, &dump->segments) {
		struct program_headers headers =
			program_headers_of((struct span){ segment->bytes, segment->held });
		uint64_t bias = segment->range.start - image_origin(headers);
		uint64_t dynamic = dynamic_of(headers, bias);
		if (!dynamic || segment->range.start == dump->vdso || ++count > MAX_LIBRARIES)
			continue;
		/*
		 * A small library maps its first page a second time, for its data. That copy of
		 * the header is told from the true one by having no code in or after it.
		 */
		Elf64_Phdr first = program_header_of_type(headers, PT_LOAD);
		const struct segment *next = dump_segment_at(dump, segment->range.end);
		bool has_code = segment->flags & PF_X ||
				(!(first.p_flags & PF_X) && next && next->flags & PF_X);
		uint64_t debug = dynamic_value(dump, dynamic, DT_DEBUG);
		if (adding && has_code)
			add_image(recovery, headers, bias, own_name(dump, headers, bias));
		else if (debug)
			follow_links(recovery, dump_word_at(dump, debug + DEBUG_FIRST_LINK));
	}
}

bool recover_mappings(struct dump *dump, const struct core_options *where)
{
	struct recovery recovery = { .dump = dump, .where = where };
	visit_headers(&recovery, false);
	if (!recovery.link_count || dump_is_truncated(dump))
		scan_for_links(&recovery);
	visit_headers(&recovery, true);

	order_ranges(&dump->mappings.raw, sizeof(struct file_mapping));
	dump->mappings_recovered = true;

	bool failed = recovery.links.failed || recovery.images.failed || dump->mappings.failed;
	id_map_free(&recovery.links);
	id_map_free(&recovery.images);
	return !failed;
}
