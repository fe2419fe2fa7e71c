#include "sidecar/reader.h"

#include <inttypes.h>
#include <stdio.h>

struct group {
	uint32_t first_region;
	uint32_t region_count;
};

struct replay {
	struct sidecar *sidecar;
	struct model *model;
	uint32_t last_epoch;
	bool reached_last_epoch;
	VECTOR(struct group) groups;
	uint64_t snapshot_spaces, snapshot_chunks; /* where those of the next snapshot start */
};

struct error *sidecar_open(struct sidecar *sidecar, int fd)
{
	struct error *err = frames_open(&sidecar->frames, fd);
	struct cursor content;
	struct entry_header header;
	const void *payload;
	if (err)
		return err;
	if (!next_frame(&sidecar->frames, &content) || !next_entry(&content, &header, &payload) ||
	    header.type != ENTRY_START || header.size != sizeof(sidecar->start))
		return error_new(ERROR_DAMAGED, "damaged sidecar: its first frame is %s",
				 sidecar->frames.damage ?: "missing");
	memcpy(&sidecar->start, payload, sizeof(sidecar->start));
	strcpy(sidecar->cpu, CPU_OF_VERSION_1);
	while (next_entry(&content, &header, &payload))
		if (header.type == ENTRY_CPU)
			snprintf(sidecar->cpu, sizeof(sidecar->cpu), "%.*s",
				 (int)MIN(header.size, MAX_CPU_NAME), (const char *)payload);
	return check_recorded_cpu(sidecar->cpu);
}

void sidecar_close(struct sidecar *sidecar)
{
	frames_close(&sidecar->frames);
	process_map_free(&sidecar->process);
	heap_store_free(&sidecar->heaps);
}

static bool append_rows(struct raw_vector *table, size_t row_size, const void *rows, size_t size)
{
	return size % row_size == 0 && table->count + size / row_size < NO_ID &&
	       raw_vector_append(table, rows, size / row_size, row_size);
}

#define APPEND_ROWS(table, rows, size)                                                             \
	append_rows(&(table)->raw, sizeof(*(table)->items), rows, size)

/* Interning the strings again gives the same ids, and lets a core that is read later share them. */
static bool add_strings(struct string_pool *pool, const char *text, size_t size)
{
	size_t expected = pool->text.count;
	for (size_t at = 0, length; at < size; at += length + 1) {
		length = strnlen(text + at, size - at);
		if (length == size - at ||
		    string_pool_intern(pool, text + at, length) != expected + at)
			return false;
	}
	return true;
}

static bool add_epoch(struct replay *replay, const struct epoch_start *start)
{
	struct model *model = replay->model;
	const struct epoch_record *last =
		model->epochs.count ? &model->epochs.items[model->epochs.count - 1] : NULL;
	replay->reached_last_epoch |= model->epochs.count > replay->last_epoch;
	if (replay->reached_last_epoch)
		return true;
	if (start->phase > PHASE_UNRECORDED || model->epochs.count >= MAX_MARKED_EPOCHS ||
	    start->number - (last ? last->number : 0) > 1 ||
	    (!last && start->phase != PHASE_PROGRAM))
		return false;
	replay->sidecar->collections = start->collections;
	return VECTOR_PUSH(&model->epochs, { .unknown_reason = NO_ID,
					     .number = start->number,
					     .time = start->time,
					     .phase = start->phase });
}

static bool add_snapshot(struct replay *replay, const struct snapshot *snapshot)
{
	struct model *model = replay->model;
	const uint64_t *sizes = replay->sidecar->heaps.sizes;
	uint64_t spaces = sizes[STORED_SPACES] / sizeof(struct space_record),
		 chunks = sizes[STORED_CHUNKS] / sizeof(struct chunk_record);
	if (snapshot->unknown_reason >= MAX(model->strings.text.count, 1) ||
	    MAX(spaces, chunks) >= NO_ID)
		return false;
	for (size_t id = model->epochs.count; id-- &&
					      model->epochs.items[id].number == snapshot->number &&
					      model->epochs.items[id].unknown_reason == NO_ID;) {
		struct epoch_record *epoch = &model->epochs.items[id];
		epoch->unknown_reason = snapshot->unknown_reason;
		epoch->first_space = replay->snapshot_spaces;
		epoch->space_count = spaces - replay->snapshot_spaces;
		epoch->first_chunk = replay->snapshot_chunks;
		epoch->chunk_count = chunks - replay->snapshot_chunks;
	}
	replay->snapshot_spaces = spaces;
	replay->snapshot_chunks = chunks;
	return true;
}

