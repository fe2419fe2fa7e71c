#include "hotspot/vm/classes.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/cleanup.h"
#include "hotspot/vm/fields.h"
#include "hotspot/vm/text.h"
#include "model/chunk.h"

#define MAX_CLASSES (MIRROR_OF_UNKNOWN_CLASS - 1)
#define MAX_INHERITANCE_DEPTH 1024
#define MAX_ARRAY_BASE 32

/* A flat element may be larger than any primitive. */
#define MAX_ELEMENT_SHIFT 3
#define MAX_FLAT_ELEMENT_SHIFT 7

/* A byte of an array's layout helper, from where the VM says or where all releases have it. */
static uint8_t helper_byte(int32_t helper, struct vm_entry place, unsigned usual)
{
	return helper >> (place.present ? place.value % 32 : usual);
}

/* In a VM with value classes: an array that holds neither primitives nor references. */
static bool is_flat_array(const struct vm *vm, uint64_t klass)
{
	const struct vm_entries *entries = &vm->entries;
	int64_t tag = vm_get_signed(vm, klass, entries->klass_layout_helper) >>
		      entries->array_tag_place.value % 32;
	return entries->value_klass_size.present && tag < 0 &&
	       (uint64_t)tag != entries->primitive_array_tag.value &&
	       (uint64_t)tag != entries->reference_array_tag.value;
}

bool read_class_size(const struct vm *vm, uint64_t klass, struct class_record *class)
{
	int32_t helper = (int32_t)vm_get(vm, klass, vm->entries.klass_layout_helper);
	const struct vm_record *facts = &vm->model->vm;
	if (helper >= 0) {
		class->size = align_up(helper & ~7, facts->alignment);
		class->element_size = 0;
		return class->size >= facts->header_size;
	}
	unsigned element_shift = helper_byte(helper, vm->entries.array_shift_place, 0);
	unsigned most = is_flat_array(vm, klass) ? MAX_FLAT_ELEMENT_SHIFT : MAX_ELEMENT_SHIFT;
	class->size = helper_byte(helper, vm->entries.array_base_place, 16);
	class->element_size = 1 << MIN(element_shift, most);
	return element_shift <= most && class->size > facts->header_size &&
	       class->size <= MAX_ARRAY_BASE;
}

static bool is_anonymous(const struct vm *vm, uint64_t klass)
{
	uint64_t loader = vm_get(vm, klass, vm->entries.klass_loader);
	return vm_get(vm, loader, vm->entries.loader_is_anonymous);
}

static string_id read_name(struct vm *vm, uint64_t klass, bool is_array)
{
	char suffix[24] = "";
	if (!is_array && vm->release.anonymous_name_has_address && is_anonymous(vm, klass))
		snprintf(suffix, sizeof(suffix), "/0x%016" PRIx64, klass);
	return read_class_name(vm, vm_get(vm, klass, vm->entries.klass_name), suffix);
}

static enum class_kind kind_of(const char *name, bool is_array)
{
	/* The filler array's name has changed between releases, and was not always well formed. */
	static const char *const fillers[] = {
		"jdk.internal.vm.FillerObject",   "jdk.internal.vm.FillerElement[]",
		"jdk.internal.vm.FillerArray[]",  "Ljdk.internal.vm.FillerArray;",
		"Ljava.internal.vm.FillerArray;",
	};
	for (size_t i = 0; i < COUNT_OF(fillers); i++)
		if (!strcmp(name, fillers[i]))
			return CLASS_FILLER;
	if (is_array)
		return CLASS_ARRAY;
	if (!strcmp(name, "java.lang.Class"))
		return CLASS_MIRROR;
	return strcmp(name, "jdk.internal.vm.StackChunk") ? CLASS_INSTANCE : CLASS_STACK_CHUNK;
}

static string_id element_type_of(struct vm *vm, string_id array_name)
{
	const char *name = model_text(vm->model, array_name);
	const char *brackets = strrchr(name, '[');
	return brackets ? model_format(vm->model, "%.*s", (int)(brackets - name), name) : 0;
}

static string_id read_source_file(struct vm *vm, uint64_t klass)
{
	uint64_t pool = vm_get(vm, klass, vm->entries.klass_constants);
	uint32_t slot = vm_get(vm, klass, vm->entries.klass_source_file) |
			vm_get(vm, pool, vm->entries.pool_source_file);
	return read_symbol(vm, pool_symbol(vm, pool, slot));
}

