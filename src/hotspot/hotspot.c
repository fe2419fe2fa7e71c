/* Opens a VM: its tables, its release, and how it encodes pointers. */
#include "hotspot/hotspot.h"

#include "hotspot/gc/identify.h"
#include "hotspot/stack/threads.h"
#include "hotspot/vm/arguments.h"
#include "hotspot/vm/classes.h"
#include "hotspot/vm/counters.h"
#include "hotspot/vm/flags.h"
#include "hotspot/vm/text.h"

#define HOTSPOT_OF_JDK_8 25
#define MAX_ALIGNMENT 256
#define MAX_POINTER_SHIFT 16

/* In JDK 11: trampolines, read-write, read-only and miscellaneous data. */
#define CDS_METADATA_REGIONS 4

/* JDK 8 gives HotSpot's own number as its release; the JDK's is in "... JRE (1.8.0_472-b08)". */
static string_id jdk8_version(struct vm *vm, string_id release)
{
	char build[512];
	memory_string(vm->memory, vm_static(vm, vm->entries.vm_build), build, sizeof(build));
	const char *version = strstr(build, "(1.8.");
	if (!version)
		return *build ? release : 0;
	return string_pool_intern(&vm->model->strings, version + 1, strcspn(version + 1, ")"));
}

/* Up to JDK 8 the major version is HotSpot's own, and the code cache is one heap. */
static struct error *read_feature(const struct vm *vm, uint32_t *feature)
{
	const struct vm_entries *entries = &vm->entries;
	char release[32];
	memory_string(vm->memory, vm_static(vm, entries->vm_release), release, sizeof(release));
	*feature = vm_static(vm, entries->vm_major) ?: strtoul(release, NULL, 10);
	if (entries->vm_security.present || entries->code_heaps.present)
		return NULL;
	if (*feature && *feature < HOTSPOT_OF_JDK_8)
		return error_new(
			ERROR_UNSUPPORTED,
			"this is HotSpot %u, of JDK 7 or earlier; JDK 8 and later are read",
			*feature);
	*feature = 8;
	return NULL;
}

static void read_release(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	struct vm_record *facts = &vm->model->vm;
	facts->build = read_c_string(vm, vm_static(vm, entries->vm_build));
	facts->version = read_c_string(vm, vm_static(vm, entries->vm_release));
	if (facts->feature == 8)
		facts->version = jdk8_version(vm, facts->version);
	vm->release = release_of(facts->feature);
	const char *update = strchr(model_text(vm->model, facts->version), '_');
	vm->release.keeps_phantoms = facts->feature == 8 && update &&
				     strtoul(update + 1, NULL, 10) < UPDATE_THAT_CLEARS_PHANTOMS;
	if (facts->feature > NEWEST_KNOWN_RELEASE)
		model_note(
			vm->model, NOTE_WARNING, PART_ALL,
			"JDK %u is newer than the releases that this jcoreaddr knows (up to %d); "
			"it is read by its own tables",
			facts->feature, NEWEST_KNOWN_RELEASE);
}

static struct error *read_pointer_modes(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	struct vm_record *facts = &vm->model->vm;
	uint64_t oop_shift = 0, klass_shift = 0;
	vm->oop_size = POINTER_SIZE;
	facts->header_size = 16;
	if (vm_flag(vm, "UseCompressedOops")) {
		facts->traits |= VM_COMPRESSED_OOPS;
		facts->oop_base = vm_static(vm, entries->oop_base);
		oop_shift = vm_static(vm, entries->oop_shift);
		vm->oop_size = 4;
	}
	/* HotSpot is dropping this flag; a VM without it always compresses class pointers. */
	if (vm_flag(vm, "UseCompressedClassPointers") ||
	    !vm_has_flag(vm, "UseCompressedClassPointers")) {
		facts->traits |= VM_COMPRESSED_CLASS_POINTERS;
		facts->klass_base = vm_static(vm, entries->klass_base);
		klass_shift = vm_static(vm, entries->klass_shift);
		facts->header_size = 12;
	}
	if (vm_flag(vm, "UseCompactObjectHeaders")) {
		facts->traits |= VM_COMPACT_HEADERS;
		facts->header_size = 8;
		if (entries->mark_klass_shift.value < 32 || entries->mark_klass_shift.value >= 64) {
			vm->entries.mark_klass_shift.value = 0;
			lose_capability(&vm->entries, CAP_OBJECTS,
					"a markWord::klass_shift of 32 to 63");
		}
	}
	uint64_t alignment = vm_flag(vm, "ObjectAlignmentInBytes");
	if (alignment < 8 || alignment > MAX_ALIGNMENT || !powerof2(alignment) ||
	    oop_shift > MAX_POINTER_SHIFT || klass_shift > MAX_POINTER_SHIFT)
		return error_new(ERROR_DAMAGED, "the VM's pointer settings are damaged or missing");
	facts->alignment = alignment;
	facts->oop_shift = oop_shift;
	facts->klass_shift = klass_shift;
	return NULL;
}