static bool add_group(struct replay *replay, const void *regions, size_t size)
{
	return VECTOR_PUSH(&replay->groups,
			   { replay->model->regions.count, size / sizeof(struct region_record) }) &&
	       APPEND_ROWS(&replay->model->regions, regions, size);
}

static bool close_group(struct replay *replay, const struct ending *ending)
{
	if (ending->id >= replay->groups.count)
		return false;
	struct group *group = &replay->groups.items[ending->id];
	for (; group->region_count; group->region_count--)
		replay->model->regions.items[group->first_region++].last_epoch = ending->epoch;
	return true;
}

static bool store_rows(struct replay *replay, enum stored_table table, size_t row_size,
		       const void *rows, size_t size)
{
	heap_store_append(&replay->sidecar->heaps, table, rows, size);
	return size % row_size == 0;
}

static bool apply_end(struct replay *replay, const char *reason, size_t size)
{
	replay->sidecar->ended = true;
	replay->sidecar->stopped_early = size;
	if (size)
		model_note(replay->model, NOTE_PARTIAL, PART_ALL,
			   "the agent stopped recording early: %.*s", (int)MIN(size, KIB), reason);
	return true;
}

/* False if the entry makes no sense. Types that a later release added are skipped. */
static bool apply(struct replay *replay, struct entry_header header, const void *payload)
{
	struct model *model = replay->model;
	struct process_map *process = &replay->sidecar->process;
	const struct ending *ending = payload;
	size_t size = header.size;
	switch (header.type) {
	case ENTRY_VM:
		return size == sizeof(model->vm) && memcpy(&model->vm, payload, size);
	case ENTRY_STRINGS:
		return add_strings(&model->strings, payload, size);
	case ENTRY_EPOCH:
		return size == sizeof(struct epoch_start) && add_epoch(replay, payload);
	case ENTRY_GROUP:
		return add_group(replay, payload, size);
	case ENTRY_CLOSE:
		return size == sizeof(*ending) && close_group(replay, ending);
	case ENTRY_FREED:
		if (size != sizeof(*ending) || ending->id >= model->codes.count)
			return false;
		model->codes.items[ending->id].freed = ending->epoch;
		return true;
	case ENTRY_CHUNK_DATA:
		return store_rows(replay, STORED_CHUNK_DATA, sizeof(uint64_t), payload, size);
	case ENTRY_CHUNKS:
		return store_rows(replay, STORED_CHUNKS, sizeof(struct chunk_record), payload,
				  size);
	case ENTRY_SPACES:
		return store_rows(replay, STORED_SPACES, sizeof(struct space_record), payload,
				  size);
	case ENTRY_SNAPSHOT:
		return size == sizeof(struct snapshot) && add_snapshot(replay, payload);
	case ENTRY_MAPPINGS:
		process->mappings.count = 0;
		return APPEND_ROWS(&process->mappings, payload, size);
	case ENTRY_PAGE:
		return APPEND_ROWS(&process->pages, payload, size);
	case ENTRY_SYMBOL:
		return APPEND_ROWS(&process->symbols, payload, size);
	case ENTRY_END:
		return apply_end(replay, payload, size);
#define APPLY_ROWS(name, member, dropped)                                                          \
	case ENTRY_##name:                                                                         \
		return APPEND_ROWS(&model->member, payload, size);
		SIDECAR_TABLES(APPLY_ROWS)
#undef APPLY_ROWS
	default:
		return true;
	}
}

/* The agent drops some rows once they are written, so ids of those count from the frame's start. */
static void rebase_ids(struct model *model, const struct model *before)
{
	for (size_t i = before->methods.count; i < model->methods.count; i++)
		model->methods.items[i].first_line += before->lines.count;
	for (size_t i = before->codes.count; i < model->codes.count; i++)
		model->codes.items[i].first_pc += before->pcs.count;
	for (size_t i = before->pcs.count; i < model->pcs.count; i++)
		model->pcs.items[i].scope += before->scopes.count;
	for (size_t i = before->scopes.count; i < model->scopes.count; i++)
		if (model->scopes.items[i].caller != NO_ID)
			model->scopes.items[i].caller += before->scopes.count;
}

