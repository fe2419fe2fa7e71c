#include "core/module.h"

#include "base/id_map.h"
#include "base/search.h"
#include "core/elf_image.h"
#include "core/elf_note.h"

/* Far beyond real modules; they bound the work that damaged ones can cause. */
#define MAX_DYNAMIC_ENTRIES 4096
#define MAX_DYNAMIC_SYMBOLS (4 * MIB)
#define MAX_DYNAMIC_NAMES (256 * MIB)

/* Sets the range and the bias. False if the headers do not describe an image at `base`. */
static bool measure(struct module *module, uint64_t base, uint64_t page)
{
	const Elf64_Phdr *first = module_header(module, PT_LOAD);
	if (!first || first->p_offset >= page)
		return false;
	uint64_t origin = first->p_vaddr - first->p_offset, size = 0;
	VECTOR_FOR_EACH(part, &module->headers) {
		if (part->p_type != PT_LOAD)
			continue;
		if (part->p_vaddr - origin > UINT32_MAX || part->p_memsz > INT64_MAX / 2 ||
		    part->p_filesz > part->p_memsz)
			return false;
		size = MAX(size, part->p_vaddr - origin + part->p_memsz);
	}
	module->bias = base - origin;
	module->range = (struct range){ base, base + align_up(size, page) };
	return module->range.end > base;
}

/* Program headers usually lie in the first page, but patchelf moves them to the file's end. */
static uint64_t locate_headers(const struct module *module, uint64_t base, uint64_t offset)
{
	for (size_t i = 0; module->file && i < module->file->mappings.count; i++) {
		const struct file_mapping *mapping = module->file->mappings.items[i];
		if (mapping->range.start >= base &&
		    offset - mapping->offset < mapping->range.end - mapping->range.start)
			return mapping->range.start + (offset - mapping->offset);
	}
	return base + offset;
}

static bool read_headers(struct module *module, const struct memory *memory, uint64_t base,
			 uint64_t page)
{
	/* A cut core may have lost the header. */
	if (module->file && !module->file->header.size) {
		struct program_headers own = program_headers_of(module->file->content);
		return own.count && VECTOR_APPEND(&module->headers, own.table, own.count) &&
		       measure(module, base, page);
	}
	Elf64_Ehdr elf;
	if (!memory_read(memory, base, &elf, sizeof(elf)) ||
	    memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0 || elf.e_ident[EI_CLASS] != ELFCLASS64 ||
	    elf.e_phentsize != sizeof(Elf64_Phdr) || elf.e_phnum > MAX_PROGRAM_HEADERS)
		return false;
	Elf64_Phdr *headers = VECTOR_APPEND(&module->headers, NULL, elf.e_phnum);
	return headers &&
	       memory_read(memory, locate_headers(module, base, elf.e_phoff), headers,
			   elf.e_phnum * sizeof(*headers)) &&
	       measure(module, base, page);
}

/* Tells a loaded library from an ELF file that the process mapped as data, in one piece. */
static bool is_loaded(const struct module *module, uint64_t page)
{
	const struct mapped_file *file = module->file;
	VECTOR_FOR_EACH(part, &module->headers) {
		if (part->p_type != PT_LOAD || !part->p_filesz || !(part->p_flags & PF_W))
			continue;
		uint64_t address = module->bias + part->p_vaddr;
		size_t found = FIRST_INDEX_WHERE(m, file->mappings.count,
						 file->mappings.items[m]->range.end > address);
		if (found == file->mappings.count)
			return false;
		const struct file_mapping *mapping = file->mappings.items[found];
		if (address < mapping->range.start ||
		    mapping->offset + (address - mapping->range.start) != part->p_offset ||
		    (part->p_offset >= page && !mapping->offset))
			return false;
	}
	return true;
}

static void add_module(module_list *modules, const struct memory *memory, uint64_t base,
		       uint64_t page, struct mapped_file *file)
{
	/* A small library maps its first page again for its data. */
	if (file && modules->count && modules->items[modules->count - 1].file == file &&
	    range_contains(modules->items[modules->count - 1].range, base))
		return;
	struct module module = { .path = file ? file->path : "[vdso]", .file = file, .id = NO_ID };
	if (read_headers(&module, memory, base, page) && (!file || is_loaded(&module, page)) &&
	    VECTOR_PUSH(modules, module)) {
		if (file)
			file->is_module = true;
		return;
	}
	modules->failed |= module.headers.failed;
	vector_free(&module.headers);
}

static bool file_is_elf(struct mapped_file *file)
{
	return mapped_file_open(file) && file->content.size >= SELFMAG &&
	       !memcmp(file->content.bytes, ELFMAG, SELFMAG);
}

bool modules_find(module_list *modules, struct file_set *files, const struct memory *memory)
{
	/* The kernel and gcore write the header of every ELF file, or by coredump_filter none. */
	bool holds_headers = false;
	uint64_t page = files->dump->page_size;
	VECTOR_FOR_EACH(file, &files->files)
		holds_headers |= file->header.size != 0;
	holds_headers &= !dump_is_truncated(files->dump) && !files->dump->mappings_recovered;
	VECTOR_FOR_EACH(mapping, &files->dump->mappings) {
		struct mapped_file *file = file_of(files, mapping);
		if (!mapping->offset &&
		    (file->header.size || (!holds_headers && file_is_elf(file))))
			add_module(modules, memory, mapping->range.start, page, file);
	}
	if (files->dump->vdso)
		add_module(modules, memory, files->dump->vdso, page, NULL);
	VECTOR_SORT(modules, compare_by_start);
	return !modules->failed;
}

