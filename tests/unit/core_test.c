/* Tests the core module on cores, and on a small libjvm, that are built here byte by byte. */
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cmocka.h>

#include "core/core.h"
#include "core/unwind.h"

#define PAGE UINT64_C(4096)
#define BASE UINT64_C(0x7f0000000000)
#define STACKS UINT64_C(0x7e0000000000)
#define PID 4321

/* The library's pages: headers, constants, code, data, and then one of .bss. */
enum {
	DYNSYM = 0x1000,
	DYNSTR = 0x1100,
	HASH = 0x1200,
	CONSTANT = 0x1800,
	TEXT = 0x2000,
	DATA = 0x3000,
	EXPORTED = 0x3200,
	NOTE = 0x3400,
	BSS = 0x4000,
};

typedef VECTOR(uint8_t) bytes;

#define PUT(buffer, type, ...)                                                                     \
	VECTOR_APPEND(buffer, ((type[]){ __VA_ARGS__ }), sizeof((type[]){ __VA_ARGS__ }))
#define POKE(at, type, ...) memcpy(at, (type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ }))

struct fixture {
	char folder[32];
	char library_path[64];
	char debug_path[64];
	uint8_t image[BSS + PAGE];
	uint8_t stacks[8 * PAGE];
	Elf64_Ehdr header;
	VECTOR(Elf64_Phdr) segments; /* their offsets are within `contents` */
	bytes notes;
	bytes contents;
	struct core *core;
	struct vm_image vm;
	struct model model;
};

static Elf64_Ehdr elf_header(uint16_t type, uint16_t segments)
{
	return (Elf64_Ehdr){ .e_ident = { 0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB,
					  EV_CURRENT },
			     .e_type = type,
			     .e_machine = EM_X86_64,
			     .e_version = EV_CURRENT,
			     .e_phoff = sizeof(Elf64_Ehdr),
			     .e_ehsize = sizeof(Elf64_Ehdr),
			     .e_phentsize = sizeof(Elf64_Phdr),
			     .e_phnum = segments,
			     .e_shentsize = sizeof(Elf64_Shdr) };
}

static Elf64_Phdr part(uint32_t type, uint32_t flags, uint64_t at, uint64_t size, uint64_t extra)
{
	return (Elf64_Phdr){ type, flags, at, at, at, size, size + extra, 4 };
}

static Elf64_Sym symbol(uint32_t name, int binding, int type, uint64_t value, uint64_t size)
{
	return (Elf64_Sym){ name, ELF64_ST_INFO(binding, type), 0, 1, value, size };
}

static void build_image(uint8_t *image)
{
	static const char names[] = "\0gHotSpotVMStructs\0JVM_Halt";
	POKE(image, Elf64_Ehdr, elf_header(ET_DYN, 5));
	POKE(image + sizeof(Elf64_Ehdr), Elf64_Phdr, part(PT_LOAD, PF_R, 0, TEXT, 0),
	     part(PT_LOAD, PF_R | PF_X, TEXT, PAGE, 0), part(PT_LOAD, PF_R | PF_W, DATA, PAGE, 100),
	     part(PT_DYNAMIC, PF_R | PF_W, DATA, 80, 0), part(PT_NOTE, PF_R, NOTE, 24, 0));
	POKE(image + DYNSYM + sizeof(Elf64_Sym), Elf64_Sym,
	     symbol(1, STB_GLOBAL, STT_OBJECT, EXPORTED, 8),
	     symbol(19, STB_GLOBAL, STT_FUNC, TEXT, 16));
	memcpy(image + DYNSTR, names, sizeof(names));
	/* One bucket, whose chain has both symbols. */
	POKE(image + HASH, uint32_t, 1, 1, 1, 0, ~0U, ~0U, 1, 2, 3);
	POKE(image + DATA, uint64_t, DT_GNU_HASH, HASH, DT_SYMTAB, BASE + DYNSYM, DT_STRTAB,
	     BASE + DYNSTR, DT_STRSZ, sizeof(names));
	POKE(image + NOTE, uint32_t, 4, 8, NT_GNU_BUILD_ID, 0x554e47, 0x11111111, 0x22222222);
	POKE(image + CONSTANT, uint64_t, 0xc0ffee);
}

