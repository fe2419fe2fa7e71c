#include "hotspot/heap/reachable.h"

#include "base/cleanup.h"
#include "hotspot/gc/collector.h"
#include "hotspot/gc/probe.h"
#include "hotspot/gc/values.h"
#include "hotspot/heap/slots.h"
#include "hotspot/stack/roots.h"
#include "hotspot/vm/classes.h"
#include "hotspot/vm/flags.h"
#include "model/oops.h"

enum class_origin {
	ORIGIN_ARCHIVE, /* from CDS, so no other class has had its memory */
	ORIGIN_BUILT_IN_LOADER,
	ORIGIN_CUSTOM_LOADER, /* the usual heir of an unloaded class's memory */
};

/* Real objects do not overlap, so a marking that reads the heap this often is following junk. */
#define MAX_PASSES 4

/* Keeps damaged bounds from asking for a bitmap of any size. */
#define MAX_MARKED_BYTES (1024 * GIB)

struct reachable {
	const struct heap_map *map;
	uint64_t *first_bits; /* by space */
	uint64_t *bits;       /* one for each word of the spaces */
	uint8_t *origins;     /* by class: enum class_origin */
	size_t class_count;
	uint32_t int_array;
	struct id_map doubted; /* as keys: custom loaders' objects that only the C heap leads to */
};

struct marking {
	struct vm *vm;
	struct reachable *result;
	VECTOR(uint64_t) pending;
	VECTOR(struct range) frames; /* of the stack chunks that have been reached */
	uint64_t budget;             /* in bytes */
	bool guessing;               /* the roots at hand may be stale */
	bool guessed;                /* a custom loader's object is kept for such a root alone */
	bool past_stacks;
	bool incomplete;
	struct probe probe;
};

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static enum class_origin origin_of(struct vm *vm, uint32_t class_id)
{
	uint64_t klass = vm->model->classes.items[class_id].address;
	if (range_contains(vm->cds, klass))
		return ORIGIN_ARCHIVE;
	uint64_t loader =
		reference_field(vm, mirror_of_klass(vm, klass), "java.lang.Class", "classLoader");
	if (!loader)
		return ORIGIN_BUILT_IN_LOADER;
	uint32_t loader_class = class_of_object(vm, loader);
	const char *name =
		loader_class == NO_ID
			? ""
			: model_text(vm->model, vm->model->classes.items[loader_class].name);
	return starts_with(name, "jdk.internal.loader.ClassLoaders$") ||
			       starts_with(name, "sun.misc.Launcher$")
		       ? ORIGIN_BUILT_IN_LOADER
		       : ORIGIN_CUSTOM_LOADER;
}

static enum class_origin origin_of_shape(const struct reachable *reachable, uint64_t shape)
{
	/* A class that was added during the marking can only have come from the CDS archive. */
	return shape_is_object(shape) && shape_class(shape) < reachable->class_count
		       ? reachable->origins[shape_class(shape)]
		       : ORIGIN_ARCHIVE;
}

bool is_suspect(const struct reachable *reachable, uint64_t shape)
{
	return origin_of_shape(reachable, shape) != ORIGIN_ARCHIVE;
}

bool may_be_filler(const struct reachable *reachable, uint64_t shape)
{
	return shape_kind(shape) == ITEM_FILLER || shape_class(shape) == reachable->int_array;
}

bool is_doubted(const struct reachable *reachable, uint64_t object)
{
	return id_map_get(&reachable->doubted, object) != NO_ID;
}

static uint64_t bit_of(const struct reachable *reachable, const struct heap_space *space,
		       uint64_t address)
{
	return reachable->first_bits[space - reachable->map->spaces.items] +
	       (address - space->record.start) / HEAP_WORD;
}

uint64_t next_reached(const struct reachable *reachable, struct range range)
{
	const struct heap_space *space = heap_map_space(reachable->map, range.start);
	uint64_t end = space ? MIN(range.end, space->record.top) : 0;
	for (uint64_t address = range.start; address < end; address += HEAP_WORD) {
		uint64_t bit = bit_of(reachable, space, address);
		if (reachable->bits[bit / 64] >> bit % 64 & 1)
			return address;
	}
	return range.end;
}

