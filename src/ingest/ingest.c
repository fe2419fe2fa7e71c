/* Opens an input as what it turns out to be. */
#include "ingest/ingest.h"

#include "base/cleanup.h"
#include "ingest/from_core.h"
#include "ingest/from_log.h"
#include "ingest/migrate.h"
#include "ingest/with_sidecar.h"

static struct error *open_index(const struct input *input, const struct ingest_options *options,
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

static struct error *ingest_input(const struct input *input, const struct ingest_options *options,
				  struct index **out)
{
	if (options->sidecar && input->kind != INPUT_ELF)
		return error_new("--sidecar joins a sidecar to a core, and this is none");
	if (options->hs_err && input->kind != INPUT_ELF)
		return error_new("--hs-err joins a log to a core, and this is none");
	if (input->kind == INPUT_OTHER)
		return index_from_log(input, options, out);
	if (input->kind == INPUT_INDEX)
		return open_index(input, options, out);
	if (input->kind == INPUT_SIDECAR)
		return index_from_sidecar(input, options, out);
	return options->sidecar ? index_from_both(input, options, out)
				: index_from_core(input, options, out);
}

struct error *ingest(const char *path, const struct ingest_options *options, struct index **out)
{
	AUTO(close_input) struct input input;
	struct error *err = open_input(path, &input) ?: ingest_input(&input, options, out);
	return error_wrap(blame_input_damage(&input, err), "%s", path);
}
