#include "ingest/with_sidecar.h"

#include "base/cleanup.h"
#include "core/core.h"
#include "hotspot/code_cache.h"
#include "ingest/from_core.h"
#include "ingest/saved_image.h"
#include "sidecar/reader.h"

static struct error *make_index(struct sidecar *sidecar, struct model *model, struct index **out)
{
	static const enum section sections[STORED_TABLE_COUNT] = { SECTION_SPACES, SECTION_CHUNKS,
								   SECTION_CHUNK_DATA };
	struct index *index = NULL;
	struct error *err = model_finish(model) ?: index_from_model(model, &index);
	for (enum stored_table table = 0; !err && table < STORED_TABLE_COUNT; table++) {
		struct span mapping = { 0 };
		err = heap_store_map(&sidecar->heaps, table, &mapping);
		if (!err)
			index_adopt_mapping(index, sections[table], mapping);
	}
	if (err)
		index_close(index);
	else
		*out = index;
	return err;
}

/* Code may be replaced unseen from then on, so only a core can say what it was. */
static void end_recorded_code(struct model *model)
{
	uint32_t last = model->runs.items->marked_epochs - 1;
	VECTOR_FOR_EACH(region, &model->regions) {
		if (region->type == REGION_COMPILED)
			region->last_epoch = MIN(region->last_epoch, last);
	}
}

static void mark_unrecorded_code(struct model *model, uint32_t epoch)
{
	string_id reason = model->epochs.items[epoch].unknown_reason;
	for (size_t i = 0, count = model->regions.count; i < count; i++) {
		struct region_record region = model->regions.items[i];
		if (region.type == REGION_CODE_HEAP)
			VECTOR_PUSH(&model->regions, { region.start, region.end, reason, NO_ID,
						       NO_ID, REGION_UNKNOWN_CODE, epoch, epoch });
	}
}

static struct error *replay(struct sidecar *sidecar, struct model *model, uint32_t last_epoch)
{
	struct error *err = sidecar_replay(sidecar, model, last_epoch);
	if (err || model_failed(model))
		return err ?: error_out_of_memory();
	if (sidecar->stopped_early || sidecar->frames.damage) {
		end_recorded_code(model);
		mark_unrecorded_code(model, model->runs.items->marked_epochs);
	}
	return NULL;
}

static struct error *describe_process(const struct sidecar *sidecar,
				      const struct ingest_options *options, struct model *model)
{
	struct core_options where = { .jdk = options->jdk, .sysroot = options->sysroot };
	struct core *core;
	struct error *err = core_open_map(&sidecar->process, model, &where, &core);
	if (err)
		return err;
	core_describe(core, model);
	if (options->parts & PART_NATIVE) {
		core_load_symbols(core, options->addresses, options->address_count);
		core_describe_symbols(core, model);
	}
	core_close(core);
	return NULL;
}

struct error *index_from_sidecar(const struct input *input, const struct ingest_options *options,
				 struct index **out)
{
	AUTO(sidecar_close) struct sidecar sidecar = { 0 };
	AUTO(model_free) struct model model = { 0 };
	struct error *err =
		sidecar_open(&sidecar, input->fd) ?: replay(&sidecar, &model, LAST_EPOCH);
	if (err)
		return err;
	note_input_damage(input, &model);
	if (!sidecar.ended && !sidecar.frames.damage)
		model_note(&model, NOTE_WARNING, PART_ALL,
			   "the JVM was killed, had crashed or was still running where the sidecar "
			   "ends");
	return describe_process(&sidecar, options, &model) ?: make_index(&sidecar, &model, out);
}

/* What the core shows of classes, threads and code may have been otherwise in earlier epochs. */
static void date_core_regions(struct model *model, size_t first_region, uint32_t first_epoch)
{
	for (struct region_record *region = model->regions.items + first_region;
	     region < model->regions.items + model->regions.count; region++) {
		bool lasting = region->type <= REGION_CODE_HEAP || region->type == REGION_CODELET ||
			       region->type == REGION_METADATA_AREA;
		region->first_epoch = lasting ? 0 : first_epoch;
	}
}