static void write_file(const char *path, const void *content, size_t size)
{
	FILE *file = fopen(path, "wb");
	assert_non_null(file);
	assert_int_equal(fwrite(content, 1, size, file), size);
	assert_int_equal(fclose(file), 0);
}

struct section {
	const char *name;
	uint32_t type;
	const void *content;
	size_t size;
};

/* The image, a .text and these sections; a symbol table's names are in the one after it. */
static uint32_t write_elf(const char *path, uint8_t *image, const struct section *sections,
			  size_t count)
{
	bytes file = { 0 }, names = { 0 }, table = { 0 };
	VECTOR_APPEND(&file, image, BSS);
	VECTOR_APPEND(&names, "\0.text", 7);
	PUT(&table, Elf64_Shdr, { 0 },
	    { 1, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, TEXT, TEXT, PAGE, 0, 0, 1, 0 });
	for (size_t i = 0; i < count; i++) {
		PUT(&table, Elf64_Shdr,
		    { names.count, sections[i].type, 0, 0, file.count, sections[i].size, i + 3, 0,
		      1, 0 });
		VECTOR_APPEND(&names, sections[i].name, strlen(sections[i].name) + 1);
		VECTOR_APPEND(&file, sections[i].content, sections[i].size);
	}
	PUT(&table, Elf64_Shdr, { 0, SHT_STRTAB, 0, 0, file.count, names.count, 0, 0, 1, 0 });
	VECTOR_APPEND(&file, names.items, names.count);
	VECTOR_APPEND(&file, NULL, -file.count % 8);
	Elf64_Ehdr header = elf_header(ET_DYN, 5);
	header.e_shoff = file.count;
	header.e_shnum = count + 3;
	header.e_shstrndx = count + 2;
	POKE(file.items, Elf64_Ehdr, header);
	POKE(image, Elf64_Ehdr, header);
	VECTOR_APPEND(&file, table.items, table.count);
	write_file(path, file.items, file.count);
	uint32_t crc = crc32(0, file.items, file.count);
	vector_free(&file);
	vector_free(&names);
	vector_free(&table);
	return crc;
}

static void add_owned_note(struct fixture *f, const char owner[8], uint32_t type,
			   const void *content, size_t size)
{
	PUT(&f->notes, uint32_t, strlen(owner) + 1, size, type);
	VECTOR_APPEND(&f->notes, owner, 8);
	VECTOR_APPEND(&f->notes, content, size);
	VECTOR_APPEND(&f->notes, NULL, -size % 4);
}

static void add_note(struct fixture *f, uint32_t type, const void *content, size_t size)
{
	add_owned_note(f, "CORE\0\0\0", type, content, size);
}

static void add_thread(struct fixture *f, uint32_t tid, uint64_t sp, uint64_t fs_base)
{
	uint8_t status[336] = { [12] = 6 };
	POKE(status + 32, uint32_t, tid);
	POKE(status + 264, uint64_t, sp, 0, fs_base);
	add_note(f, NT_PRSTATUS, status, sizeof(status));
}

static void add_segment(struct fixture *f, uint64_t address, uint64_t size, const void *content,
			uint64_t dumped)
{
	VECTOR_PUSH(&f->segments,
		    { PT_LOAD, PF_R, f->contents.count, address, 0, dumped, size, 1 });
	VECTOR_APPEND(&f->contents, content, dumped);
}

enum style {
	KERNEL_FULL,
	KERNEL_OMITTING,
	GCORE_OMITTING,
};

/* The .bss has merged with the anonymous page after it. The data segment is last in the file. */
static void map_library(struct fixture *f, enum style style)
{
	uint64_t unit = style == GCORE_OMITTING ? 1 : PAGE;
	bytes note = { 0 };
	PUT(&note, uint64_t, 2, unit, BASE, BASE + DATA, 0, BASE + DATA, BASE + BSS, DATA / unit);
	for (int i = 0; i < 2; i++)
		VECTOR_APPEND(&note, f->library_path, strlen(f->library_path) + 1);
	add_note(f, NT_FILE, note.items, note.count);
	vector_free(&note);
	add_segment(f, BASE + BSS, 2 * PAGE, NULL, 2 * PAGE);
	add_segment(f, BASE, style == GCORE_OMITTING ? PAGE : DATA, f->image,
		    style == KERNEL_FULL ? DATA : PAGE);
	add_segment(f, BASE + DATA, PAGE, f->image + DATA, PAGE);
}

