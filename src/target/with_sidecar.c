#include "target/with_sidecar.h"

#include "base/cleanup.h"
#include "core/core.h"
#include "sidecar/reader.h"
#include "target/from_core.h"
#include "target/join_time.h"
#include "target/migrate.h"
#include "target/saved_image.h"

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

/* Once the recording has stopped, code may be replaced unseen, so all compiled regions end. */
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
	migrate_recorded_names(model);
	model->vm.traits |= VM_SECRETS_DECIDED;
	if (sidecar->stopped_early || sidecar->frames.damage) {
		end_recorded_code(model);
		mark_unrecorded_code(model, model->runs.items->marked_epochs);
	}
	return NULL;
}

static struct error *describe_process(const struct sidecar *sidecar,
				      const struct target_options *options, struct model *model)
{
	struct core_options where = { options->jdk, options->sysroot, options->opened_file };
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

struct error *index_from_sidecar(const struct input *input, const struct target_options *options,
				 struct index **out)
{
	AUTO(sidecar_close) struct sidecar sidecar = { 0 };
	AUTO(model_free) struct model model = { .masker.shows_all = options->show_secrets };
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

static struct error *read_stamp(struct core *core, const struct sidecar *sidecar,
				struct run_stamp *stamp)
{
	memory_read(core_memory(core), sidecar->start.stamp_address, stamp, sizeof(*stamp));
	if (memcmp(stamp->id, sidecar->start.id, sizeof(stamp->id)) != 0)
		return error_new(ERROR_WRONG_INPUT,
				 "it was not recorded in the run that the core is of");
	return NULL;
}

struct error *index_from_both(const struct input *core, const struct target_options *options,
			      struct index **out)
{
	AUTO(close_input) struct input input = { .fd = -1 };
	AUTO(sidecar_close) struct sidecar sidecar = { 0 };
	struct saved_image saved;
	AUTO(unload_core) struct loaded_core loaded = { 0 };
	struct model *model = &loaded.model;
	model->masker.shows_all = options->show_secrets;
	struct run_stamp stamp = { 0 };
	struct error *err = open_loaded_core(core, options, &loaded);
	if (err)
		return err;
	err = open_input(options->sidecar, &input) ?: sidecar_open(&sidecar, input.fd) ?: read_stamp(loaded.core, &sidecar, &stamp) ?:
	      replay(&sidecar, model, MIN(stamp.epoch, MAX_MARKED_EPOCHS));
	if (err)
		return error_wrap(err, "sidecar %s", options->sidecar);
	note_input_damage(&input, model);

	/* The core has newer flags, members and facts of the VM, which replace the recorded ones.
	 */
	model->flags.count = model->members.count = 0;
	model->vm = (struct vm_record){ 0 };
	size_t first_region = model->regions.count;
	saved_image_init(&saved, core_memory(loaded.core), &sidecar.process, model);
	err = read_loaded_core(core, options, &saved.image, &loaded);
	if (err || model_failed(model))
		return err ?: error_out_of_memory();
	join_core_in_time(loaded.vm, &sidecar, &stamp, first_region, options->parts & PART_CODE);
	close_sources(&loaded);
	return make_index(&sidecar, model, out);
}