void modules_free(module_list *modules)
{
	VECTOR_FOR_EACH(module, modules) {
		vector_free(&module->headers);
		if (module->unwind.cfi)
			dwarf_cfi_end(module->unwind.cfi);
		elf_end(module->unwind.elf);
		free(module->unwind.image);
	}
	vector_free(modules);
}

const Elf64_Phdr *module_header(const struct module *module, uint32_t type)
{
	VECTOR_FOR_EACH(header, &module->headers)
		if (header->p_type == type)
			return header;
	return NULL;
}

struct build_id module_build_id(const struct module *module, const struct memory *memory)
{
	struct build_id id = { 0 };
	VECTOR_FOR_EACH(header, &module->headers) {
		uint8_t bytes[1024];
		struct span notes = { bytes, MIN(header->p_filesz, sizeof(bytes)) };
		if (header->p_type != PT_NOTE ||
		    !memory_read(memory, module->bias + header->p_vaddr, bytes, notes.size))
			continue;
		struct span found = elf_notes_build_id(notes);
		if (found.size && found.size <= MAX_BUILD_ID) {
			id.size = found.size;
			memcpy(id.bytes, found.bytes, id.size);
			return id;
		}
	}
	return id;
}

/* The value of a tag in the dynamic section, or 0. */
static uint64_t dynamic_value(const struct module *module, const struct memory *memory, int64_t tag)
{
	const Elf64_Phdr *section = module_header(module, PT_DYNAMIC);
	size_t count = section ? MIN(section->p_memsz / sizeof(Elf64_Dyn), MAX_DYNAMIC_ENTRIES) : 0;
	for (size_t i = 0; i < count; i++) {
		Elf64_Dyn entry;
		memory_read(memory, module->bias + section->p_vaddr + i * sizeof(entry), &entry,
			    sizeof(entry));
		if (entry.d_tag == DT_NULL)
			break;
		if (entry.d_tag == tag)
			return entry.d_un.d_val;
	}
	return 0;
}

/* glibc relocates these entries in place; musl does not, and nobody does in the vdso. */
static uint64_t dynamic_address(const struct module *module, const struct memory *memory,
				int64_t tag)
{
	uint64_t value = dynamic_value(module, memory, tag);
	return !value || range_contains(module->range, value) ? value : value + module->bias;
}

/* The table ends with the chain that starts last; the low bit marks a chain's last entry. */
static uint64_t count_by_gnu_hash(const struct memory *memory, uint64_t table)
{
	struct {
		uint32_t bucket_count, first_hashed, bloom_words, bloom_shift;
	} header;
	if (!memory_read(memory, table, &header, sizeof(header)) ||
	    header.bucket_count > MAX_DYNAMIC_SYMBOLS)
		return 0;
	uint64_t buckets = table + sizeof(header) + header.bloom_words * sizeof(uint64_t);
	uint64_t chains = buckets + header.bucket_count * sizeof(uint32_t), last = 0;
	for (uint64_t bucket = buckets; bucket < chains; bucket += sizeof(uint32_t)) {
		uint64_t first = memory_unsigned(memory, bucket, sizeof(uint32_t));
		last = MAX(last, first);
	}
	if (!last || last < header.first_hashed)
		return header.first_hashed;
	for (uint32_t hash; last < MAX_DYNAMIC_SYMBOLS; last++) {
		if (!memory_read(memory, chains + (last - header.first_hashed) * sizeof(hash),
				 &hash, sizeof(hash)))
			return 0;
		if (hash & 1)
			return last + 1;
	}
	return 0;
}

/* Only the hash tables tell how many dynamic symbols there are. */
static uint64_t count_dynamic_symbols(const struct module *module, const struct memory *memory)
{
	uint64_t table = dynamic_address(module, memory, DT_HASH);
	if (table)
		return memory_unsigned(memory, table + sizeof(uint32_t), sizeof(uint32_t));
	table = dynamic_address(module, memory, DT_GNU_HASH);
	return table ? count_by_gnu_hash(memory, table) : 0;
}

struct symbol_table module_dynamic_symbols(const struct module *module, const struct memory *memory)
{
	uint64_t count = count_dynamic_symbols(module, memory);
	uint64_t names_size = dynamic_value(module, memory, DT_STRSZ);
	if (!count || count > MAX_DYNAMIC_SYMBOLS || names_size > MAX_DYNAMIC_NAMES)
		return (struct symbol_table){ 0 };
	size_t entries_size = count * sizeof(Elf64_Sym);
	char *copy = malloc(entries_size + names_size);
	if (!copy ||
	    !memory_read(memory, dynamic_address(module, memory, DT_SYMTAB), copy, entries_size) ||
	    !memory_read(memory, dynamic_address(module, memory, DT_STRTAB), copy + entries_size,
			 names_size)) {
		free(copy);
		return (struct symbol_table){ 0 };
	}
	struct symbol_table table =
		symbol_table_of(copy, entries_size, copy + entries_size, names_size);
	table.storage = copy;
	return table;
}

struct range module_data(const struct module *module)
{
	struct range data = { 0 };
	VECTOR_FOR_EACH(part, &module->headers) {
		uint64_t start = align_up(module->bias + part->p_vaddr, sizeof(uint64_t));
		if (part->p_type == PT_LOAD && part->p_flags & PF_W)
			data = (struct range){ data.start ?: start,
					       module->bias + part->p_vaddr + part->p_memsz };
	}
	return data.start < data.end ? data : (struct range){ 0 };
}