static bytes core_bytes(struct fixture *f)
{
	bytes file = { 0 };
	f->header.e_phnum = f->segments.count + 1;
	uint64_t notes = sizeof(Elf64_Ehdr) + f->header.e_phnum * sizeof(Elf64_Phdr);
	PUT(&file, Elf64_Ehdr, f->header);
	PUT(&file, Elf64_Phdr, part(PT_NOTE, 0, notes, f->notes.count, 0));
	VECTOR_FOR_EACH(segment, &f->segments) {
		Elf64_Phdr placed = *segment;
		placed.p_offset += notes + f->notes.count;
		PUT(&file, Elf64_Phdr, placed);
	}
	VECTOR_APPEND(&file, f->notes.items, f->notes.count);
	VECTOR_APPEND(&file, f->contents.items, f->contents.count);
	return file;
}

static struct error *open_bytes(struct fixture *f, const void *content, size_t size)
{
	core_close(f->core);
	f->core = NULL;
	model_free(&f->model);
	FILE *file = tmpfile();
	assert_non_null(file);
	assert_int_equal(write(fileno(file), content, size), size);
	struct error *err = core_open(fileno(file), &(struct core_options){ 0 }, &f->core);
	assert_int_equal(fclose(file), 0);
	return err ? err : core_find_vm(f->core, &f->vm);
}

static struct error *open_cut_core(struct fixture *f, size_t lost)
{
	bytes file = core_bytes(f);
	struct error *err = open_bytes(f, file.items, file.count - lost);
	vector_free(&file);
	return err;
}

static struct error *open_core(struct fixture *f)
{
	return open_cut_core(f, 0);
}

static void assert_error(struct error *err, const char *words)
{
	assert_non_null(err);
	if (!strstr(error_message(err), words))
		fail_msg("\"%s\" lacks \"%s\"", error_message(err), words);
	error_free(err);
}

static void describe(struct fixture *f)
{
	core_load_symbols(f->core, NULL, 0);
	core_describe(f->core, &f->model);
	core_describe_symbols(f->core, &f->model);
	assert_null(model_finish(&f->model));
}

static void assert_region(struct fixture *f, size_t index, enum region_type type, uint64_t start,
			  uint64_t end)
{
	assert_true(index < f->model.regions.count);
	assert_int_equal(f->model.regions.items[index].type, type);
	assert_int_equal(f->model.regions.items[index].start, start);
	assert_int_equal(f->model.regions.items[index].end, end);
}

static void assert_symbol(struct fixture *f, size_t index, uint32_t offset, const char *name)
{
	assert_true(index < f->model.symbols.count);
	assert_int_equal(f->model.symbols.items[index].offset, offset);
	assert_string_equal(model_text(&f->model, f->model.symbols.items[index].name), name);
}

static int set_up(void **state)
{
	struct fixture *f = *state = calloc(1, sizeof(*f));
	assert_non_null(f);
	*f = (struct fixture){ .folder = "/tmp/core_test.XXXXXX",
			       .header = elf_header(ET_CORE, 0) };
	assert_non_null(mkdtemp(f->folder));
	snprintf(f->library_path, sizeof(f->library_path), "%s/libjvm.so", f->folder);
	snprintf(f->debug_path, sizeof(f->debug_path), "%s/jvm.dbg", f->folder);
	build_image(f->image);
	write_file(f->library_path, f->image, BSS);
	uint8_t process[136] = { [40] = 'c', 'a', 't' };
	POKE(process + 24, uint32_t, PID);
	add_note(f, NT_PRPSINFO, process, sizeof(process));
	return 0;
}

static int tear_down(void **state)
{
	struct fixture *f = *state;
	unlink(f->library_path);
	unlink(f->debug_path);
	rmdir(f->folder);
	core_close(f->core);
	model_free(&f->model);
	vector_free(&f->segments);
	vector_free(&f->notes);
	vector_free(&f->contents);
	free(f);
	return 0;
}