/* Makes the core's epoch, which is the model's last, part of the recorded time. */
static void place_core(struct sidecar *sidecar, struct model *model, const struct run_stamp *stamp,
		       size_t first_region)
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
	date_core_regions(model, first_region, caught_up ? first : last + 1);
	if (!caught_up)
		return;
	const char *doubt = NULL;
	if (!(model->vm.traits & VM_FREES_ONLY_IN_PAUSES))
		doubt = "this collector moves or frees objects between pauses, so only the core's "
			"own moment is known";
	else if (model->vm.collections != sidecar->collections ||
		 (model->vm.traits & VM_IN_COLLECTION))
		doubt = "a collection ran in this epoch without telling the agent";
	for (uint32_t id = first; id <= last; id++) {
		struct epoch_record shared =
			doubt ? (struct epoch_record){ .unknown_reason =
							       model_string(model, doubt) }
			      : *of_core;
		shared.number = epochs[id].number;
		shared.time = epochs[id].time;
		epochs[id] = shared;
	}
	/* Watched objects have moved too. */
	while (doubt && model->watches.count &&
	       model->watches.items[model->watches.count - 1].number == of_core->number)
		model->watches.count--;
}

/* Freed code keeps its place until other code is reported there, which the core may know first. */
static void end_freed_code(struct model *model)
{
	VECTOR_FOR_EACH(region, &model->regions)
		if (region->type == REGION_COMPILED && region->owner < model->codes.count &&
		    model->codes.items[region->owner].freed != NO_ID)
			region->last_epoch = MIN(region->last_epoch,
						 model->codes.items[region->owner].freed - 1);
}

static void doubt_blob(struct model *model, struct range blob, uint32_t first, uint32_t last)
{
	string_id reason = model_string(model, REPLACED_UNREPORTED);
	VECTOR_PUSH(&model->regions, { blob.start, blob.end, reason, NO_ID, NO_ID,
				       REGION_UNKNOWN_CODE, first, last });
}

/* Nothing tells when the blobs that the core shows in a method's place took over from it. */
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

static struct error *read_stamp(struct core *core, const struct sidecar *sidecar,
				struct run_stamp *stamp)
{
	memory_read(core_memory(core), sidecar->start.stamp_address, stamp, sizeof(*stamp));
	if (memcmp(stamp->id, sidecar->start.id, sizeof(stamp->id)) != 0)
		return error_new("it was not recorded in the run that the core is of");
	return NULL;
}

struct error *index_from_both(const struct input *core, const struct ingest_options *options,
			      struct index **out)
{
	AUTO(close_input) struct input input = { .fd = -1 };
	AUTO(sidecar_close) struct sidecar sidecar = { 0 };
	struct saved_image saved;
	AUTO(unload_core) struct loaded_core loaded = { 0 };
	struct model *model = &loaded.model;
	struct run_stamp stamp = { 0 };
	struct error *err = open_loaded_core(core, options, &loaded);
	if (err)
		return err;
	err = open_input(options->sidecar, &input) ?: sidecar_open(&sidecar, input.fd) ?: read_stamp(loaded.core, &sidecar, &stamp) ?:
	      replay(&sidecar, model, MIN(stamp.epoch, MAX_MARKED_EPOCHS));
	if (err)
		return error_wrap(err, "sidecar %s", options->sidecar);
	note_input_damage(&input, model);
	end_freed_code(model);

	/* The core gives these again, as they were last. */
	model->flags.count = model->members.count = 0;
	model->vm = (struct vm_record){ 0 };
	size_t first_region = model->regions.count;
	saved_image_init(&saved, core_memory(loaded.core), &sidecar.process, model);
	err = read_loaded_core(core, options, &saved.image, &loaded);
	if (err || model_failed(model))
		return err ?: error_out_of_memory();
	place_core(&sidecar, model, &stamp, first_region);
	if (options->parts & PART_CODE && !loaded.vm->layout.missing[CAP_CODE])
		end_vanished_code(loaded.vm, first_region);
	close_sources(&loaded);
	return make_index(&sidecar, model, out);
}
