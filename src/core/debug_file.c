#include "core/debug_file.h"

#include <elfutils/libdwelf.h>
#include <stdarg.h>
#include <stdio.h>
#include <zlib.h>

#include "base/cleanup.h"
#include "core/file_search.h"

static const char *debug_root(void)
{
	const char *chosen = getenv("JCOREADDR_DEBUG_DIR");
	return chosen && *chosen ? chosen : "/usr/lib/debug";
}

/* What the right file must show: the build id if the module has one, else the checksum. */
struct identity {
	struct build_id id;
	uint32_t crc;
	const struct core_options *where;
};

static bool has_identity(Elf *elf, const struct identity *identity)
{
	if (identity->id.size) {
		const void *id;
		return dwelf_elf_gnu_build_id(elf, &id) == (ssize_t)identity->id.size &&
		       !memcmp(id, identity->id.bytes, identity->id.size);
	}
	size_t size;
	const char *bytes = elf_rawfile(elf, &size);
	return bytes && crc32_z(0, (const Bytef *)bytes, size) == identity->crc;
}

PRINTF_LIKE(2) static Elf *try_path(const struct identity *identity, const char *format, ...)
{
	char path[PATH_MAX];
	va_list args;
	va_start(args, format);
	int length = vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	for (enum place place = 0; place < PLACE_COUNT && length > 0 && length < PATH_MAX;
	     place++) {
		char name[PATH_MAX];
		AUTO_CLOSE int fd = file_search_open(identity->where, place, path, name);
		Elf *elf = fd < 0 ? NULL : elf_from_descriptor(fd);
		if (elf && !elf_cntl(elf, ELF_C_FDREAD) && has_identity(elf, identity))
			return elf;
		elf_end(elf);
	}
	return NULL;
}

static Elf *open_by_build_id(const struct identity *identity)
{
	char hex[2 * MAX_BUILD_ID + 1] = "";
	for (size_t i = 0; i < identity->id.size; i++)
		snprintf(hex + 2 * i, 3, "%02x", identity->id.bytes[i]);
	return *hex ? try_path(identity, "%s/.build-id/%.2s/%s.debug", debug_root(), hex, hex + 2)
		    : NULL;
}

Elf *debug_file_open(const struct core_options *where, const struct module *module,
		     const struct memory *memory, Elf *own_file)
{
	struct identity identity = { .id = module_build_id(module, memory), .where = where };
	/* A cut core may have lost the id. */
	const void *own_id;
	ssize_t size =
		identity.id.size || !own_file ? 0 : dwelf_elf_gnu_build_id(own_file, &own_id);
	if (size > 0 && size <= MAX_BUILD_ID) {
		identity.id.size = size;
		memcpy(identity.id.bytes, own_id, size);
	}
	Elf *elf = open_by_build_id(&identity);
	const char *link =
		elf || !own_file ? NULL : dwelf_elf_gnu_debuglink(own_file, &identity.crc);
	if (!link)
		return elf;

	const char *path = module->path;
	int folder = (int)(basename(path) - path);
	if (strcmp(link, basename(path)) != 0)
		elf = try_path(&identity, "%.*s%s", folder, path, link);
	if (!elf)
		elf = try_path(&identity, "%.*s.debug/%s", folder, path, link);
	return elf ? elf : try_path(&identity, "%s%.*s%s", debug_root(), folder, path, link);
}