static void other_inputs_are_named(void **state)
{
	struct fixture *f = *state;
	assert_error(open_bytes(f, "", 0), "empty");
	assert_error(open_bytes(f, "plain text", 10), "not an ELF file");
	assert_error(open_bytes(f, f->image, 20), "truncated");
	assert_error(open_bytes(f, f->image, BSS), "not a core dump: it is a program or library");
	assert_error(open_core(f), "NT_FILE");
	f->header.e_machine = EM_RISCV;
	assert_error(open_core(f), "64-bit RISC-V");
	f->header.e_machine = EM_386;
	f->header.e_ident[EI_CLASS] = ELFCLASS32;
	assert_error(open_core(f), "32-bit x86");
}

/* valgrind writes no pid, and lists the crashed thread and then the others, newest first. */
static void the_first_thread_gives_the_pid(void **state)
{
	static const uint32_t runs[][4] = { { 510, 530, 520, 500 },
					    { 500, 530, 520, 510 },
					    { 32760, 320, 310, 32700 },
					    { 32700, 320, 310, 32760 } };
	static const uint32_t pids[] = { 500, 500, 32700, 32700 };
	struct fixture *f = *state;
	for (size_t run = 0; run < COUNT_OF(runs); run++) {
		f->notes.count = f->segments.count = f->contents.count = 0;
		for (size_t i = 0; i < COUNT_OF(runs[run]); i++)
			add_thread(f, runs[run][i], 0, 0);
		map_library(f, KERNEL_FULL);
		assert_null(open_core(f));
		describe(f);
		assert_int_equal(f->model.vm.pid, pids[run]);
	}
}

static void a_process_without_hotspot_is_named(void **state)
{
	struct fixture *f = *state;
	f->image[DYNSTR + 1] = 'x';
	*strrchr(f->library_path, 'j') = 'x';
	map_library(f, KERNEL_FULL);
	*strrchr(f->library_path, 'x') = 'j';
	assert_error(open_core(f), "'cat', which had no HotSpot");
}

static void check_omitted_pages(struct fixture *f, enum style style)
{
	POKE(f->image + EXPORTED, uint64_t, 77); /* written by the process, so not in the file */
	map_library(f, style);
	assert_null(open_core(f));
	assert_int_equal(f->vm.exported_symbol(f->vm.context, "JVM_Halt"), BASE + TEXT);
	assert_int_equal(f->vm.exported_symbol(f->vm.context, "JVM_"), 0);
	assert_int_equal(memory_u64(f->vm.memory, BASE + CONSTANT), 0xc0ffee);
	assert_int_equal(memory_u64(f->vm.memory, BASE + EXPORTED), 77);
	assert_null(memory_view(f->vm.memory, BASE - 5).bytes);
	assert_int_equal(memory_view(f->vm.memory, BASE - 5).size, 5);
	assert_int_equal(memory_view(f->vm.memory, UINT64_MAX).size, 1);
}

static void the_file_fills_a_kernel_core(void **state)
{
	check_omitted_pages(*state, KERNEL_OMITTING);
}

static void the_file_fills_a_gcore(void **state)
{
	check_omitted_pages(*state, GCORE_OMITTING);
}

static void a_needed_file_must_be_the_same_build(void **state)
{
	struct fixture *f = *state;
	map_library(f, KERNEL_OMITTING);
	const size_t telling_bytes[] = { PAGE - 1, NOTE + 20 };
	for (size_t i = 0; i < COUNT_OF(telling_bytes); i++) {
		f->image[telling_bytes[i]] ^= 1;
		write_file(f->library_path, f->image, BSS);
		assert_error(open_core(f), "libjvm.so, and that file is of another build");
		f->image[telling_bytes[i]] ^= 1;
	}
	unlink(f->library_path);
	assert_error(open_core(f), "libjvm.so, and that file is missing");
	assert_int_equal(mkfifo(f->library_path, 0600), 0);
	assert_error(open_core(f), "not a readable regular file");
}

static void a_full_core_needs_no_file(void **state)
{
	struct fixture *f = *state;
	POKE(f->image + DATA, uint64_t, DT_HASH);
	POKE(f->image + HASH, uint32_t, 1, 3, 2, 0, 0, 1);
	unlink(f->library_path);
	map_library(f, KERNEL_FULL);
	assert_null(open_core(f));
	assert_null(f->vm.private_symbol);
	describe(f);
	assert_symbol(f, 0, TEXT, "JVM_Halt");
	assert_symbol(f, 1, EXPORTED, "gHotSpotVMStructs");
	assert_int_equal(f->model.notes.count, 1);
	assert_int_equal(f->model.notes.items[0].severity, NOTE_WARNING);
}

