#include "target/target.h"

#include "target/from_log.h"
#include "target/handle.h"
#include "target/migrate.h"
#include "target/with_sidecar.h"

static struct error *open_index(const struct input *input, const struct target_options *options,
				struct index **out)
{
	struct index *index = NULL;
	struct error *err =
		index_open(input->fd, &index) ?: migrate_index(index, options->show_secrets);
	if (err)
		index_close(index);
	else
		*out = index;
	return err;
}

static struct error *read_index(const struct input *input, const struct target_options *options,
				struct index **out)
{
	if (options->sidecar && input->kind != INPUT_ELF)
		return error_new(ERROR_USAGE,
				 "--sidecar joins a sidecar to a core, and this is none");
	if (options->hs_err && input->kind != INPUT_ELF)
		return error_new(ERROR_USAGE, "--hs-err joins a log to a core, and this is none");
	if (input->kind == INPUT_OTHER)
		return index_from_log(input, options, out);
	if (input->kind == INPUT_INDEX)
		return open_index(input, options, out);
	if (input->kind == INPUT_SIDECAR)
		return index_from_sidecar(input, options, out);
	return options->sidecar ? index_from_both(input, options, out)
				: index_from_core(input, options, out);
}

static struct error *read_with_values(struct target *target, const struct target_options *options)
{
	enum input_kind kind = target->input.kind;
	if (options->sidecar)
		return error_new(ERROR_USAGE,
				 "--sidecar holds no values, and has no part in this command");
	if (kind == INPUT_INDEX || kind == INPUT_SIDECAR)
		return error_new(ERROR_LACKING,
				 "%s holds no values; this command needs the core itself",
				 kind == INPUT_INDEX ? "an index" : "a sidecar");
	struct error *err = load_core(&target->input, options, &target->loaded);
	return err ? err : index_over_model(&target->loaded.model, &target->index);
}

struct error *target_open(const char *path, const struct target_options *options,
			  struct target **out)
{
	struct target *target = calloc(1, sizeof(*target));
	if (!target)
		return error_out_of_memory();
	struct error *err = open_input(path, &target->input);
	if (!err)
		err = options->needs_values ? read_with_values(target, options)
					    : read_index(&target->input, options, &target->index);
	err = error_wrap(blame_input_damage(&target->input, err), "%s", path);
	if (!options->needs_values)
		close_input(&target->input);
	if (err)
		target_close(target);
	else
		*out = target;
	return err;
}

void target_close(struct target *target)
{
	if (!target)
		return;
	index_close(target->index);
	unload_core(&target->loaded);
	close_input(&target->input);
	free(target);
}

const struct index *target_index(const struct target *target)
{
	return target->index;
}

const struct memory *target_memory(const struct target *target)
{
	return core_memory(target->loaded.core);
}
