#include "hotspot/loaders/loaders.h"

#include "base/cleanup.h"
#include "hotspot/gc/values.h"
#include "hotspot/loaders/code_pools.h"
#include "hotspot/loaders/metaspace.h"
#include "hotspot/vm/classes.h"

#define LOADER_CLASS "java.lang.ClassLoader"

struct loader_reader {
	struct vm *vm;
	struct loader_data_list data;
	struct id_map by_object;
	struct id_map hidden_data; /* each is for one hidden class */
};

static bool is_loader(struct vm *vm, uint64_t object)
{
	return object && ancestor_named(vm, class_of_object(vm, object), LOADER_CLASS) != NO_ID;
}

/* The key is the object, or if that is gone, what the VM still holds of it. */
static uint32_t loader_id(struct loader_reader *reader, uint64_t key, uint64_t object)
{
	struct vm *vm = reader->vm;
	uint32_t id = id_map_get(&reader->by_object, key);
	if (id != NO_ID)
		return id;
	struct loader_record loader = { object, .class_id = NO_ID, .parent = NO_ID };
	if (object) {
		loader.class_id = class_of_object(vm, object);
		loader.name =
			read_java_string(vm, reference_field(vm, object, LOADER_CLASS, "name"));
	}
	if (!VECTOR_PUSH(&vm->model->loaders, loader))
		return BOOT_LOADER;
	id_map_put(&reader->by_object, key, vm->model->loaders.count - 1);
	return vm->model->loaders.count - 1;
}

/* False if it was known. */
static bool add_loader_data(struct loader_reader *reader, uint64_t data)
{
	struct vm *vm = reader->vm;
	if (id_map_get(&reader->data.loaders, data) != NO_ID || !VECTOR_PUSH(&reader->data, data))
		return false;
	uint64_t held = vm_get(vm, data, vm->entries.loader_object);
	uint64_t reference = vm->release.loader_behind_handle ? memory_u64(vm->memory, held) : held;
	uint64_t object = current_object(vm, reference);
	/* In a compaction the reference may name a place where another loader still lies. */
	object = !vm->references_in_flux && is_loader(vm, object) ? object : 0;
	bool is_boot = !held && memory_readable(vm->memory, data);
	id_map_put(&reader->data.loaders, data,
		   loader_id(reader, is_boot ? 0 : object ?: reference ?: data, object));
	uint64_t own = is_boot ? reader->data.items[0]
			       : memory_u64(vm->memory,
					    field_address(vm, object, LOADER_CLASS, "loader_data"));
	if (own && own != data)
		id_map_visit(&reader->hidden_data, data);
	return !reader->data.loaders.failed;
}

/* 0 for a class that was unloaded earlier in the run, or is archived and not loaded yet. */
static uint64_t data_of_class(const struct vm *vm, uint32_t id)
{
	uint64_t klass = vm->model->classes.items[id].address;
	return class_is_present(vm, id) ? vm_get(vm, klass, vm->entries.klass_loader) : 0;
}

/* A parent that has never been asked for a class has no ClassLoaderData, and is added here. */
static void link_parents(struct loader_reader *reader)
{
	struct vm *vm = reader->vm;
	for (size_t id = 0; id < vm->model->loaders.count; id++) {
		uint64_t object = vm->model->loaders.items[id].object;
		uint64_t slot = object ? field_address(vm, object, LOADER_CLASS, "parent") : 0;
		uint64_t parent = read_reference(vm, slot);
		if (!slot || (parent && !is_loader(vm, parent)))
			continue;
		uint32_t parent_id = loader_id(reader, parent, parent);
		vm->model->loaders.items[id].parent = parent_id;
	}
}

static void add_definitions(struct loader_reader *reader)
{
	struct model *model = reader->vm->model;
	for (uint32_t id = 0; id < model->classes.count; id++) {
		uint64_t data = data_of_class(reader->vm, id);
		if (data)
			add_loader_data(reader, data);
		const struct class_record *class = &model->classes.items[id];
		/* Only a hidden class has a slash in its name, but on JDK 8 it has none. */
		bool is_hidden = strchr(model_text(model, class->name), '/') ||
				 id_map_get(&reader->hidden_data, data) != NO_ID;
		VECTOR_PUSH(&model->definitions, { id_map_get(&reader->data.loaders, data),
						   is_hidden && !class->element_size });
	}
}

static void read_loaders(struct loader_reader *reader)
{
	struct vm *vm = reader->vm;
	const struct vm_entries *entries = &vm->entries;
	uint64_t boot = boot_loader_data(vm);
	if (!boot || entries->missing[CAP_LOADERS] || entries->missing[CAP_OBJECTS] ||
	    entries->missing[CAP_FIELDS])
		return;
	loader_id(reader, 0, 0);
	add_loader_data(reader, boot);
	/* The list ends with the bootstrap loader's. */
	uint64_t data = vm_static(vm, entries->loader_list);
	while (data && add_loader_data(reader, data))
		data = vm_get(vm, data, entries->loader_next);
	reader->data.is_whole = data == boot;
	add_definitions(reader);
	link_parents(reader);
}

void hotspot_read_loaders(struct vm *vm, bool wants_pools)
{
	struct loader_reader reader = { .vm = vm };
	read_loaders(&reader);
	vm->model->failed |= reader.data.failed || reader.data.loaders.failed ||
			     reader.by_object.failed || reader.hidden_data.failed;
	if (wants_pools && !model_failed(vm->model)) {
		read_metaspace(vm, &reader.data);
		read_code_pools(vm);
	}
	vector_free(&reader.data);
	id_map_free(&reader.data.loaders);
	id_map_free(&reader.by_object);
	id_map_free(&reader.hidden_data);
}
