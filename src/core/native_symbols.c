/* Turns an ELF symbol table into ascending symbols that do not hide each other. */
#include "base/cleanup.h"
#include "core/native_tables.h"

#define RADIX_BITS 11
#define RADIX (1U << RADIX_BITS)

struct candidate {
	uint32_t offset;
	uint32_t size;
	uint32_t name; /* in the ELF table */
	bool local;
};

static size_t collect(struct candidate *candidates, const struct module *module,
		      const struct symbol_table *symbols)
{
	uint64_t limit = MIN(module->range.end - module->range.start, UINT32_MAX);
	size_t count = 0;
	for (size_t i = 0; i < symbols->count; i++) {
		Elf64_Sym symbol;
		if (!symbol_table_get(symbols, i, &symbol))
			continue;
		unsigned type = ELF64_ST_TYPE(symbol.st_info);
		uint64_t offset = module_offset(module, symbol.st_value);
		/* Untyped symbols without a size are labels such as _end, not things. */
		bool is_thing = type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT ||
				(type == STT_NOTYPE && symbol.st_size);
		if (is_thing && offset && offset < limit && symbol.st_size <= limit - offset)
			candidates[count++] =
				(struct candidate){ offset, symbol.st_size, symbol.st_name,
						    ELF64_ST_BIND(symbol.st_info) == STB_LOCAL };
	}
	return count;
}

/* A radix sort, as libjvm has 60,000 symbols. Returns whichever array holds the result. */
static struct candidate *sort_by_offset(struct candidate *from, struct candidate *to, size_t count)
{
	for (unsigned shift = 0; shift < 32; shift += RADIX_BITS) {
		size_t starts[RADIX + 1] = { 0 };
		for (size_t i = 0; i < count; i++)
			starts[(from[i].offset >> shift) % RADIX + 1]++;
		for (size_t digit = 1; digit < RADIX; digit++)
			starts[digit] += starts[digit - 1];
		for (size_t i = 0; i < count; i++)
			to[starts[(from[i].offset >> shift) % RADIX]++] = from[i];
		struct candidate *sorted = to;
		to = from;
		from = sorted;
	}
	return from;
}

/* Without the version that a .symtab may append: "memcpy@@GLIBC_2.14". */
static size_t name_length(const char *name)
{
	return strchrnul(name, '@') - name;
}

/* Of aliases, prefers the name that a programmer would call: malloc, not __libc_malloc. */
static bool is_better(const struct candidate *a, const struct candidate *b, const char *names)
{
	if (a->size != b->size)
		return a->size > b->size;
	if (a->local != b->local)
		return b->local;
	const char *a_name = names + a->name, *b_name = names + b->name;
	int order = COMPARE(strspn(a_name, "_"), strspn(b_name, "_"));
	if (!order)
		order = COMPARE(name_length(a_name), name_length(b_name));
	return (order ? order : strcmp(a_name, b_name)) < 0;
}

static void keep(struct native_tables *tables, const struct candidate *symbol, const char *name)
{
	size_t length = name_length(name), position = tables->names.count;
	tables->names.failed |= position + length > MAX_NATIVE_NAMES;
	char *copy = VECTOR_APPEND(&tables->names, name, length + 1);
	if (!copy)
		return;
	copy[length] = '\0';
	VECTOR_PUSH(&tables->symbols, { symbol->offset, symbol->size, position });
}

void native_read_symbols(struct native_tables *tables, const struct module *module,
			 const struct symbol_table *symbols)
{
	if (!symbols->count)
		return;
	AUTO_FREE struct candidate *candidates = calloc(2 * symbols->count, sizeof(*candidates));
	if (!candidates) {
		tables->symbols.failed = true;
		return;
	}
	size_t count = collect(candidates, module, symbols);
	const struct candidate *sorted = sort_by_offset(candidates, candidates + count, count);

	uint32_t covered = 0;
	for (size_t i = 0; i < count && !tables->names.failed;) {
		/* The names lie in another order than the addresses. */
		__builtin_prefetch(symbols->names + sorted[MIN(i + 8, count - 1)].name);
		const struct candidate *best = &sorted[i];
		while (++i < count && sorted[i].offset == best->offset)
			if (is_better(&sorted[i], best, symbols->names))
				best = &sorted[i];
		if (best->offset < covered && best->offset + best->size <= covered)
			continue;
		covered = best->offset + best->size;
		keep(tables, best, symbols->names + best->name);
	}
}