static void reach(struct marking *marking, uint64_t address)
{
	struct reachable *result = marking->result;
	const struct heap_space *space =
		address && address % HEAP_WORD == 0 ? heap_map_space(result->map, address) : NULL;
	if (!space)
		return;
	uint64_t bit = bit_of(result, space, address), mask = UINT64_C(1) << bit % 64;
	if (result->bits[bit / 64] & mask)
		return;
	struct probed_object object;
	marking->incomplete |= !probe_header(&marking->probe, address);
	if (!probe_object(&marking->probe, address, space->record.top, &object) ||
	    !shape_is_object(object.shape))
		return;
	/* A dead object has the size of its class's successor, and may cover a live object. */
	struct range body = { address + HEAP_WORD, address + object.size };
	if (marking->guessing && is_suspect(result, object.shape) &&
	    next_reached(result, body) < body.end)
		return;
	result->bits[bit / 64] |= mask;
	if (marking->guessing && address < space->unmarked_until &&
	    origin_of_shape(result, object.shape) == ORIGIN_CUSTOM_LOADER) {
		if (marking->past_stacks)
			id_map_visit(&result->doubted, address);
		else
			marking->guessed = true;
	}
	VECTOR_PUSH(&marking->pending, address);
}

/* Marks what a word would refer to, if it were a reference in any of its forms. */
static void guess(struct marking *marking, uint64_t word)
{
	const struct vm *vm = marking->vm;
	bool plain = range_contains(vm_heap(vm), word), coloured = vm->collector->main_view;
	if (plain || coloured)
		reach(marking, current_object(vm, word));
	if (!plain || !vm->collector->possible_copy)
		return;
	reach(marking, word);
	for (unsigned i = 0; i < POSSIBLE_COPIES; i++)
		reach(marking, vm->collector->possible_copy(vm, word, i));
}

/* Frames and registers may also hold compressed references. */
static void guess_in_frame(struct marking *marking, uint64_t word)
{
	guess(marking, word);
	for (; word && vm_has(marking->vm, VM_COMPRESSED_OOPS); word >>= 32)
		guess(marking, decode_oop(&marking->vm->model->vm, word & UINT32_MAX));
}

static void guess_in(struct marking *marking, struct range range, bool frames)
{
	const struct vm *vm = marking->vm;
	for (uint64_t address = range.start; address < range.end;) {
		struct span span = vm->memory->view_written(vm->memory, address);
		span.size = MIN(span.size, range.end - address);
		for (uint64_t at = 0; span.bytes && at + HEAP_WORD <= span.size; at += HEAP_WORD) {
			uint64_t word = load_u64(span.bytes + at);
			if (word && frames)
				guess_in_frame(marking, word);
			else if (word)
				guess(marking, word);
		}
		address += span.size;
	}
}

static void follow_slot(void *context, uint64_t slot)
{
	struct marking *marking = context;
	reach(marking, read_reference(marking->vm, slot));
}

static void follow(struct marking *marking, uint64_t address)
{
	struct vm *vm = marking->vm;
	struct probed_object object;
	if (!probe_object(&marking->probe, address, UINT64_MAX, &object))
		return;
	struct class_record class = vm->model->classes.items[shape_class(object.shape)];
	uint64_t end = address + object.size;
	struct range elements = element_slots(vm, (struct range){ address, end }, object.shape);
	if (class.element_size && !elements.end)
		return;
	marking->incomplete |= object.size > marking->budget;
	marking->budget -= MIN(object.size, marking->budget);
	for (uint64_t at = address; at < end && !marking->incomplete;) {
		struct span span = memory_view(vm->memory, at);
		marking->incomplete |= !span.bytes;
		at += span.size;
	}
	if (marking->incomplete)
		return;

	for (uint64_t slot = elements.start; slot < elements.end; slot += vm->oop_size)
		follow_slot(marking, slot);
	if (class.kind == CLASS_STACK_CHUNK)
		VECTOR_PUSH(&marking->frames, { address, end });
	visit_instance_slots(vm, address, shape_class(object.shape),
			     &(struct slot_visitor){ follow_slot, marking, NO_ID });
}

static void drain(struct marking *marking)
{
	while (!marking->incomplete) {
		if (marking->pending.count)
			follow(marking, marking->pending.items[--marking->pending.count]);
		else if (marking->guessing && marking->frames.count)
			guess_in(marking, marking->frames.items[--marking->frames.count], true);
		else
			return;
	}
}

/* Marks from the loaded classes. These roots are sure: what they reach is of no unloaded class. */
static void mark_from_classes(struct marking *marking)
{
	struct vm *vm = marking->vm;
	for (uint32_t id = 0; id < vm->model->classes.count; id++) {
		struct class_record class = vm->model->classes.items[id];
		uint64_t mirror = class_is_present(vm, id) ? mirror_of_klass(vm, class.address) : 0;
		reach(marking, mirror);
		if (mirror)
			visit_static_slots(vm, mirror, id,
					   &(struct slot_visitor){ follow_slot, marking, NO_ID });
		if (mirror && !class.element_size)
			reach(marking, resolved_references(vm, class.address));
		drain(marking);
	}
}