static uint64_t class_identity(const struct vm *vm, const struct class_record *class)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t loader = 0, fields = 0;
	if (!class->element_size) {
		loader = range_contains(vm->cds, class->address)
				 ? 0
				 : vm_get(vm, class->address, entries->klass_loader);
		fields = vm_get(vm, vm_get(vm, class->address, entries->klass_fields),
				entries->array_length);
	}
	return identity_of(IDENTITY_CLASS, class->address,
			   (uint64_t) class->name << 32 | class->super,
			   loader + hash_u64(fields << 32 | class->size));
}

static uint32_t remember_class(struct vm *vm, uint64_t klass, uint32_t id)
{
	id_map_put(&vm->class_ids, klass, id);
	id_map_visit(&vm->klass_vtables, memory_u64(vm->memory, klass));
	return id;
}

/* With value classes, an array class has a Klass for each layout, below one of the same name. */
static bool refines_super(const struct vm *vm, const struct class_record *class)
{
	return class->element_size && class->super != NO_ID &&
	       vm->model->classes.items[class->super].name == class->name &&
	       vm->model->classes.items[class->super].size == class->size &&
	       vm->entries.value_klass_size.present && !is_flat_array(vm, class->address);
}

static uint32_t add_one_class(struct vm *vm, uint64_t klass, uint32_t super)
{
	struct model *model = vm->model;
	struct class_record class = { .address = klass,
				      .super = super,
				      .first_field = model->fields.count };
	if (model->classes.count >= MAX_CLASSES || !read_class_size(vm, klass, &class))
		return NO_ID;
	class.name = read_name(vm, klass, class.element_size);
	if (!class.name)
		return NO_ID;
	if (refines_super(vm, &class))
		return remember_class(vm, klass, super);
	class.identity = class_identity(vm, &class);
	uint32_t known = id_map_get(&vm->known, class.identity);
	if (known < model->classes.count)
		return remember_class(vm, klass, known);
	class.kind = kind_of(model_text(model, class.name), class.element_size);
	if (class.element_size) {
		class.element_type = element_type_of(vm, class.name);
		if (is_flat_array(vm, klass))
			class.element_type = flat_type(vm, class.element_type);
	} else if (read_fields(vm, klass)) {
		class.access = vm_get(vm, klass, vm->entries.klass_access);
		class.source_file = read_source_file(vm, klass);
		class.field_count = model->fields.count - class.first_field;
		bound_flat_fields(vm, &class);
	} else {
		model->fields.count = class.first_field;
		return NO_ID;
	}
	if (!VECTOR_PUSH(&model->classes, class))
		return NO_ID;
	id_map_put(&vm->known, class.identity, model->classes.count - 1);
	return remember_class(vm, klass, model->classes.count - 1);
}

/* Adds the class after those of its superclasses that are new. */
static uint32_t add_class(struct vm *vm, uint64_t klass)
{
	uint64_t chain[MAX_INHERITANCE_DEPTH];
	size_t depth = 0;
	uint32_t id = NO_ID;
	while (klass && (id = id_map_get(&vm->class_ids, klass)) == NO_ID) {
		if (depth == COUNT_OF(chain))
			return NO_ID;
		chain[depth++] = klass;
		klass = vm_get(vm, klass, vm->entries.klass_super);
	}
	while (depth && (id = add_one_class(vm, chain[--depth], id)) != NO_ID)
		;
	return id;
}

/* Redefinition leaves a Klass behind to hold the old methods; its pool names the live one. */
static bool is_old_version(const struct vm *vm, uint64_t klass)
{
	const struct vm_entries *entries = &vm->entries;
	if (vm_get_signed(vm, klass, entries->klass_layout_helper) <= 0)
		return false;
	uint64_t holder =
		vm_get(vm, vm_get(vm, klass, entries->klass_constants), entries->pool_holder);
	return holder && holder != klass;
}

static uint32_t add_listed_class(struct vm *vm, uint64_t klass)
{
	uint32_t id = id_map_get(&vm->class_ids, klass);
	if (id != NO_ID || is_old_version(vm, klass))
		return id;
	id = add_class(vm, klass);
	vm->unreadable_classes += id == NO_ID;
	return id;
}

static void walk_loaders(struct vm *vm, struct id_map *seen)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t loader = vm_static(vm, entries->loader_list);
	for (; loader && id_map_visit(seen, loader);
	     loader = vm_get(vm, loader, entries->loader_next)) {
		vm->unreadable_classes += !memory_readable(vm->memory, loader);
		uint64_t klass = vm_get(vm, loader, entries->loader_klasses);
		for (; klass && id_map_visit(seen, klass);
		     klass = vm_get(vm, klass, entries->klass_next_link))
			add_listed_class(vm, klass);
	}
}

