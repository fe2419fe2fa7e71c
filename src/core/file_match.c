#include "core/file_match.h"

#include "core/elf_image.h"
#include "core/elf_note.h"

#define CDS_STATIC_MAGIC 0xf00baba2
#define CDS_DYNAMIC_MAGIC 0xf00baba8
#define MAX_MALLOC_ARENA (64 * MIB)

/* What the core holds from the start of this part of the file on. */
static struct span held_part(const struct file_evidence *file, uint64_t offset, uint64_t size)
{
	for (size_t i = 0; i < file->mapping_count; i++) {
		const struct file_mapping *mapping = file->mappings[i];
		uint64_t length = mapping->range.end - mapping->range.start;
		uint64_t skip = offset - mapping->offset;
		if (offset < mapping->offset || skip >= length)
			continue;
		struct span held = dump_bytes_at(file->dump, mapping->range.start + skip);
		held.size = MIN(MIN(size, held.size), length - skip);
		if (held.size)
			return held;
	}
	return (struct span){ 0 };
}

/* Compares a part of the file that the process cannot have changed. */
static bool agrees_with_core(const struct file_evidence *file, struct span content, uint64_t offset,
			     uint64_t size)
{
	struct span held = held_part(file, offset, size);
	return !held.size || (offset <= content.size && held.size <= content.size - offset &&
			      !memcmp(held.bytes, content.bytes + offset, held.size));
}

static struct span held_build_id(const struct file_evidence *file, struct program_headers headers)
{
	for (size_t i = 0; i < headers.count; i++) {
		Elf64_Phdr part = program_header(headers, i);
		struct span held = held_part(file, part.p_offset, part.p_filesz);
		struct span id =
			part.p_type == PT_NOTE ? elf_notes_build_id(held) : (struct span){ 0 };
		if (id.size)
			return id;
	}
	return (struct span){ 0 };
}

struct span file_build_id(const struct file_evidence *file)
{
	return held_build_id(file, program_headers_of(file->header));
}

/*
 * Compares the first page, the notes (with the build id, wherever it lies) and the unwind index,
 * which lists every function and so tells builds apart that have no id.
 */
static bool constants_agree(const struct file_evidence *file, struct span content,
			    struct program_headers headers)
{
	uint64_t table_end = headers.table - content.bytes + headers.count * sizeof(Elf64_Phdr);
	for (size_t i = 0; i < headers.count; i++) {
		Elf64_Phdr part = program_header(headers, i);
		bool is_load = part.p_type == PT_LOAD;
		if (is_load &&
		    (part.p_offset > content.size || part.p_filesz > content.size - part.p_offset))
			return false;
		bool constant = part.p_type == PT_NOTE || part.p_type == PT_GNU_EH_FRAME ||
				(is_load && !part.p_offset && !(part.p_flags & PF_W));
		uint64_t size = is_load ? MIN(part.p_filesz, file->dump->page_size) : part.p_filesz;
		if (constant && !agrees_with_core(file, content, part.p_offset, size))
			return false;
	}
	return agrees_with_core(file, content, 0, table_end);
}

static bool ends_a_mapping(const struct file_evidence *file, uint64_t address, uint64_t offset)
{
	for (size_t i = 0; i < file->mapping_count; i++) {
		const struct file_mapping *mapping = file->mappings[i];
		if (mapping->range.end == align_up(address, file->dump->page_size) &&
		    mapping->range.start - mapping->offset == address - offset)
			return true;
	}
	return false;
}

/* Where the core lacks the header, the file's code and data must still end as its mappings do. */
static bool layout_agrees(const struct file_evidence *file, struct program_headers headers)
{
	const struct file_mapping *first = file->mappings[0];
	uint64_t bias = first->range.start - first->offset - image_origin(headers);
	for (size_t i = 0; i < headers.count; i++) {
		Elf64_Phdr part = program_header(headers, i);
		bool last_of_its_kind = part.p_flags & PF_X || part.p_memsz > part.p_filesz;
		if (part.p_type == PT_LOAD && last_of_its_kind && part.p_filesz &&
		    !ends_a_mapping(file, bias + part.p_vaddr + part.p_filesz,
				    part.p_offset + part.p_filesz))
			return false;
	}
	return true;
}

static enum file_state match_elf(const struct file_evidence *file, struct span content)
{
	struct program_headers headers = program_headers_of(content);
	if (!headers.count || !constants_agree(file, content, headers))
		return FILE_DIFFERENT;
	if (file->header.size || held_build_id(file, headers).size)
		return FILE_VERIFIED;
	return layout_agrees(file, headers) ? FILE_UNVERIFIED : FILE_DIFFERENT;
}

/*
 * A CDS archive starts with a magic number and a checksum that covers those of its regions. The JVM
 * does not map this header, but keeps a copy in its C heap.
 */
static enum file_state match_archive(const struct dump *dump, uint64_t start)
{
	enum file_state state = FILE_UNVERIFIED;
	/* The large segments are mostly Java heap, so they come last. */
	for (int large = 0; large <= 1; large++) {
		VECTOR_FOR_EACH(segment, &dump->segments) {
			if (!(segment->flags & PF_W) || (segment->held > MAX_MALLOC_ARENA) != large)
				continue;
			for (uint64_t at = 0; at + sizeof(start) <= segment->held;
			     at += sizeof(start)) {
				uint64_t word = load_u64(segment->bytes + at);
				if (word == start)
					return FILE_VERIFIED;
				if ((uint32_t)word == (uint32_t)start && word >> 32)
					state = FILE_DIFFERENT;
			}
		}
	}
	return state;
}

enum file_state file_match(const struct file_evidence *file, struct span content)
{
	if (file->header.size || program_headers_of(content).count)
		return match_elf(file, content);
	uint64_t start = content.size >= sizeof(start) ? load_u64(content.bytes) : 0;
	if ((uint32_t)start == CDS_STATIC_MAGIC || (uint32_t)start == CDS_DYNAMIC_MAGIC)
		return match_archive(file->dump, start);
	return is_cds_archive_name(file->path) ? FILE_DIFFERENT : FILE_UNVERIFIED;
}