static void lost_pages_do_not_come_from_the_file(void **state)
{
	struct fixture *f = *state;
	map_library(f, KERNEL_OMITTING);
	assert_error(open_cut_core(f, PAGE), "truncated");
	assert_null(open_cut_core(f, 8));
	assert_true(memory_readable(f->vm.memory, BASE + BSS - 9));
	assert_false(memory_readable(f->vm.memory, BASE + BSS - 8));
	describe(f);
	assert_int_equal(f->model.notes.count, 1);
	assert_int_equal(f->model.notes.items[0].severity, NOTE_PARTIAL);
}

static void mappings_do_not_hide_modules_or_the_heap(void **state)
{
	struct fixture *f = *state;
	map_library(f, GCORE_OMITTING);
	add_segment(f, 2 * PAGE, PAGE, NULL, 0);
	add_segment(f, 3 * PAGE, 2 * PAGE, NULL, 0);
	assert_null(open_core(f));
	model_region(&f->model, REGION_HEAP_VIEW, (struct range){ 2 * PAGE, 4 * PAGE }, 0, NO_ID);
	describe(f);
	assert_int_equal(f->model.regions.count, 4);
	assert_region(f, 1, REGION_ANONYMOUS, 4 * PAGE, 5 * PAGE);
	assert_region(f, 2, REGION_MODULE, BASE, BASE + BSS + PAGE);
	assert_region(f, 3, REGION_ANONYMOUS, BASE + BSS + PAGE, BASE + BSS + 2 * PAGE);
	assert_string_equal(model_text(&f->model, f->model.modules.items[0].path), f->library_path);
}

/* One merged segment has a page of something else, a Java stack and two native stacks. */
static void stacks_are_bounded_by_evidence(void **state)
{
	struct fixture *f = *state;
	const uint64_t descriptor = 5 * PAGE + 2000;
	POKE(f->stacks + descriptor + 1680, uint64_t, STACKS + 2 * PAGE, 4 * PAGE);
	add_segment(f, STACKS, sizeof(f->stacks), f->stacks, sizeof(f->stacks));
	add_thread(f, 1, STACKS + 2 * PAGE, 0);
	add_thread(f, 2, STACKS + 5 * PAGE, STACKS + descriptor);
	add_thread(f, 3, STACKS + 7 * PAGE + 8, 0);
	map_library(f, KERNEL_FULL);
	assert_null(open_core(f));
	VECTOR_PUSH(&f->model.threads, { .tid = 1 });
	model_region(&f->model, REGION_STACK, (struct range){ STACKS + PAGE, STACKS + 3 * PAGE }, 0,
		     0);
	describe(f);
	assert_int_equal(f->model.vm.pid, PID);
	assert_int_equal(f->model.vm.signal, 6);
	assert_int_equal(f->model.threads.count, 3);
	assert_region(f, 2, REGION_STACK, STACKS + 3 * PAGE, STACKS + 6 * PAGE);
	assert_region(f, 3, REGION_STACK, STACKS + 7 * PAGE, STACKS + 8 * PAGE);
	assert_int_equal(f->model.threads.items[f->model.regions.items[2].owner].tid, 2);
}

/* It stands after the system call with this number, in code that the core omits. */
static void add_aarch64_thread(struct fixture *f, uint32_t tid, uint64_t sp, uint64_t call)
{
	uint8_t status[392] = { [12] = SIGABRT };
	POKE(status + 32, uint32_t, tid);
	POKE(status + 112, uint64_t, 0, tid, SIGABRT, 0, 0, 0, 0, 0, call);
	POKE(status + 360, uint64_t, sp, BASE + TEXT + 4);
	f->header.e_machine = EM_AARCH64;
	add_note(f, NT_PRSTATUS, status, sizeof(status));
}

