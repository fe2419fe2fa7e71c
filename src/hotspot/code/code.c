#include "hotspot/code/code.h"

#include "base/cleanup.h"
#include "hotspot/code/code_cache.h"
#include "hotspot/code/metadata.h"
#include "hotspot/vm/text.h"

#define STUB_DESC_NAME 2 /* the word of a StubCodeDesc that points to its name */

struct code_reader {
	struct code_cache cache;
	VECTOR(struct range) stub_blobs;
};

static void read_blob(void *context, struct range blob)
{
	struct code_reader *reader = context;
	if (add_blob(&reader->cache, blob) == REGION_BLOB)
		VECTOR_PUSH(&reader->stub_blobs, blob);
}

/* Only libjvm's .symtab leads to the list of stubs. Without it, a stub is named after its blob. */
static void add_stubs(struct code_reader *reader)
{
	struct vm *vm = reader->cache.vm;
	if (!vm->image.private_symbol)
		return;
	uint64_t list = vm->image.private_symbol(vm->image.context, "_ZN12StubCodeDesc5_listE");
	AUTO(id_map_free) struct id_map seen = { 0 };
	for (uint64_t desc = memory_u64(vm->memory, list); desc && id_map_visit(&seen, desc);
	     desc = memory_u64(vm->memory, desc)) {
		struct range stub;
		memory_read(vm->memory, desc + vm->release.stub_desc_begin, &stub, sizeof(stub));
		uint64_t name = vm_pointer_at(vm, desc, STUB_DESC_NAME);
		VECTOR_FOR_EACH(blob, &reader->stub_blobs)
			if (range_contains(*blob, stub.start) && stub.end <= blob->end)
				model_region(vm->model, REGION_STUB, stub, read_c_string(vm, name),
					     stub.start - blob->start);
	}
}

static void read_code_cache(struct vm *vm)
{
	struct code_reader reader = { .cache = open_code_cache(vm) };
	for_each_blob(&reader.cache, read_blob, &reader);
	add_stubs(&reader);
	vm->model->failed |= reader.stub_blobs.failed;
	vector_free(&reader.stub_blobs);
	if (reader.cache.damaged)
		model_note(vm->model, NOTE_PARTIAL, PART_CODE,
			   "%zu parts of the code cache are damaged or missing",
			   reader.cache.damaged);
}

void hotspot_read_code(struct vm *vm)
{
	if (!vm->entries.missing[CAP_METHODS])
		read_metadata(vm);
	if (!vm->entries.missing[CAP_CODE])
		read_code_cache(vm);
}

void hotspot_add_klasses(struct vm *vm, uint32_t first_class)
{
	if (vm->entries.missing[CAP_METHODS])
		return;
	struct metadata_reader reader = metadata_reader_for(vm);
	for (uint32_t id = first_class; id < vm->model->classes.count; id++)
		add_klass(&reader, id);
}
