#include "target/join_time.h"

#include "hotspot/code/code_cache.h"
#include "hotspot/vm/classes.h"

/* NO_ID for a region that is no part of a class. */
static uint32_t class_of_region(const struct model *model, const struct region_record *region)
{
	uint32_t id = NO_ID;
	if (region->type >= REGION_KLASS && region->type <= REGION_CONSTANT_POOL_CACHE)
		id = region->owner;
	if (region->type >= REGION_METHOD && region->type <= REGION_METHOD_DATA &&
	    region->owner < model->methods.count)
		id = model->methods.items[region->owner].class_id;
	return id < model->classes.count ? id : NO_ID;
}

/* A class in the CDS archive that the VM does not list was never loaded, and keeps its memory. */
static bool is_unloaded(const struct vm *vm, uint32_t class_id)
{
	return !class_is_present(vm, class_id) &&
	       !range_contains(vm->cds, vm->model->classes.items[class_id].address);
}

/*
 * The first epoch after the last unloading of a class. From then on no class can have given its
 * memory to another, so the core's classes are valid. Gives `latest` if that epoch is unknown.
 */
static uint32_t first_without_unloading(const struct vm *vm, size_t recorded_regions,
					uint32_t latest)
{
	const struct model *model = vm->model;
	if (vm_has(vm, VM_KEPT_ALL_CLASSES))
		return 0;
	/* The agent looks for unloaded classes only at the pauses that the VM reports to it. */
	if (!vm_has(vm, VM_FREES_ONLY_IN_PAUSES))
		return latest;
	uint32_t first = 0;
	for (uint32_t id = 0; id < model->epochs.count; id++)
		if (!strcmp(model_text(model, model->epochs.items[id].unknown_reason),
			    SILENT_COLLECTION))
			first = id + 1;
	size_t undated = 0;
	for (uint32_t id = 0; id < model->classes.count; id++)
		undated += is_unloaded(vm, id);
	for (size_t id = 0; id < recorded_regions; id++) {
		const struct region_record *region = &model->regions.items[id];
		if (region->type == REGION_KLASS && region->last_epoch != LAST_EPOCH) {
			first = MAX(first, region->last_epoch + 1);
			undated--;
		}
	}
	return undated ? latest : MIN(first, latest);
}

/* What the core shows of classes, threads and code may have been otherwise in earlier epochs. */
static void date_core_regions(const struct vm *vm, size_t first_region, uint32_t first_epoch)
{
	struct model *model = vm->model;
	uint32_t classes_since = first_without_unloading(vm, first_region, first_epoch);
	for (struct region_record *region = model->regions.items + first_region;
	     region < model->regions.items + model->regions.count; region++) {
		bool lasting = region->type <= REGION_CODE_HEAP || region->type == REGION_CODELET ||
			       region->type == REGION_METADATA_AREA;
		region->first_epoch = lasting                                   ? 0
				      : class_of_region(model, region) != NO_ID ? classes_since
										: first_epoch;
	}
}

/* The agent notices an unloading one pause later, so only the core shows the last pause's. */
static void end_unloaded_classes(const struct vm *vm, size_t recorded_regions, uint32_t first_epoch)
{
	for (size_t id = 0; first_epoch && id < recorded_regions; id++) {
		struct region_record *region = &vm->model->regions.items[id];
		uint32_t class_id = class_of_region(vm->model, region);
		if (class_id != NO_ID && is_unloaded(vm, class_id))
			region->last_epoch = MIN(region->last_epoch, first_epoch - 1);
	}
}

/*
 * Makes the core's epoch, which is the model's last, part of the recorded time. Gives the first
 * epoch that the core describes.
 */