static void aarch64_notes_give_pages_descriptors_and_signatures(void **state)
{
	struct fixture *f = *state;
	const uint64_t page = 2 * PAGE, pointer = 2 * page - 1000,
		       mask = UINT64_C(0x7fff8000000000);
	POKE(f->stacks + pointer - 680, uint64_t, STACKS, 2 * page);
	add_segment(f, STACKS, sizeof(f->stacks), f->stacks, sizeof(f->stacks));
	add_aarch64_thread(f, 1, STACKS + PAGE, 0);
	add_note(f, NT_AUXV, (uint64_t[]){ AT_PAGESZ, page }, 16);
	add_owned_note(f, "LINUX\0\0", NT_ARM_TLS, (uint64_t[]){ STACKS + pointer }, 8);
	add_owned_note(f, "LINUX\0\0", NT_ARM_PAC_MASK, (uint64_t[]){ 0, mask }, 16);
	add_aarch64_thread(f, 2, STACKS + 7 * PAGE, 0);
	error_free(open_core(f));
	describe(f);
	assert_region(f, 0, REGION_STACK, STACKS, STACKS + 2 * page);
	assert_region(f, 2, REGION_STACK, STACKS + 3 * page, STACKS + 4 * page);
	assert_int_equal(core_signature_bits(f->core), UINT64_MAX << 39);
}

/* QEMU records no sender, and lists first whichever thread took the signal. */
static void without_a_sender_only_a_raised_abort_is_a_crash(void **state)
{
	struct fixture *f = *state;
	const uint64_t futex = 98, tgkill = 131;
	size_t without_threads = f->notes.count;
	for (int raised = 0; raised < 2; raised++) {
		f->notes.count = without_threads;
		add_aarch64_thread(f, 1, STACKS, raised ? tgkill : futex);
		error_free(open_core(f));
		struct core_thread thread;
		assert_true(core_thread(f->core, 0, &thread));
		assert_int_equal(thread.crashed, raised);
	}
}

/* A DWARF 3 line program for a.c. Its first sequence ends in an empty row, as GCC's often do. */
static bytes line_program(void)
{
	enum {
		COPY = 1,
		ADVANCE_PC,
		ADVANCE_LINE
	};
	bytes unit = { 0 };
	PUT(&unit, uint8_t, 0, 0, 0, 0, 3, 0, 26, 0, 0, 0, 1, 1, 0, 1, 13);
	PUT(&unit, uint8_t, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0, 'a', '.', 'c', 0, 0, 0, 0, 0);
	PUT(&unit, uint8_t, 0, 9, 2, 0, TEXT >> 8, 0, 0, 0, 0, 0, 0);
	PUT(&unit, uint8_t, ADVANCE_LINE, 9, COPY, ADVANCE_PC, 4, COPY, ADVANCE_PC, 4);
	PUT(&unit, uint8_t, ADVANCE_LINE, 1, COPY, ADVANCE_PC, 8, COPY, 0, 1, 1);
	PUT(&unit, uint8_t, 0, 9, 2, 64, TEXT >> 8, 0, 0, 0, 0, 0, 0, COPY, ADVANCE_PC, 8, 0, 1, 1);
	POKE(unit.items, uint32_t, unit.count - 4);
	return unit;
}

static uint32_t write_with_debug_info(struct fixture *f, const char *path)
{
	static const char names[] = "\0__libc_run\0run@@V1\0inner\0table";
	const Elf64_Sym symbols[] = { { 0 },
				      symbol(26, STB_LOCAL, STT_OBJECT, BSS, 64),
				      symbol(20, STB_LOCAL, STT_FUNC, TEXT + 4, 4),
				      symbol(1, STB_GLOBAL, STT_FUNC, TEXT, 16),
				      symbol(12, STB_WEAK, STT_FUNC, TEXT, 16) };
	bytes lines = line_program();
	const struct section sections[] = { { ".note", SHT_NOTE, f->image + NOTE, 24 },
					    { ".symtab", SHT_SYMTAB, symbols, sizeof(symbols) },
					    { ".strtab", SHT_STRTAB, names, sizeof(names) },
					    { ".debug_line", SHT_PROGBITS, lines.items,
					      lines.count } };
	uint32_t crc = write_elf(path, f->image, sections, COUNT_OF(sections));
	vector_free(&lines);
	return crc;
}