static void read_cds_range(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	vm->cds = (struct range){ vm_static(vm, entries->cds_start),
				  vm_static(vm, entries->cds_end) };
	bool enabled = vm_flag(vm, "UseSharedSpaces");
	if (entries->missing[CAP_CDS]) {
		enabled |= vm->cds.start || vm->cds.end;
		vm->cds = (struct range){ 0 };
	} else if (enabled && entries->cds_region_start.present) {
		uint64_t header = vm_get(vm, vm_static(vm, entries->cds_info), entries->cds_header);
		uint64_t first = header + entries->cds_regions.value;
		uint64_t last = first + (CDS_METADATA_REGIONS - 1) * entries->cds_region_size.value;
		vm->cds.start = vm_get(vm, first, entries->cds_region_start);
		vm->cds.end = vm_get(vm, last, entries->cds_region_start) +
			      vm_get(vm, last, entries->cds_region_used);
	}
	if (enabled || vm->cds.start)
		vm->model->vm.traits |= VM_CDS;
}

static void add_landmark(struct vm *vm, enum landmark_kind kind, struct vm_entry member)
{
	if (member.present && vm->entries.heap.present)
		VECTOR_PUSH(&vm->model->landmarks,
			    { vm_static(vm, vm->entries.heap) + member.value, 0, kind, 0 });
}

/* Adds the facts from which a trace can tell since when the core's picture of memory holds. */
static void read_past(struct vm *vm)
{
	add_landmark(vm, LANDMARK_COLLECTION_COUNTER, vm->entries.heap_collections);
	add_landmark(vm, LANDMARK_PAUSE_FLAG, vm->entries.heap_in_pause);
	if (!may_have_unloaded_classes(vm))
		vm->model->vm.traits |= VM_KEPT_ALL_CLASSES;
	if (!may_have_ended_threads(vm))
		vm->model->vm.traits |= VM_KEPT_ALL_THREADS;
}

static struct error *read_vm(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	struct error *err = vmstructs_read(&vm->image, &vm->tables);
	if (err)
		return err;
	find_entries(&vm->entries, &vm->tables);
	err = read_feature(vm, &vm->model->vm.feature);
	if (err)
		return err;
	find_missing_entries(&vm->entries, &vm->tables, vm->model->vm.feature);
	if (entries->missing[CAP_CLASSES])
		return error_new(ERROR_UNSUPPORTED, "the tables of this JDK %u lack %s",
				 vm->model->vm.feature, entries->missing[CAP_CLASSES]);
	if (entries->heap.present && !vm_static(vm, entries->heap))
		return error_new(
			ERROR_LACKING,
			"the JVM had not created its heap yet, so there is nothing to read");
	read_release(vm);
	read_arguments(vm);
	read_flags(vm);
	if (vm_flag(vm, "EnableJVMCI"))
		vm->model->vm.traits |=
			vm_flag(vm, "UseJVMCICompiler") ? VM_USES_JVMCI : VM_HOSTS_JVMCI;
	err = read_pointer_modes(vm);
	if (err)
		return err;
	note_missing_entries(entries, vm->model);
	read_cds_range(vm);
	identify_collector(vm);
	vm->mirror_klass_offset = vm_static(vm, entries->mirror_klass_offset);
	vm->mirror_size_offset = vm_static(vm, entries->mirror_size_offset);
	if (!vm->image.live) {
		read_classes(vm);
		read_threads(vm);
		read_past(vm);
	}
	return NULL;
}

static void recall_model(struct vm *vm)
{
	const struct model *model = vm->model;
	for (uint32_t id = 0; id < model->classes.count; id++)
		id_map_put(&vm->known, model->classes.items[id].identity, id);
	for (uint32_t id = 0; id < model->methods.count; id++)
		id_map_put(&vm->known, model->methods.items[id].identity, id);
	VECTOR_FOR_EACH(code, &model->codes)
		id_map_put(&vm->known, code_identity(code->blob, code->compile_id),
			   code - model->codes.items);
	VECTOR_FOR_EACH(thread, &model->threads)
		id_map_put(&vm->known, thread_identity(thread->address, thread->tid),
			   thread - model->threads.items);
}

struct error *hotspot_open(const struct vm_image *image, struct model *model, struct vm **out)
{
	struct vm *vm = malloc(sizeof(*vm));
	if (!vm)
		return error_out_of_memory();
	*vm = (struct vm){ .memory = image->memory,
			   .arch = image->arch,
			   .image = *image,
			   .model = model,
			   .lock = PTHREAD_MUTEX_INITIALIZER };
	recall_model(vm);
	struct error *err = read_vm(vm);
	if (err)
		hotspot_close(vm);
	else
		*out = vm;
	return err;
}

static void release_map(struct vm *vm, struct id_map *map)
{
	vm->model->failed |= map->failed;
	id_map_free(map);
}

void hotspot_forget_addresses(struct vm *vm)
{
	release_map(vm, &vm->class_ids);
	release_map(vm, &vm->method_ids);
	release_map(vm, &vm->symbol_texts);
	release_map(vm, &vm->type_names);
}

void hotspot_close(struct vm *vm)
{
	hotspot_forget_addresses(vm);
	release_map(vm, &vm->flag_ids);
	release_map(vm, &vm->klass_vtables);
	release_map(vm, &vm->known);
	release_map(vm, &vm->described_structures);
	vector_free(&vm->threads);
	vector_free(&vm->running_registers);
	vm->model->failed |= vm->flags.failed || vm->symbol_buffer.failed || vm->name_buffer.failed;
	vector_free(&vm->flags);
	vector_free(&vm->symbol_buffer);
	vector_free(&vm->name_buffer);
	free(vm->collector_state);
	vmstructs_free(&vm->tables);
	free(vm);
}