static bool apply_frame(struct replay *replay, struct cursor content)
{
	struct model *model = replay->model;
	const struct model before = *model; /* only its counts stay valid */
	struct entry_header header;
	const void *payload;
	while (!replay->reached_last_epoch && !replay->sidecar->ended &&
	       next_entry(&content, &header, &payload))
		if (!apply(replay, header, payload))
			return false;
	rebase_ids(model, &before);
	return !content.failed;
}

static bool is_string(const struct model *model, string_id id)
{
	return !id || id < model->strings.text.count;
}

/* Checks the ids that are used straight from the model. An index checks the others as it reads. */
static bool model_is_consistent(const struct model *model, const struct process_map *process)
{
	bool valid = true;
	for (uint32_t id = 0; id < model->classes.count; id++) {
		const struct class_record *class = &model->classes.items[id];
		valid &= is_string(model, class->name) &&
			 (class->super == NO_ID || class->super < id) &&
			 (uint64_t) class->first_field + class->field_count <= model->fields.count;
	}
	VECTOR_FOR_EACH(field, &model->fields)
		valid &= is_string(model, field->name) && is_string(model, field->type);
	VECTOR_FOR_EACH(symbol, &process->symbols)
		valid &= is_string(model, symbol->name);
	uint64_t previous_end = 0;
	VECTOR_FOR_EACH(mapping, &process->mappings) {
		valid &= is_string(model, mapping->path) && previous_end <= mapping->range.start &&
			 mapping->range.start < mapping->range.end;
		previous_end = mapping->range.end;
	}
	return valid;
}

static void finish_epochs(struct replay *replay)
{
	struct sidecar *sidecar = replay->sidecar;
	struct model *model = replay->model;
	uint32_t marked = model->epochs.count;
	string_id no_snapshot = model_string(
		model,
		"the recording ends before this epoch's snapshot; --epoch chooses an earlier one");
	VECTOR_FOR_EACH(epoch, &model->epochs)
		if (epoch->unknown_reason == NO_ID)
			epoch->unknown_reason = no_snapshot;
	VECTOR_PUSH(&model->epochs,
		    { .unknown_reason = model_string(model, "the agent had stopped recording"),
		      .number = model->epochs.items[marked - 1].number,
		      .phase = PHASE_UNRECORDED });
	VECTOR_PUSH(&model->runs, { sidecar->start.markers, sidecar->start.agent, marked, false });
	model_region(model, REGION_MARKERS, sidecar->start.markers, 0, NO_ID);
	model->vm.collections = sidecar->collections;
	model->vm.cpu = model_string(model, sidecar->cpu);
}

struct error *sidecar_replay(struct sidecar *sidecar, struct model *model, uint32_t last_epoch)
{
	struct replay replay = { .sidecar = sidecar, .model = model, .last_epoch = last_epoch };
	bool valid = true;
	for (struct cursor content; valid && !replay.reached_last_epoch && !sidecar->ended &&
				    next_frame(&sidecar->frames, &content);)
		valid = apply_frame(&replay, content);
	bool exhausted = replay.groups.failed || model_failed(model);
	vector_free(&replay.groups);
	if (exhausted)
		return error_out_of_memory();
	if (!valid || !model_is_consistent(model, &sidecar->process))
		return error_new(ERROR_DAMAGED,
				 "damaged sidecar: its records contradict each other");
	if (!model->epochs.count || !model->vm.feature)
		return error_new(ERROR_DAMAGED, "the sidecar is %s before the JVM had started%s%s",
				 sidecar->frames.damage ?: "closed", model->notes.count ? ": " : "",
				 model->notes.count ? model_text(model, model->notes.items->text)
						    : "");
	if (sidecar->frames.damage)
		model_note(model, NOTE_PARTIAL, PART_ALL,
			   "the sidecar is %s at byte %zu of %zu; it is read up to there, in epoch "
			   "%" PRIu32,
			   sidecar->frames.damage, sidecar->frames.offset,
			   sidecar->frames.file_size,
			   model->epochs.items[model->epochs.count - 1].number);
	VECTOR_SORT(&sidecar->process.pages, compare_by_start);
	finish_epochs(&replay);
	return NULL;
}