static void assert_debug_info(struct fixture *f)
{
	assert_null(open_core(f));
	describe(f);
	assert_int_equal(f->model.modules.items[0].symbol_count, 2);
	assert_symbol(f, 0, TEXT, "run");
	assert_symbol(f, 1, BSS, "table");
	const uint32_t rows[][2] = {
		{ TEXT, 10 }, { TEXT + 8, 11 }, { TEXT + 16, 0 }, { TEXT + 64, 1 }, { TEXT + 72, 0 }
	};
	assert_int_equal(f->model.modules.items[0].line_count, COUNT_OF(rows));
	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		assert_int_equal(f->model.native_lines.items[i].offset, rows[i][0]);
		assert_int_equal(f->model.native_lines.items[i].line, rows[i][1]);
	}
	assert_string_equal(model_text(&f->model, f->model.native_lines.items[0].file), "a.c");
}

static void symbols_and_lines_come_from_the_library(void **state)
{
	struct fixture *f = *state;
	write_with_debug_info(f, f->library_path);
	map_library(f, KERNEL_OMITTING);
	assert_debug_info(f);
	assert_int_equal(f->vm.private_symbol(f->vm.context, "inner"), BASE + TEXT + 4);

	assert_null(open_core(f));
	core_load_symbols(f->core, (uint64_t[]){ BASE - 1 }, 1);
	core_describe(f->core, &f->model);
	core_describe_symbols(f->core, &f->model);
	assert_int_equal(f->model.symbols.count, 0);
}

static void check_debug_link(struct fixture *f)
{
	struct {
		char name[8];
		uint32_t crc;
	} link = { "jvm.dbg", write_with_debug_info(f, f->debug_path) };
	write_elf(f->library_path, f->image,
		  &(struct section){ ".gnu_debuglink", SHT_PROGBITS, &link, sizeof(link) }, 1);
	map_library(f, KERNEL_OMITTING);
	assert_debug_info(f);

	f->image[NOTE + 20] ^= 1;
	write_with_debug_info(f, f->debug_path);
	assert_null(open_core(f));
	describe(f);
	assert_symbol(f, 0, TEXT, "JVM_Halt");
	assert_int_equal(f->model.native_lines.count, 0);
}

static void a_debug_link_is_checked_by_build_id(void **state)
{
	check_debug_link(*state);
}

static void a_debug_link_is_checked_by_checksum(void **state)
{
	struct fixture *f = *state;
	POKE(f->image + NOTE + 8, uint32_t, NT_GNU_GOLD_VERSION);
	check_debug_link(f);
}

/* Whatever header byte is damaged, a core that opens gives well-formed regions. */
static void damaged_headers_are_safe(void **state)
{
	struct fixture *f = *state;
	add_thread(f, 1, BASE + BSS, BASE + BSS + 64);
	map_library(f, KERNEL_FULL);
	bytes file = core_bytes(f);
	size_t image = file.count - BSS;
	const struct range targets[] = { { 0, file.count - f->contents.count },
					 { image, image + 344 },
					 { image + HASH, image + HASH + 36 },
					 { image + DATA, image + DATA + 64 } };
	for (size_t t = 0; t < COUNT_OF(targets); t++) {
		for (size_t i = targets[t].start; i < targets[t].end; i++) {
			file.items[i] ^= 0xff;
			error_free(open_bytes(f, file.items, file.count));
			if (f->core)
				describe(f);
			VECTOR_FOR_EACH(region, &f->model.regions)
				assert_true(region->start < region->end);
			file.items[i] ^= 0xff;
		}
	}
	vector_free(&file);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(other_inputs_are_named),
		TEST(the_first_thread_gives_the_pid),
		TEST(a_process_without_hotspot_is_named),
		TEST(the_file_fills_a_kernel_core),
		TEST(the_file_fills_a_gcore),
		TEST(a_needed_file_must_be_the_same_build),
		TEST(a_full_core_needs_no_file),
		TEST(lost_pages_do_not_come_from_the_file),
		TEST(mappings_do_not_hide_modules_or_the_heap),
		TEST(stacks_are_bounded_by_evidence),
		TEST(aarch64_notes_give_pages_descriptors_and_signatures),
		TEST(without_a_sender_only_a_raised_abort_is_a_crash),
		TEST(symbols_and_lines_come_from_the_library),
		TEST(a_debug_link_is_checked_by_build_id),
		TEST(a_debug_link_is_checked_by_checksum),
		TEST(damaged_headers_are_safe),
	};
	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
