#include "target/log_symbols.h"

#include "core/core.h"
#include "hserr/words.h"

#define LIBJVM "libjvm.so"

struct libraries {
	const struct crash_log *log;
	struct model *model;
	const char *home; /* only paths under the first `home_length` bytes of it are used */
	size_t home_length;
	struct id_map refused; /* as keys: paths */
};

static const struct log_mapping *find_libjvm(const struct crash_log *log)
{
	VECTOR_FOR_EACH(mapping, &log->mappings)
		if (mapping->permissions && mapping->path &&
		    !strcmp(file_name_of(mapping->path), LIBJVM))
			return mapping;
	return NULL;
}

static struct error *open_libraries(struct libraries *libraries,
				    const struct target_options *options, struct core **core)
{
	AUTO(process_map_free) struct process_map map = { 0 };
	AUTO(id_map_free) struct id_map executable = { 0 };
	struct model *model = libraries->model;
	uint64_t end = 0;
	VECTOR_FOR_EACH(mapping, &libraries->log->mappings)
		if (mapping->permissions && strchr(mapping->permissions, 'x') && mapping->path &&
		    !strncmp(mapping->path, libraries->home, libraries->home_length))
			id_map_visit(&executable, model_string(model, mapping->path));
	VECTOR_FOR_EACH(mapping, &libraries->log->mappings) {
		string_id path = mapping->permissions ? model_string(model, mapping->path) : 0;
		if (id_map_get(&executable, path) == NO_ID ||
		    id_map_get(&libraries->refused, path) != NO_ID || mapping->range.start < end)
			continue;
		VECTOR_PUSH(&map.mappings, { mapping->range, mapping->offset, path, 0 });
		end = mapping->range.end;
	}
	struct core_options where = { options->jdk, options->sysroot, options->opened_file };
	return map.mappings.failed ? error_out_of_memory()
				   : core_open_map(&map, model, &where, core);
}

static void refuse(struct libraries *libraries, const char *path, const char *difference)
{
	if (id_map_visit(&libraries->refused, model_string(libraries->model, path)))
		model_note(libraries->model, NOTE_WARNING, PART_NATIVE,
			   "the file found for %s is of another build (%s); it is not used", path,
			   difference);
}

/*
 * A log has no build ids, but two things can expose another build: libjvm must contain the log's
 * vm_info line, and the library at the pc must have the instructions that the log shows.
 */
static void find_other_builds(struct libraries *libraries, const struct memory *memory)
{
	const struct crash_log *log = libraries->log;
	const struct log_mapping *libjvm = find_libjvm(log);
	const char *identity = log->facts[FACT_VM_INFO].text ?: log->version;
	bool is_readable = false, has_identity = !identity;
	VECTOR_FOR_EACH(mapping, &log->mappings) {
		struct span bytes = mapping->path ? memory_view(memory, mapping->range.start)
						  : (struct span){ 0 };
		uint8_t code[LOGGED_INSTRUCTION_SIZE];
		if (!bytes.bytes)
			continue;
		if (range_contains(mapping->range, log->pc) &&
		    memory_read(memory, log->pc, code, log->instruction_size) &&
		    memcmp(code, log->instruction, log->instruction_size) != 0)
			refuse(libraries, mapping->path, "it has other instructions at the pc");
		if (libjvm && !has_identity && !strcmp(mapping->path, libjvm->path)) {
			is_readable = true;
			has_identity = memmem(bytes.bytes, bytes.size, identity, strlen(identity));
		}
	}
	if (is_readable && !has_identity)
		refuse(libraries, libjvm->path, "it lacks the log's vm_info");
}

struct error *add_library_symbols(const struct crash_log *log, const struct target_options *options,
				  struct model *model)
{
	const struct log_mapping *libjvm = find_libjvm(log);
	if (!libjvm || !model_arch(model)) {
		model_note(model, NOTE_WARNING, PART_NATIVE,
			   "--jdk and --sysroot need a log from Linux on x86-64 or AArch64, with "
			   "its list of libraries");
		return NULL;
	}
	/* Without a sysroot, nothing says that this machine's other libraries are the log's. */
	struct libraries libraries = { log, model, libjvm->path, .home_length = 1 };
	for (const char *lib = libjvm->path; !options->sysroot && (lib = strstr(lib, "/lib/"));
	     lib++)
		libraries.home_length = lib - libjvm->path + 1;
	struct core *core = NULL;
	struct error *err = open_libraries(&libraries, options, &core);
	if (!err)
		find_other_builds(&libraries, core_memory(core));
	/* The JDK's other libraries are of the same build as its libjvm. */
	bool other_jdk = id_map_get(&libraries.refused, model_string(model, libjvm->path)) != NO_ID;
	if (!err && libraries.refused.count) {
		core_close(core);
		core = NULL;
		err = other_jdk ? NULL : open_libraries(&libraries, options, &core);
	}
	id_map_free(&libraries.refused);
	if (!core)
		return err;
	core_describe_modules(core, model);
	core_load_symbols(core, options->addresses, options->address_count);
	core_describe_symbols(core, model);
	core_close(core);
	return NULL;
}