static uint32_t place_core(struct sidecar *sidecar, struct model *model,
			   const struct run_stamp *stamp)
{
	struct epoch_record *epochs = model->epochs.items,
			    *of_core = &epochs[model->epochs.count - 1];
	uint32_t last = model->runs.items->marked_epochs - 1, first = last;
	heap_store_take_epoch(&sidecar->heaps, model);
	model->runs.items->has_core = true;

	bool caught_up = stamp->epoch == last && epochs[last].phase == PHASE_PROGRAM;
	of_core->number = epochs[last].number + !caught_up;
	while (first && epochs[first - 1].number == epochs[last].number)
		first--;
	if (!caught_up)
		return last + 1;
	const char *doubt = NULL;
	if (!(model->vm.traits & VM_FREES_ONLY_IN_PAUSES))
		doubt = "this collector moves or frees objects between pauses, so only the core's "
			"own moment is known";
	else if (model->vm.collections != sidecar->collections ||
		 (model->vm.traits & VM_IN_COLLECTION))
		doubt = SILENT_COLLECTION;
	for (uint32_t id = first; id <= last; id++) {
		struct epoch_record shared =
			doubt ? (struct epoch_record){ .unknown_reason =
							       model_string(model, doubt) }
			      : *of_core;
		shared.number = epochs[id].number;
		shared.time = epochs[id].time;
		epochs[id] = shared;
	}
	/* If objects may have moved unseen, the last recorded places of watched ones are void. */
	while (doubt && model->watches.count &&
	       model->watches.items[model->watches.count - 1].number == of_core->number)
		model->watches.count--;
	return first;
}

/*
 * In a sidecar, a freed method keeps its region until other code is reported there. The core may
 * hold code that was never reported, so such a region must end before the core's epochs begin.
 */
static void end_freed_code(struct model *model, uint32_t first_epoch)
{
	VECTOR_FOR_EACH(region, &model->regions)
		if (region->type == REGION_COMPILED && region->owner < model->codes.count &&
		    model->codes.items[region->owner].freed != NO_ID)
			region->last_epoch =
				MIN(region->last_epoch,
				    MAX(model->codes.items[region->owner].freed, first_epoch) - 1);
}

static void doubt_blob(struct model *model, struct range blob, uint32_t first, uint32_t last)
{
	string_id reason = model_string(model, REPLACED_UNREPORTED);
	VECTOR_PUSH(&model->regions, { blob.start, blob.end, reason, NO_ID, NO_ID,
				       REGION_UNKNOWN_CODE, first, last });
}

/* The core shows other blobs in a method's place, but not since when, so the time is unknown. */
static void doubt_handover(const struct code_cache *cache, struct range place, uint32_t first,
			   uint32_t last)
{
	bool taken = false;
	for (uint64_t address = place.start; address < MIN(place.end, cache->range.end);) {
		struct range blob = blob_at(cache, address);
		if (blob.end)
			doubt_blob(cache->vm->model, blob, first, last);
		taken |= blob.end != 0;
		address = MAX(address + CODE_GRANULE, blob.end);
	}
	if (taken)
		doubt_blob(cache->vm->model, place, first, last);
}

/* Ends the recorded methods that were freed just before the core, and not yet reported. */
static void end_vanished_code(struct vm *vm, size_t recorded_regions)
{
	struct model *model = vm->model;
	struct code_cache cache = find_code_cache(vm);
	uint32_t last = model->runs.items->marked_epochs - 1;
	for (size_t id = 0; id < recorded_regions; id++) {
		struct region_record *region = &model->regions.items[id];
		if (region->type != REGION_COMPILED || region->last_epoch != LAST_EPOCH ||
		    region->owner >= model->codes.count)
			continue;
		struct code_record *code = &model->codes.items[region->owner];
		if (!is_method_gone(&cache, region->start, code->compile_id))
			continue;
		region->last_epoch = last;
		code->freed = last + 1;
		doubt_handover(&cache, (struct range){ region->start, region->end },
			       MIN(code->reported, last), last);
	}
}

void join_core_in_time(struct vm *vm, struct sidecar *sidecar, const struct run_stamp *stamp,
		       size_t first_region, bool has_code)
{
	uint32_t first_epoch = place_core(sidecar, vm->model, stamp);
	date_core_regions(vm, first_region, first_epoch);
	end_unloaded_classes(vm, first_region, first_epoch);
	end_freed_code(vm->model, first_epoch);
	if (has_code && !vm->entries.missing[CAP_CODE])
		end_vanished_code(vm, first_region);
}
