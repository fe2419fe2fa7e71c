/* Compiled methods and stubs, as the VM reports them. */
#include "agent/logs.h"
#include "hotspot/code/nmethod.h"

void open_code_log(struct recorder *recorder)
{
	struct code_cache *cache = &recorder->code_cache;
	*cache = open_code_cache(recorder->vm);
	if (cache->damaged)
		recorder_fail(recorder, error_new(ERROR_UNSUPPORTED, "cannot find the code cache"));
	else if (!open_occupants(recorder))
		recorder_fail(recorder, error_out_of_memory());
}

static bool is_logged(const struct recorder *recorder, struct range blob)
{
	const struct vm *vm = recorder->vm;
	const struct occupant *known = occupant_at(recorder, blob.start);
	return known && known->blob.start == blob.start && !known->closed &&
	       known->name == vm_get(vm, blob.start, vm->entries.blob_name) &&
	       (known->code == NO_ID || known->code == known_code(vm, blob.start));
}

static void log_blob(void *context, struct range blob)
{
	struct recorder *recorder = context;
	struct vm *vm = recorder->vm;
	if (is_logged(recorder, blob))
		return;
	struct occupant occupant = { .blob = blob,
				     .name = vm_get(vm, blob.start, vm->entries.blob_name),
				     .code = NO_ID,
				     .first_epoch = evict_occupants(recorder, blob) };
	uint32_t code = vm->model->codes.count;
	vm->adopts_any_class = true;
	add_blob(&recorder->code_cache, blob);
	vm->adopts_any_class = false;
	if (code < vm->model->codes.count) {
		vm->model->codes.items[code].reported = recorder->epoch;
		occupant.code = code;
		occupant.compile_id = vm->model->codes.items[code].compile_id;
	}
	occupant.group = put_group(recorder, occupant.first_epoch);
	add_occupant(recorder, occupant);
}

void log_compiled_method(struct recorder *recorder, uint64_t address)
{
	scan_code_between_pauses(recorder);
	struct range blob = blob_at(&recorder->code_cache, address);
	if (blob.end)
		log_blob(recorder, blob);
}

void log_freed_method(struct recorder *recorder, uint64_t address)
{
	struct occupant *occupant = occupant_at(recorder, address);
	if (occupant)
		end_method(recorder, occupant);
}

void log_stub(struct recorder *recorder, const char *name, struct range range)
{
	struct range blob = blob_at(&recorder->code_cache, range.start);
	if (!blob.end || range.end > blob.end)
		return;
	log_blob(recorder, blob);
	const struct occupant *host = occupant_at(recorder, blob.start);
	/* The VM also reports a whole blob under its own name, and the interpreter. */
	uint64_t code_start =
		vm_get_place(recorder->vm, blob.start, recorder->vm->entries.blob_code, blob.start);
	bool is_whole = range.start == code_start &&
			range.end >= blob.start + vm_get(recorder->vm, blob.start,
							 recorder->vm->entries.blob_data);
	if (!host || host->code != NO_ID || is_whole || !strcmp(name, "Interpreter") ||
	    !id_map_visit(&recorder->known_stubs, range.start + hash_u64(range.end)))
		return;
	model_region(&recorder->model, REGION_STUB, range, model_string(&recorder->model, name),
		     range.start - blob.start);
	put_group(recorder, host->first_epoch);
}

/* Leaves a blob unknown: with classes unloaded between pauses, it is safe only once reported. */
static void log_unreported_blob(void *context, struct range blob)
{
	struct recorder *recorder = context;
	if (is_logged(recorder, blob))
		return;
	uint32_t first_epoch = evict_occupants(recorder, blob);
	add_named_region(recorder->vm, REGION_UNKNOWN_CODE, blob,
			 "the VM exited before it told the agent of this code");
	put_group(recorder, first_epoch);
}

void log_all_blobs(struct recorder *recorder)
{
	for_each_blob(&recorder->code_cache,
		      recorder_can_walk(recorder) ? log_blob : log_unreported_blob, recorder);
	put_group(recorder, recorder->epoch);
}
