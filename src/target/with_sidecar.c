#include "target/with_sidecar.h"

#include "base/cleanup.h"
#include "core/core.h"
#include "sidecar/reader.h"
#include "target/from_core.h"
#include "target/join_time.h"
#include "target/migrate.h"
#include "target/saved_image.h"

static struct error *make_index(struct target *target, struct sidecar *sidecar)
{
	static const enum section sections[STORED_TABLE_COUNT] = { SECTION_SPACES, SECTION_CHUNKS,
								   SECTION_CHUNK_DATA };
	struct error *err =
		model_finish(&target->model) ?: index_over_model(&target->model, &target->index);
	for (enum stored_table table = 0; !err && table < STORED_TABLE_COUNT; table++) {
		struct span mapping = { 0 };
		err = heap_store_map(&sidecar->heaps, table, &mapping);
		if (!err)
			index_adopt_mapping(target->index, sections[table], mapping);
	}
	return err;
}

/* Once the recording has stopped, code may be replaced unseen, so the code cache is unknown. */
static void end_recorded_code(struct model *model)
{
	uint32_t unrecorded = model->runs.items->marked_epochs;
	string_id reason = model->epochs.items[unrecorded].unknown_reason;
	for (size_t i = 0, count = model->regions.count; i < count; i++) {
		struct region_record *region = &model->regions.items[i];
		if (region->type == REGION_COMPILED)
			region->last_epoch = MIN(region->last_epoch, unrecorded - 1);
		else if (region->type == REGION_CODE_HEAP)
			VECTOR_PUSH(&model->regions,
				    { region->start, region->end, reason, NO_ID, NO_ID,
				      REGION_UNKNOWN_CODE, unrecorded, unrecorded });
	}
}

static struct error *replay(struct sidecar *sidecar, struct model *model, uint32_t last_epoch)
{
	struct error *err = sidecar_replay(sidecar, model, last_epoch);
	if (err || model_failed(model))
		return err ?: error_out_of_memory();
	migrate_recorded_names(model);
	model->vm.traits |= VM_SECRETS_DECIDED;
	if (sidecar->stopped_early || sidecar->frames.damage)
		end_recorded_code(model);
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

struct error *index_from_sidecar(struct target *target, const struct target_options *options)
{
	AUTO(sidecar_close) struct sidecar sidecar = { 0 };
	struct model *model = &target->model;
	struct error *err =
		sidecar_open(&sidecar, target->input.fd) ?: replay(&sidecar, model, LAST_EPOCH);
	if (err)
		return err;
	note_input_damage(&target->input, model);
	if (!sidecar.ended && !sidecar.frames.damage)
		model_note(model, NOTE_WARNING, PART_ALL,
			   "the JVM was killed, had crashed or was still running where the sidecar "
			   "ends");
	return describe_process(&sidecar, options, model) ?: make_index(target, &sidecar);
}

static struct error *read_stamp(struct core *core, const struct sidecar *sidecar,
				struct run_stamp *stamp)
{
	if (arch_named(sidecar->cpu) != core_arch(core))
		return error_new(ERROR_WRONG_INPUT, "it was recorded on %s, and the core is of %s",
				 sidecar->cpu, core_arch(core)->log_name);
	memory_read(core_memory(core), sidecar->start.stamp_address, stamp, sizeof(*stamp));
	if (memcmp(stamp->id, sidecar->start.id, sizeof(stamp->id)) != 0)
		return error_new(ERROR_WRONG_INPUT,
				 "it was not recorded in the run that the core is of");
	return NULL;
}

struct error *index_from_both(struct target *target, const struct target_options *options)
{
	AUTO(close_input) struct input input;
	AUTO(sidecar_close) struct sidecar sidecar = { 0 };
	struct model *model = &target->model;
	struct run_stamp stamp = { 0 };
	struct error *err =
		open_input(options->sidecar, &input) ?: sidecar_open(&sidecar, input.fd);
	if (!err)
		err = read_stamp(target->core, &sidecar, &stamp)
			      ?: replay(&sidecar, model, MIN(stamp.epoch, MAX_MARKED_EPOCHS));
	if (err)
		return error_wrap(err, "sidecar %s", options->sidecar);
	note_input_damage(&input, model);

	/* The core's flags, members and facts of the VM are newer, and replace the recorded. */
	model->flags.count = model->members.count = 0;
	model->vm = (struct vm_record){ .cpu = model->vm.cpu };
	size_t first_region = model->regions.count;
	struct saved_image saved;
	saved_image_init(&saved, core_memory(target->core), &sidecar.process, model);
	err = read_core(target, options, &saved.image);
	if (!err && model_failed(model))
		err = error_out_of_memory();
	if (!err)
		join_core_in_time(target->vm, &sidecar, &stamp, first_region,
				  options->parts & PART_CODE);
	close_core(target); /* the VM may be reading through `saved` */
	return err ?: make_index(target, &sidecar);
}
