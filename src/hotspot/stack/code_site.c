#include "hotspot/stack/code_site.h"

#include "hotspot/code/nmethod.h"
#include "hotspot/stack/frame_slots.h"

static void locate_codelet(const struct vm *vm, uint64_t pc, struct code_site *site)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t codelet = site->interpreter.start, size;
	while ((size = vm_get(vm, codelet, entries->codelet_size)) && codelet + size <= pc)
		codelet += size;
	char description[32];
	memory_string(vm->memory, vm_get(vm, codelet, entries->codelet_description), description,
		      sizeof(description));
	/* Some releases put "native" before these words. */
	bool is_entry = strstr(description, "method entry");
	site->kind = is_entry ? GENERATED_METHOD_ENTRY : GENERATED_INTERPRETER;
	site->extent = (struct range){ codelet, codelet + size };
}

static void locate_in_method(const struct vm *vm, const struct code_record *code, uint64_t pc,
			     struct code_site *site)
{
	site->kind = GENERATED_METHOD;
	site->extent = (struct range){ code->start, code->end };
	site->frame_size = frame_size_of(vm, code->blob);
	/* A method that was compiled for a running loop is entered only there, by its OSR entry. */
	site->entry = !code->osr_entry        ? code->verified_entry
		      : pc >= code->osr_entry ? code->osr_entry
					      : 0;
}

static bool is_adapter(const struct vm *vm, uint64_t blob)
{
	char name[64];
	memory_string(vm->memory, vm_get(vm, blob, vm->entries.blob_name), name, sizeof(name));
	return strcasestr(name, "adapter");
}

struct located_site locate_site(const struct frame_walker *walker, uint64_t pc, bool interrupted)
{
	const struct vm *vm = walker->vm;
	struct located_site found = { .site = { GENERATED_STUB, .interpreter = walker->interpreter,
						.interrupted = interrupted },
				      .code = NO_ID };
	if (range_contains(walker->interpreter, pc)) {
		locate_codelet(vm, pc, &found.site);
		return found;
	}
	found.site.extent = blob_at(&walker->cache, pc);
	found.blob = found.site.extent.start;
	found.code = found.blob ? known_code(vm, found.blob) : NO_ID;
	if (found.code != NO_ID)
		locate_in_method(vm, &vm->model->codes.items[found.code], pc, &found.site);
	else if (found.blob && is_adapter(vm, found.blob))
		found.site.kind = GENERATED_ADAPTER;
	return found;
}
