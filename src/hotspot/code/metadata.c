#include "hotspot/code/metadata.h"

#include "hotspot/code/methods.h"
#include "hotspot/vm/classes.h"
#include "hotspot/vm/members.h"

/* A damaged length must not claim the memory of everything else. */
#define MAX_STRUCTURE_SIZE (16 * MIB)

static void add_region(struct metadata_reader *reader, enum region_type type, string_id structure,
		       uint64_t start, uint64_t size, uint32_t owner)
{
	bool late = type == REGION_CONSTANT_POOL_CACHE || type == REGION_METHOD_COUNTERS ||
		    type == REGION_METHOD_DATA;
	if (start && !reader->vm->entries.missing[CAP_METADATA] && size <= MAX_STRUCTURE_SIZE &&
	    (reader->wanted & (late ? METADATA_LATE : METADATA_FIXED)))
		model_region(reader->vm->model, type, (struct range){ start, start + size },
			     structure, owner);
}

static void add_structure(struct metadata_reader *reader, enum region_type type, uint64_t start,
			  uint64_t size, uint32_t owner)
{
	add_region(reader, type, reader->structures[type], start, size, owner);
}

/* An Array<T> that belongs to a structure. Empty ones are shared, so they have no one owner. */
static void add_array(struct metadata_reader *reader, enum region_type type, uint64_t array,
		      uint64_t item_size, uint32_t owner)
{
	const struct vm_entries *entries = &reader->vm->entries;
	uint64_t length = vm_get(reader->vm, array, entries->array_length);
	uint64_t data =
		(item_size == 1 ? entries->byte_array_data : entries->pointer_array_data).value;
	if (length)
		add_region(reader, type, 0, array, data + length * item_size, owner);
}

/*
 * From JDK 27 a MethodData's size is not exported. It follows the pointer to its method, and is
 * believed if it is one of whole words that covers the fixed part and no other MethodData.
 */
static uint64_t profile_size(struct metadata_reader *reader, uint64_t profile, uint64_t method)
{
	const struct vm *vm = reader->vm;
	const struct vm_entries *entries = &vm->entries;
	if (entries->method_data_bytes.present || entries->missing[CAP_METADATA])
		return vm_get(vm, profile, entries->method_data_bytes);
	uint64_t fixed = entries->method_data_size.value;
	uint64_t size = memory_unsigned(
		vm->memory, profile + entries->method_data_owner.value + POINTER_SIZE, 4);
	struct range rest = { profile + POINTER_SIZE, profile + size };
	if (vm_get(vm, profile, entries->method_data_owner) == method && size >= fixed &&
	    size <= MAX_STRUCTURE_SIZE && size % POINTER_SIZE == 0 &&
	    !memory_find_u64(vm->memory, rest, memory_u64(vm->memory, profile)))
		return size;
	reader->unsized_profiles++;
	return fixed;
}

static void add_method(struct metadata_reader *reader, uint64_t method)
{
	struct vm *vm = reader->vm;
	const struct vm_entries *entries = &vm->entries;
	uint32_t id = method_id_of(vm, method);
	if (id == NO_ID) {
		reader->unreadable_methods++;
		return;
	}
	/* A native method ends with the addresses of its function and its signature handler. */
	uint64_t trailer = is_native_method(vm, method) ? 2 * POINTER_SIZE : 0;
	add_structure(reader, REGION_METHOD, method, entries->method_size.value + trailer, id);
	uint64_t constant = vm_get(vm, method, entries->method_const);
	add_structure(reader, REGION_CONST_METHOD, constant,
		      vm_get(vm, constant, entries->const_words) * POINTER_SIZE, id);
	add_structure(reader, REGION_METHOD_COUNTERS, vm_get(vm, method, entries->method_counters),
		      entries->counters_size.value, id);
	uint64_t profile = vm_get(vm, method, entries->method_data);
	if (profile)
		add_structure(reader, REGION_METHOD_DATA, profile,
			      profile_size(reader, profile, method), id);
}

static void add_pool(struct metadata_reader *reader, uint64_t pool, uint32_t class_id)
{
	const struct vm *vm = reader->vm;
	const struct vm_entries *entries = &vm->entries;
	enum region_type type = REGION_CONSTANT_POOL;
	add_structure(reader, type, pool,
		      entries->pool_size.value +
			      vm_get(vm, pool, entries->pool_length) * POINTER_SIZE,
		      class_id);
	add_array(reader, type, vm_get(vm, pool, entries->pool_tags), 1, class_id);
	add_array(reader, type, vm_get(vm, pool, entries->pool_resolved_klasses), POINTER_SIZE,
		  class_id);

	type = REGION_CONSTANT_POOL_CACHE;
	uint64_t cache = vm_get(vm, pool, entries->pool_cache);
	uint64_t entry_bytes =
		vm_get(vm, cache, entries->cache_length) * entries->cache_entry_size.value;
	add_structure(reader, type, cache, entries->cache_size.value + entry_bytes, class_id);
	add_array(reader, type, vm_get(vm, cache, entries->cache_fields),
		  entries->cache_field_size.value, class_id);
	add_array(reader, type, vm_get(vm, cache, entries->cache_methods),
		  entries->cache_method_size.value, class_id);
	add_array(reader, type, vm_get(vm, cache, entries->cache_call_sites),
		  entries->cache_call_site_size.value, class_id);
}

