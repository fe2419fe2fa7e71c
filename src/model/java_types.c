#include "model/java_types.h"

#include <fnmatch.h>

#include "base/numbers.h"

static const struct {
	const char *name;
	char descriptor;
	uint8_t size;
} primitives[] = {
	{ "boolean", 'Z', 1 }, { "byte", 'B', 1 },  { "char", 'C', 2 }, { "short", 'S', 2 },
	{ "int", 'I', 4 },     { "float", 'F', 4 }, { "long", 'J', 8 }, { "double", 'D', 8 },
};

const char *primitive_name(char descriptor)
{
	for (size_t i = 0; i < COUNT_OF(primitives); i++)
		if (descriptor == primitives[i].descriptor)
			return primitives[i].name;
	return NULL;
}

unsigned primitive_size(const char *type_name)
{
	for (size_t i = 0; i < COUNT_OF(primitives); i++)
		if (!strcmp(type_name, primitives[i].name))
			return primitives[i].size;
	return 0;
}

bool is_flat_type(const char *type_name)
{
	const char *suffix = strrchr(type_name, *FLAT_SUFFIX);
	return suffix && !strcmp(suffix, FLAT_SUFFIX);
}

bool is_reference_type(const char *type_name)
{
	return !primitive_size(type_name) && !is_flat_type(type_name);
}

char type_descriptor(const char *type_name)
{
	for (size_t i = 0; i < COUNT_OF(primitives); i++)
		if (!strcmp(type_name, primitives[i].name))
			return primitives[i].descriptor;
	return 'L';
}

unsigned bytecode_length(const char *mnemonic)
{
	/* The first pattern that matches decides. musl's fnmatch() knows no alternatives. */
	static const struct {
		uint8_t length;
		const char *patterns[12]; /* NULL follows the last */
	} lengths[] = {
		{ 5, { "invokeinterface", "invokedynamic", "goto_w", "jsr_w" } },
		{ 4, { "multianewarray", "fast_?access_0", "fast_iload2" } },
		{ 3,
		  { "*field", "*static", "*invoke*", "if*", "goto", "jsr", "sipush", "*ldc*_w" } },
		{ 3, { "iinc", "new", "anewarray", "checkcast", "instanceof", "fast_icaload" } },
		{ 2, { "?load", "?store", "*fast_iload", "bipush", "*ldc", "ret", "newarray" } },
	};
	for (size_t i = 0; i < COUNT_OF(lengths); i++)
		for (const char *const *pattern = lengths[i].patterns; *pattern; pattern++)
			if (!fnmatch(*pattern, mnemonic, 0))
				return lengths[i].length;
	return 1;
}

char *put_utf16_unit(char *out, unsigned unit)
{
	if (unit && unit < 0x80) {
		*out++ = (char)unit;
		return out;
	}
	if (unit < 0x800) {
		*out++ = (char)(0xc0 | unit >> 6);
	} else {
		*out++ = (char)(0xe0 | unit >> 12);
		*out++ = (char)(0x80 | (unit >> 6 & 0x3f));
	}
	*out++ = (char)(0x80 | (unit & 0x3f));
	return out;
}
