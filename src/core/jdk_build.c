/*
 * Without libjvm's constants there are no tables, and its own version string is gone. But its
 * variables are in the core, and one of them heads the list of the VM's system properties, whose
 * strings are copies in the C heap. Only what such a variable leads to is believed, so no string
 * of the Java program can be taken for the version.
 */
#include "core/jdk_build.h"

#define MAX_VALUE 128
#define MAX_PROPERTIES 4096
#define MAX_BSS (4 * MIB)
#define WORD sizeof(uint64_t)

/* A SystemProperty is its key and its value, in an order that JDK 9 swapped, and then the next. */
#define NEXT_PROPERTY (2 * WORD)
#define FIRST_KEY "java.vm.specification.name"

struct build {
	const struct dump *dump;
	char version[MAX_VALUE]; /* of the VM; for JDK 8 that is HotSpot's own, as "25.472-b08" */
	char vendor[MAX_VALUE];
	char jdk8_version[MAX_VALUE];
};

/* "" unless the core itself holds a short string there. */
static const char *string_at(const struct dump *dump, uint64_t address)
{
	struct span bytes = dump_bytes_at(dump, address);
	return bytes.size && memchr(bytes.bytes, 0, MIN(bytes.size, MAX_VALUE))
		       ? (const char *)bytes.bytes
		       : "";
}

static void keep_first(char kept[MAX_VALUE], const char *value)
{
	if (!*kept)
		memcpy(kept, value, strlen(value) + 1);
}

static void try_as_properties(struct build *build, uint64_t property)
{
	const struct dump *dump = build->dump;
	uint64_t key_at =
		strcmp(string_at(dump, dump_word_at(dump, property)), FIRST_KEY) ? WORD : 0;
	if (strcmp(string_at(dump, dump_word_at(dump, property + key_at)), FIRST_KEY) != 0)
		return;
	for (size_t i = 0; property && i < MAX_PROPERTIES; i++) {
		const char *key = string_at(dump, dump_word_at(dump, property + key_at));
		const char *value = string_at(dump, dump_word_at(dump, property + WORD - key_at));
		if (!strcmp(key, "java.vm.version"))
			keep_first(build->version, value);
		else if (!strcmp(key, "java.vm.vendor"))
			keep_first(build->vendor, value);
		property = dump_word_at(dump, property + NEXT_PROPERTY);
	}
}

/* JDK 8 keeps the runtime's version in a variable. It has the update and build of the VM's. */
static void try_as_jdk8_version(struct build *build, uint64_t address)
{
	static const char jdk[] = "1.8.0_", hotspot[] = "25.";
	const char *text = string_at(build->dump, address);
	if (strncmp(text, jdk, strlen(jdk)) != 0 ||
	    strncmp(build->version, hotspot, strlen(hotspot)) != 0)
		return;
	const char *update = build->version + strlen(hotspot);
	size_t length = strspn(update, "0123456789");
	if (length && !strncmp(text + strlen(jdk), update, length + 1))
		keep_first(build->jdk8_version, text);
}

static void try_variables(struct build *build, const struct mapped_file *libjvm,
			  void (*try)(struct build *build, uint64_t value))
{
	/* The zeroed variables follow the last mapping of the file. */
	for (size_t i = 0; i < libjvm->mappings.count; i++) {
		struct range range = libjvm->mappings.items[i]->range;
		const struct segment *segment = dump_segment_at(build->dump, range.start);
		if (!segment || !(segment->flags & PF_W))
			continue;
		uint64_t size = range.end - range.start +
				MIN(dump_bytes_at(build->dump, range.end).size, MAX_BSS);
		for (uint64_t at = 0; at < MIN(size, 2 * MAX_BSS); at += WORD) {
			uint64_t value = dump_word_at(build->dump, range.start + at);
			if (value)
				try(build, value);
		}
	}
}

static void add_build_id(struct text *text, const struct core *core,
			 const struct mapped_file *libjvm)
{
	VECTOR_FOR_EACH(module, &core->modules) {
		if (module->file != libjvm)
			continue;
		struct build_id id = module_build_id(module, &core->space.memory);
		if (id.size)
			text_format(text, "%s %s has build id ",
				    text->count ? ", whose" : "one whose", basename(libjvm->path));
		for (size_t i = 0; i < id.size; i++)
			text_format(text, "%02x", id.bytes[i]);
		return;
	}
}

void describe_jdk_build(struct text *text, const struct core *core,
			const struct mapped_file *libjvm)
{
	struct build build = { .dump = &core->dump };
	try_variables(&build, libjvm, try_as_properties);
	try_variables(&build, libjvm, try_as_jdk8_version);
	if (*build.jdk8_version)
		text_format(text, "JDK %s (VM %s)", build.jdk8_version, build.version);
	else if (*build.version)
		text_format(text, "the JDK of VM %s", build.version);
	/* Many builders leave this property at "Oracle Corporation", so it is given as what it is.
	 */
	if (*build.version && *build.vendor)
		text_format(text, " with java.vm.vendor '%s'", build.vendor);
	add_build_id(text, core, libjvm);
}