void add_klass(struct metadata_reader *reader, uint32_t id)
{
	const struct vm *vm = reader->vm;
	const struct vm_entries *entries = &vm->entries;
	uint64_t klass = vm->model->classes.items[id].address;
	bool is_array = vm->model->classes.items[id].element_size;
	/* The vtable starts at the same offset in every kind of Klass. */
	uint64_t words = is_array ? vm_get(vm, klass, entries->array_vtable_words)
				  : vm_get(vm, klass, entries->klass_vtable_words) +
					    vm_get(vm, klass, entries->klass_itable_words) +
					    vm_get(vm, klass, entries->klass_oop_map_words);
	add_region(reader, REGION_KLASS,
		   is_array ? reader->array_klass : reader->structures[REGION_KLASS], klass,
		   entries->instance_klass_size.value + words * POINTER_SIZE, id);
	/* Some releases keep classes that have no instances outside the class space. */
	if (!range_contains(vm->cds, klass) &&
	    !(vm->model->classes.items[id].access & ACC_ABSTRACT)) {
		reader->class_space.start = MIN(reader->class_space.start, klass);
		reader->class_space.end = MAX(reader->class_space.end, klass);
	}
}

void add_class_metadata(struct metadata_reader *reader, uint32_t id)
{
	struct vm *vm = reader->vm;
	const struct vm_entries *entries = &vm->entries;
	uint64_t klass = vm->model->classes.items[id].address;
	add_klass(reader, id);
	if (vm->model->classes.items[id].element_size)
		return;
	add_pool(reader, vm_get(vm, klass, entries->klass_constants), id);
	uint64_t methods = vm_get(vm, klass, entries->klass_methods);
	uint64_t count = vm_get(vm, methods, entries->array_length);
	if (count > MAX_METHODS_PER_CLASS || !memory_readable(vm->memory, methods)) {
		reader->unreadable_methods++;
		return;
	}
	for (uint64_t i = 0; i < count; i++)
		add_method(reader,
			   vm_pointer_at(vm, methods + entries->pointer_array_data.value, i));
}

struct metadata_reader metadata_reader_for(struct vm *vm)
{
	static const char *const types[REGION_TYPE_COUNT] = {
		[REGION_KLASS] = "InstanceKlass",
		[REGION_CONSTANT_POOL] = "ConstantPool",
		[REGION_CONSTANT_POOL_CACHE] = "ConstantPoolCache",
		[REGION_METHOD] = "Method",
		[REGION_CONST_METHOD] = "ConstMethod",
		[REGION_METHOD_COUNTERS] = "MethodCounters",
		[REGION_METHOD_DATA] = "MethodData",
	};
	struct metadata_reader reader = { .vm = vm,
					  .wanted = METADATA_FIXED | METADATA_LATE,
					  .class_space = { UINT64_MAX, 0 } };
	reader.array_klass = describe_structure(vm, "ArrayKlass");
	for (size_t type = 0; type < REGION_TYPE_COUNT; type++)
		if (types[type])
			reader.structures[type] = describe_structure(vm, types[type]);
	return reader;
}

void add_metadata_areas(const struct metadata_reader *reader)
{
	const struct vm *vm = reader->vm;
	add_named_region(vm, REGION_METADATA_AREA, vm->cds, "cds_archive");
	if (vm->entries.missing[CAP_CDS] || vm->entries.missing[CAP_METADATA])
		return;
	/* The class space is one reservation, so all that lies between two Klasses is in it. */
	if (vm_has(vm, VM_COMPRESSED_CLASS_POINTERS) && (vm->cds.start || !vm_has(vm, VM_CDS)))
		add_named_region(vm, REGION_METADATA_AREA, reader->class_space, "class_space");
}

void read_metadata(struct vm *vm)
{
	struct metadata_reader reader = metadata_reader_for(vm);
	for (uint32_t id = 0; id < vm->model->classes.count; id++)
		if (class_is_present(vm, id))
			add_class_metadata(&reader, id);
	if (reader.unreadable_methods)
		model_note(vm->model, NOTE_PARTIAL, PART_CODE, "%zu methods could not be read",
			   reader.unreadable_methods);
	if (reader.unsized_profiles)
		note_lacking(vm->model, NOTE_WARNING, PART_CODE,
			     "only the start of some method profiles is known",
			     "MethodData::_size");
	add_metadata_areas(&reader);
}