static void mark_from_other_memory(struct marking *marking)
{
	const struct vm *vm = marking->vm;
	const struct model *model = vm->model;
	/* The heap's other views lie below the main one. */
	uint64_t from = 0;
	marking->guessing = true;
	VECTOR_FOR_EACH(region, &model->regions) {
		if (region->type == REGION_STACK) {
			marking->incomplete |= region->start < region->end &&
					       !memory_readable(vm->memory, region->end - 1);
			guess_in(marking, (struct range){ region->start, region->end }, true);
		}
	}
	for (size_t i = 0; i < vm->image.register_count; i++)
		guess_in_frame(marking, vm->image.registers[i]);
	drain(marking);
	marking->past_stacks = true;
	VECTOR_FOR_EACH(region, &model->regions) {
		if (region->type == REGION_HEAP_VIEW) {
			guess_in(marking, (struct range){ from, region->start }, false);
			from = region->end;
		}
	}
	guess_in(marking, (struct range){ from, model->vm.heap_start }, false);
	guess_in(marking, (struct range){ model->vm.heap_end, arch_address_limit(vm->arch) },
		 false);
	drain(marking);
}

void reachable_free(struct reachable *reachable)
{
	if (!reachable)
		return;
	free(reachable->first_bits);
	free(reachable->bits);
	free(reachable->origins);
	id_map_free(&reachable->doubted);
	free(reachable);
}

static struct reachable *reachable_new(struct vm *vm, const struct heap_map *map, uint64_t bytes)
{
	struct reachable *result = malloc(sizeof(*result));
	if (!result)
		return NULL;
	size_t class_count = vm->model->classes.count;
	*result = (struct reachable){
		.map = map,
		.first_bits = calloc(map->spaces.count + 1, sizeof(uint64_t)),
		.bits = calloc(bytes / HEAP_WORD / 64 + 1, sizeof(uint64_t)),
		.origins = calloc(class_count + 1, 1),
		.class_count = class_count,
	};
	if (!result->first_bits || !result->bits || !result->origins) {
		reachable_free(result);
		return NULL;
	}
	for (size_t i = 0; i < map->spaces.count; i++) {
		const struct space_record *space = &map->spaces.items[i].record;
		result->first_bits[i + 1] =
			result->first_bits[i] + (space->top - space->start) / HEAP_WORD;
	}
	for (uint32_t id = 0; id < class_count; id++) {
		result->origins[id] = origin_of(vm, id);
		if (!strcmp(model_text(vm->model, vm->model->classes.items[id].name), "int[]"))
			result->int_array = id;
	}
	return result;
}

static void note_doubt(struct vm *vm, enum note_severity severity)
{
	model_note(vm->model, severity, PART_HEAP,
		   "%s had no complete marks; dead objects of unloaded classes may be counted "
		   "under classes that were loaded later",
		   vm->collector->name);
}

bool needs_marking(const struct heap_map *map)
{
	VECTOR_FOR_EACH(space, &map->spaces)
		if (space->unmarked_until > space->record.start)
			return true;
	return false;
}

struct reachable *find_reachable(struct vm *vm, const struct heap_map *map)
{
	if (!needs_marking(map))
		return NULL;
	uint64_t bytes = heap_map_bytes(map);
	if (vm->references_in_flux || map->damaged_spaces || vm->unreadable_classes ||
	    bytes > MAX_MARKED_BYTES) {
		note_doubt(vm, NOTE_PARTIAL);
		return NULL;
	}
	AUTO_FREE struct marking *marking = calloc(1, sizeof(*marking));
	struct reachable *result = marking ? reachable_new(vm, map, bytes) : NULL;
	if (!result) {
		vm->model->failed = true;
		return NULL;
	}
	marking->vm = vm;
	marking->result = result;
	marking->budget = bytes * MAX_PASSES;
	probe_init(&marking->probe, vm);
	mark_from_classes(marking);
	mark_from_other_memory(marking);
	vm->model->failed |=
		marking->pending.failed || marking->frames.failed || result->doubted.failed;
	vector_free(&marking->pending);
	vector_free(&marking->frames);
	/* Only the VM's counters, outside a pause, prove that a class has really been unloaded. */
	bool has_unloaded = vm_flag(vm, "UsePerfData") && !vm_has(vm, VM_IN_COLLECTION);
	if (marking->incomplete || marking->guessed)
		note_doubt(vm, marking->incomplete || has_unloaded ? NOTE_PARTIAL : NOTE_WARNING);
	if (!marking->incomplete)
		return result;
	reachable_free(result);
	return NULL;
}
