#include "hotspot/heap/pieces.h"

#include <stdatomic.h>

#include "base/cleanup.h"
#include "base/parallel.h"
#include "hotspot/heap/walk.h"

/* A multiple of CHUNK_SPAN, since chunks are cut there anyway. */
#define LEAST_PIECE (4 * MIB)
#define MOST_CUTS 4096

/* A piece with no object this near its start begins inside a large one, and is walked later. */
#define GUESS_DISTANCE (32 * KIB)

struct piece {
	struct heap_space *space;
	struct range range;  /* its objects start in this */
	struct range walked; /* from its first object to the end of its last; empty if not walked */
	bool is_misread;     /* the guess of its first object was wrong */
};

struct sharing {
	const struct heap_walk *walk;
	VECTOR(struct piece) pieces;
	atomic_size_t next_piece;
	atomic_bool saw_compaction;
	uint64_t total_bytes;

	/* Guarded by the VM's lock. */
	VECTOR(const struct piece *) sources; /* of each new chunk; NULL if it rests on no guess */
	uint64_t done_bytes;
};

struct worker {
	struct sharing *sharing;
	const struct piece *source; /* of the chunks that it makes now */
	struct walker walker;
};

static void cut_space(struct sharing *sharing, struct heap_space *space)
{
	const struct heap_walk *walk = sharing->walk;
	uint64_t start = space->record.start, top = space->record.top;
	bool is_cut = walk->jobs > 1 && space_is_divisible(walk->vm, walk->map, space);
	uint64_t step = align_up(sharing->total_bytes / MOST_CUTS + 1, LEAST_PIECE);
	for (uint64_t cut = align_up(start + step, CHUNK_SPAN); is_cut && cut > start && cut < top;
	     cut += step) {
		/* Only a walk from a buffer's start knows which part of it is stale. */
		const struct heap_buffer *buffer = heap_map_buffer(walk->map, cut);
		if (buffer && cut < buffer->end)
			continue;
		VECTOR_PUSH(&sharing->pieces, { .space = space, .range = { start, cut } });
		start = cut;
	}
	VECTOR_PUSH(&sharing->pieces, { .space = space, .range = { start, top } });
}

static bool is_first(const struct piece *piece)
{
	return piece->range.start == piece->space->record.start;
}

static void take_chunk(void *context, struct chunk_record record, const void *data)
{
	const struct worker *worker = context;
	struct sharing *sharing = worker->sharing;
	struct vm *vm = sharing->walk->vm;
	pthread_mutex_lock(&vm->lock);
	record.data = vm->model->chunk_data.count;
	VECTOR_APPEND(&vm->model->chunk_data, data, record.data_size);
	VECTOR_PUSH(&vm->model->chunks, record);
	VECTOR_PUSH(&sharing->sources, worker->source);
	sharing->done_bytes += record.end - record.start;
	if (sharing->walk->progress)
		sharing->walk->progress("heap", MIN(sharing->done_bytes, sharing->total_bytes),
					sharing->total_bytes);
	pthread_mutex_unlock(&vm->lock);
}

static void walk_piece(struct worker *worker, struct piece *piece, uint64_t first_object)
{
	struct walker *walker = &worker->walker;
	if (is_first(piece) && piece->range.end == piece->space->record.top)
		walk_space(walker, piece->space);
	else
		walk_part(walker, piece->space, (struct range){ first_object, piece->range.end });
	piece->walked = (struct range){ first_object, walker->builder->end };
	chunk_builder_seek(walker->builder, 0, 0);
}

static void walk_from_guesses(struct worker *worker)
{
	struct sharing *sharing = worker->sharing;
	for (size_t i; (i = sharing->next_piece++) < sharing->pieces.count;) {
		struct piece *piece = &sharing->pieces.items[i];
		uint64_t start = piece->range.start;
		struct range near = { start, MIN(start + GUESS_DISTANCE, piece->range.end) };
		if (!is_first(piece))
			start = guess_object_start(&worker->walker, piece->space, near);
		worker->source = piece;
		if (start)
			walk_piece(worker, piece, start);
	}
}

/* Each piece is right once it starts where the one before it ends. */
static void walk_misread_pieces(struct worker *worker)
{
	VECTOR_FOR_EACH(piece, &worker->sharing->pieces) {
		piece->is_misread = !is_first(piece) && piece->walked.start != piece[-1].walked.end;
		if (piece->is_misread)
			walk_piece(worker, piece, piece[-1].walked.end);
	}
}

static void run_worker(struct sharing *sharing, void (*work)(struct worker *worker))
{
	struct vm *vm = sharing->walk->vm;
	AUTO_FREE struct worker *worker = calloc(1, sizeof(*worker));
	struct chunk_builder *builder = worker ? chunk_builder_new(take_chunk, worker) : NULL;
	if (builder) {
		worker->sharing = sharing;
		worker->walker.map = sharing->walk->map;
		worker->walker.reachable = sharing->walk->reachable;
		worker->walker.builder = builder;
		probe_init(&worker->walker.probe, vm);
		work(worker);
		sharing->saw_compaction |= worker->walker.saw_compaction;
	}
	if (!builder || !chunk_builder_finish(builder)) {
		pthread_mutex_lock(&vm->lock);
		vm->model->failed = true;
		pthread_mutex_unlock(&vm->lock);
	}
}

static void run_guessing_worker(void *sharing)
{
	run_worker(sharing, walk_from_guesses);
}

/* The chunks' data lies in the order of their records, so what is kept moves only downwards. */
static void drop_misread_chunks(const struct sharing *sharing, struct model *model)
{
	size_t kept = model->chunks.count - sharing->sources.count;
	const struct chunk_record *chunks = model->chunks.items + kept;
	uint64_t dropped_bytes = 0;
	for (size_t i = 0; i < sharing->sources.count; i++) {
		struct chunk_record chunk = chunks[i];
		if (sharing->sources.items[i] && sharing->sources.items[i]->is_misread) {
			dropped_bytes += chunk.data_size;
			continue;
		}
		uint8_t *data = model->chunk_data.items + chunk.data;
		if (dropped_bytes)
			memmove(data - dropped_bytes, data, chunk.data_size);
		chunk.data -= dropped_bytes;
		model->chunks.items[kept++] = chunk;
	}
	model->chunks.count = kept;
	model->chunk_data.count -= dropped_bytes;
}

bool walk_in_pieces(const struct heap_walk *walk)
{
	struct model *model = walk->vm->model;
	struct sharing sharing = { .walk = walk, .total_bytes = heap_map_bytes(walk->map) };
	VECTOR_FOR_EACH(space, &walk->map->spaces)
		cut_space(&sharing, space);
	parallel_run(MIN(walk->jobs, sharing.pieces.count), run_guessing_worker, &sharing);
	if (sharing.pieces.count > walk->map->spaces.count)
		run_worker(&sharing, walk_misread_pieces);
	model->failed |= sharing.pieces.failed || sharing.sources.failed;
	if (sharing.sources.count && !model_failed(model))
		drop_misread_chunks(&sharing, model);
	vector_free(&sharing.pieces);
	vector_free(&sharing.sources);
	return sharing.saw_compaction;
}