size_t count_listed_classes(const struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	size_t count = 0;
	uint64_t loader = entries->loader_klasses.present ? vm_static(vm, entries->loader_list) : 0;
	for (; loader && ++count < MAX_CLASSES; loader = vm_get(vm, loader, entries->loader_next)) {
		uint64_t klass = vm_get(vm, loader, entries->loader_klasses);
		while (klass && ++count < MAX_CLASSES)
			klass = vm_get(vm, klass, entries->klass_next_link);
	}
	return count;
}

/* JDK 8 exports no list: follow the subclass tree, and from each class its array classes. */
static void walk_subclasses(struct vm *vm, struct id_map *seen)
{
	const struct vm_entries *entries = &vm->entries;
	AUTO(vector_free) VECTOR(uint64_t) pending = { 0 };
	VECTOR_PUSH(&pending, vm_static(vm, entries->object_klass));
	while (pending.count) {
		uint64_t klass = pending.items[--pending.count];
		if (!klass || !id_map_visit(seen, klass))
			continue;
		uint32_t id = add_listed_class(vm, klass);
		VECTOR_PUSH(&pending, vm_get(vm, klass, entries->klass_next_sibling));
		if (id == NO_ID)
			continue;
		bool is_array = vm->model->classes.items[id].element_size;
		VECTOR_PUSH(&pending, vm_get(vm, klass, entries->klass_subklass));
		VECTOR_PUSH(&pending, vm_get(vm, klass,
					     is_array ? entries->klass_higher_dimension
						      : entries->klass_arrays));
	}
	vm->model->failed |= pending.failed;
}

void read_classes(struct vm *vm)
{
	AUTO(id_map_free) struct id_map seen = { 0 };
	const struct vm_entries *entries = &vm->entries;
	if (entries->loader_list.present && entries->loader_next.present &&
	    entries->loader_klasses.present && entries->klass_next_link.present)
		walk_loaders(vm, &seen);
	else
		walk_subclasses(vm, &seen);
	vm->model->failed |= seen.failed;
	if (vm->unreadable_classes)
		model_note(
			vm->model, NOTE_PARTIAL, PART_HEAP | PART_CODE,
			"%zu classes or class lists could not be read; their objects and methods "
			"are unknown",
			vm->unreadable_classes);
	if (vm->has_flat_values)
		model_note(
			vm->model, NOTE_PARTIAL, PART_HEAP,
			"value objects that are stored flat in fields and arrays are not decoded; "
			"what only they refer to may be taken for garbage");
}

bool looks_like_klass(const struct vm *vm, uint64_t klass)
{
	return klass % POINTER_SIZE == 0 &&
	       id_map_get(&vm->klass_vtables, memory_u64(vm->memory, klass)) != NO_ID;
}

uint32_t class_id_of(struct vm *vm, uint64_t klass)
{
	uint32_t id = id_map_get(&vm->class_ids, klass);
	/* An index may borrow the tables of a finished model, and a table that grows may move. */
	if (id != NO_ID || vm->model->finished)
		return id;
	bool is_archived = range_contains(vm->cds, klass) && looks_like_klass(vm, klass);
	return vm->adopts_any_class || is_archived ? add_class(vm, klass) : NO_ID;
}

const struct field_record *find_field(const struct vm *vm, uint32_t class_id, const char *name)
{
	const struct model *model = vm->model;
	for (; class_id != NO_ID; class_id = model->classes.items[class_id].super) {
		const struct class_record *class = &model->classes.items[class_id];
		for (uint32_t i = 0; i < class->field_count; i++) {
			const struct field_record *field =
				&model->fields.items[class->first_field + i];
			if (!strcmp(model_text(model, field->name), name))
				return field;
		}
	}
	return NULL;
}

bool class_is_present(const struct vm *vm, uint32_t id)
{
	return id_map_get(&vm->class_ids, vm->model->classes.items[id].address) == id;
}

uint32_t ancestor_named(const struct vm *vm, uint32_t class_id, const char *name)
{
	const struct model *model = vm->model;
	while (class_id != NO_ID &&
	       strcmp(model_text(model, model->classes.items[class_id].name), name) != 0)
		class_id = model->classes.items[class_id].super;
	return class_id;
}

uint64_t boot_loader_data(const struct vm *vm)
{
	/* The first class is java.lang.Object, since superclasses come first. */
	for (uint32_t id = 0; id < vm->model->classes.count; id++)
		if (class_is_present(vm, id))
			return vm_get(vm, vm->model->classes.items[id].address,
				      vm->entries.klass_loader);
	return 0;
}
