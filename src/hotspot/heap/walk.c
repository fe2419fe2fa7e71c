#include "hotspot/heap/walk.h"

#include "hotspot/gc/collector.h"
#include "hotspot/heap/moves.h"

/* Hardware prefetching stops at page boundaries. */
#define PREFETCH_DISTANCE 2048

/* So many valid headers in a row are taken as proof that the walk is back on an object. */
#define RESYNC_OBJECTS 4

/* A stretch of a space that starts and ends on object boundaries. */
struct stretch {
	uint64_t end;
	bool ends_in_allocation; /* the last object may have no header yet */
	bool may_hold_allocation;
	bool in_buffer;
};

/* What the walk finds at an address. */
struct item {
	uint64_t shape;
	uint64_t size;
	uint64_t block_size; /* at least the size */
	uint64_t copy;
	bool stale; /* forwarded, though nothing is being moved */
	bool is_marked;
};

/*
 * The hot loop. Adds objects until it meets an unusual one, the end of the chunk or, if `marks` is
 * given, an unmarked one. `marks` has a bit for each word of the space.
 */
ALWAYS_INLINE void add_ordinary_objects(struct walker *walker, uint64_t limit, const uint8_t *marks)
{
	struct probe *probe = &walker->probe;
	struct chunk_builder *builder = walker->builder;
	uint64_t address = builder->end;
	if (!range_contains(probe->window, address))
		return;
	const struct header_format format = probe->format;
	const uint8_t *header = probe->window_bytes + (address - probe->window.start);
	const uint64_t stop = MIN(MIN(limit, builder->cut), MIN(walker->stop, probe->window.end));
	uint32_t number = builder->item_count;
	while (address < stop) {
		__builtin_prefetch(header + PREFETCH_DISTANCE);
		uint64_t word = (address - walker->space->record.start) / HEAP_WORD;
		if (marks && !(marks[word / 8] >> word % 8 & 1))
			break;
		uint64_t shape, bits = header_class_bits(&format, header);
		const struct cached_class *class = probe_class_slot(probe, bits);
		if (UNLIKELY(class->bits != bits || !class->ordinary || mark_is_forwarded(*header)))
			break;
		uint64_t size = ordinary_size(probe, class, header, &shape);
		if (UNLIKELY(size > limit - address))
			break;
		chunk_builder_put(builder, number++, address, shape, size);
		address += size;
		header += size;
	}
	builder->item_count = number;
	builder->end = address;
}

static bool find_item(struct walker *walker, uint64_t address, uint64_t limit, struct item *item)
{
	const struct vm *vm = walker->probe.vm;
	const struct heap_space *space = walker->space;
	bool free_list = space->traits & SPACE_FREE_LIST;
	uint64_t free_size = free_list && vm->collector->free_block_size
				     ? vm->collector->free_block_size(vm, space, address)
				     : 0;
	if (free_size) {
		*item = (struct item){ shape_of(ITEM_FREE, NO_ID, 0), .block_size = free_size };
		return free_size <= limit - address && free_size % HEAP_WORD == 0;
	}

	struct moved_object found = { 0 };
	bool moving = space_is_moving(vm, space);
	if (moving ? !probe_moving_object(&walker->probe, walker->map, space,
					  (struct range){ address, limit }, &found)
		   : !probe_object(&walker->probe, address, limit, &found.object))
		return false;
	walker->saw_compaction |= found.sliding;
	*item = (struct item){
		.shape = found.object.shape,
		.size = found.object.size,
		.block_size = free_list ? vm->collector->object_block_size(vm, found.object.size)
					: found.object.size,
		.copy = found.copy == address ? 0 : found.copy,
		.stale = mark_is_forwarded(found.object.mark) && (!moving || found.unsettled),
		.is_marked = mark_is_forwarded(found.object.mark) || found.copy,
	};
	return item->block_size <= limit - address;
}

static void add_item(struct walker *walker, const struct item *item, bool trusted)
{
	struct chunk_builder *builder = walker->builder;
	uint64_t shape = item->shape, end = builder->end + item->block_size;
	if (shape_is_object(shape) && item->copy) {
		chunk_builder_add(builder, shape_of(ITEM_FORWARDED, shape_class(shape), 0),
				  item->size);
		chunk_builder_forward(builder, item->copy);
	} else if (shape_is_object(shape) && (!trusted || item->stale)) {
		chunk_builder_add(builder,
				  shape_of(ITEM_DOUBTFUL, shape_class(shape), shape_detail(shape)),
				  item->size);
	} else if (item->size) {
		chunk_builder_add(builder, shape, item->size);
	}
	chunk_builder_gap(builder, item->size ? ITEM_FILLER : ITEM_FREE, 0, end);
}

static bool objects_start_at(struct walker *walker, uint64_t address, uint64_t limit)
{
	struct probe *probe = &walker->probe;
	bool moving = space_is_moving(probe->vm, walker->space);
	bool free_list = walker->space->traits & SPACE_FREE_LIST;
	for (unsigned i = 0; i < RESYNC_OBJECTS && address < limit; i++) {
		struct item item;
		const uint8_t *header = probe_header(probe, address);
		uint64_t mark = header ? load_u64(header) : 0;
		bool plausible =
			mark_is_forwarded(mark) ? moving : probe_mark_is_plausible(probe, mark);
		if (!(plausible || (i && free_list)) || !find_item(walker, address, limit, &item) ||
		    !(i || item.size))
			return false;
		address += item.block_size;
	}
	return true;
}

/* Records the bytes up to the next object as unparsed. */
static void resynchronise(struct walker *walker, uint64_t limit, enum unparsed_cause cause)
{
	struct probe *probe = &walker->probe;
	struct chunk_builder *builder = walker->builder;
	uint64_t address = builder->end;
	do {
		if (probe_header(probe, address)) {
			address += probe->alignment;
			continue;
		}
		chunk_builder_gap(builder, ITEM_UNPARSED, cause, address);
		uint64_t missing =
			MIN(memory_view(probe->vm->memory, address).size, limit - address);
		address = MIN(align_up(address + missing, probe->alignment), limit);
		cause = UNPARSED_MISSING;
		chunk_builder_gap(builder, ITEM_UNPARSED, cause, address);
	} while (address < limit && !objects_start_at(walker, address, limit));
	chunk_builder_gap(builder, ITEM_UNPARSED, cause, MIN(address, limit));
}

static enum unparsed_cause cause_of_failure(struct walker *walker, bool may_hold_allocation)
{
	if (!probe_header(&walker->probe, walker->builder->end))
		return UNPARSED_MISSING;
	if (space_is_moving(walker->probe.vm, walker->space))
		return UNPARSED_IN_COLLECTION;
	return may_hold_allocation ? UNPARSED_ALLOCATING : UNPARSED_NO_HEADER;
}

static bool may_take_hot_loop(const struct walker *walker)
{
	const struct collector *collector = walker->probe.vm->collector;
	unsigned special = SPACE_FREE_LIST | (collector->forwardee ? SPACE_EVACUATING : 0);
	return !(walker->space->traits & special) && !walker->map->arrays.count;
}

/*
 * Where the collector's marks are missing, skips an unreachable object whose class may have been
 * unloaded. Gives whether it skipped anything.
 */
static bool skip_remains(struct walker *walker, const struct item *item, uint64_t limit)
{
	const struct reachable *reachable = walker->reachable;
	uint64_t address = walker->builder->end;
	uint64_t end = item ? address + item->block_size : limit;
	uint64_t current = item && item->copy ? item->copy : address;
	if (!probe_header(&walker->probe, address) ||
	    (item && may_be_filler(reachable, item->shape)) ||
	    next_reached(reachable, (struct range){ current, current + HEAP_WORD }) == current)
		return false;
	/* The object's size may be that of another class, so stop at any live object inside it. */
	bool moving = space_is_moving(walker->probe.vm, walker->space);
	uint64_t next = address;
	const uint8_t *header;
	do {
		next = next_reached(reachable, (struct range){ next + HEAP_WORD, end });
		header = next < end ? probe_header(&walker->probe, next) : NULL;
	} while (header && !(moving && mark_is_forwarded(load_u64(header))) &&
		 !probe_mark_is_plausible(&walker->probe, load_u64(header)));
	if (item && next == end && !is_suspect(reachable, item->shape))
		return false;
	chunk_builder_gap(walker->builder, ITEM_DEAD, 0, next);
	return true;
}

/*
 * Serial's full collection overwrites the header of a dead range with the address of the next live
 * object. The range may hold stale objects of any age, so none of it is read.
 */
static bool skip_dead_range(struct walker *walker, uint64_t limit)
{
	struct chunk_builder *builder = walker->builder;
	const uint8_t *header = probe_header(&walker->probe, builder->end);
	uint64_t next = header ? load_u64(header) : 0;
	if (!space_is_moving(walker->probe.vm, walker->space) || walker->map->copying ||
	    next <= builder->end || next > limit || next % HEAP_WORD)
		return false;
	/* The hash of a locked object can look like an address. */
	if (next < limit && !mark_is_forwarded(memory_u64(walker->probe.vm->memory, next)))
		return false;
	chunk_builder_gap(builder, ITEM_DEAD, 0, next);
	return true;
}

static void walk_stretch(struct walker *walker, struct stretch stretch)
{
	struct chunk_builder *builder = walker->builder;
	uint64_t moving_from = walker->space->moving_from ?: UINT64_MAX;
	uint64_t hot_until = may_take_hot_loop(walker) ? MIN(stretch.end, moving_from) : 0;
	uint64_t sift_until =
		walker->reachable && !stretch.in_buffer ? walker->space->unmarked_until : 0;
	bool trusted = true;
	/* Only the start of the space, or the end of a marked object, can begin a dead range. */
	bool at_old_boundary = builder->end == walker->space->record.start;
	while (builder->end < MIN(stretch.end, walker->stop)) {
		struct item item;
		if (at_old_boundary && skip_dead_range(walker, stretch.end)) {
			at_old_boundary = false;
			continue;
		}
		bool found = find_item(walker, builder->end, stretch.end, &item);
		at_old_boundary = found && item.is_marked;
		if (builder->end < sift_until &&
		    skip_remains(walker, found ? &item : NULL, MIN(stretch.end, sift_until)))
			continue;
		if (found) {
			/* Memory that is being allocated holds old objects that look alive. */
			trusted &= !(item.stale && stretch.may_hold_allocation);
			bool doubted = builder->end < sift_until &&
				       is_doubted(walker->reachable, builder->end);
			add_item(walker, &item,
				 trusted && !doubted && builder->end + item.size <= moving_from);
			if (trusted && !at_old_boundary && builder->end >= sift_until &&
			    builder->end < hot_until)
				add_ordinary_objects(walker, hot_until, NULL);
		} else if (stretch.ends_in_allocation &&
			   probe_header(&walker->probe, builder->end)) {
			chunk_builder_gap(builder, ITEM_UNPARSED, cause_of_failure(walker, true),
					  stretch.end);
		} else {
			trusted &= !stretch.may_hold_allocation;
			resynchronise(walker, stretch.end,
				      cause_of_failure(walker, stretch.may_hold_allocation));
		}
	}
}

/*
 * Walks the marked objects of a space, and gives their bytes. No dead object is read, because its
 * class may have been unloaded and its memory used again.
 */
static uint64_t walk_live_objects(struct walker *walker)
{
	const struct vm *vm = walker->probe.vm;
	const struct heap_space *space = walker->space;
	struct chunk_builder *builder = walker->builder;
	uint64_t end = MIN(space->marked_until, space->record.top);
	const uint8_t *marks = end > builder->end && vm->collector->marks_of &&
					       !space_is_moving(vm, space) &&
					       may_take_hot_loop(walker)
				       ? vm->collector->marks_of(vm, space)
				       : NULL;
	uint64_t dead = 0;
	while (builder->end < end) {
		if (marks)
			add_ordinary_objects(walker, end, marks);
		uint64_t gap = builder->end;
		chunk_builder_gap(builder, ITEM_DEAD, 0,
				  MIN(vm->collector->next_live(vm, space, builder->end), end));
		dead += builder->end - gap;
		struct item item;
		if (builder->end >= end)
			break;
		if (find_item(walker, builder->end, space->record.top, &item))
			add_item(walker, &item, true);
		else
			chunk_builder_gap(
				builder, ITEM_UNPARSED, cause_of_failure(walker, false),
				MIN(vm->collector->next_live(vm, space, builder->end + HEAP_WORD),
				    end));
	}
	return builder->end - space->record.start - dead;
}

static void walk_one_object(struct walker *walker, uint64_t top, bool may_hold_allocation)
{
	struct item item;
	if (find_item(walker, walker->builder->end, top, &item)) {
		add_item(walker, &item, true);
		chunk_builder_gap(walker->builder, ITEM_FILLER, 0, top);
	} else {
		chunk_builder_gap(walker->builder, ITEM_UNPARSED,
				  cause_of_failure(walker, may_hold_allocation), top);
	}
}

static bool is_allocating(const struct heap_map *map, const struct heap_space *space)
{
	return map->allocating && (space->traits & SPACE_ALLOCATING);
}

/* Walks the buffers that lie ahead, and the stretches between them. */
static void walk_stretches(struct walker *walker)
{
	const struct heap_map *map = walker->map;
	struct chunk_builder *builder = walker->builder;
	uint64_t top = walker->space->record.top;
	bool allocating = is_allocating(map, walker->space);
	while (builder->end < walker->stop) {
		size_t next = FIRST_INDEX_WHERE(i, map->buffers.count,
						map->buffers.items[i].start >= builder->end);
		bool is_last = next == map->buffers.count || map->buffers.items[next].start >= top;
		const struct heap_buffer *buffer = is_last ? NULL : &map->buffers.items[next];
		walk_stretch(walker, (struct stretch){ buffer ? buffer->start : top, false,
						       allocating, false });
		if (!buffer || buffer->start >= walker->stop)
			return;
		walk_stretch(walker, (struct stretch){ MIN(buffer->top, top), buffer->running,
						       false, true });
		chunk_builder_gap(builder, buffer->kind, buffer->detail, MIN(buffer->end, top));
	}
}

static void begin_walk(struct walker *walker, const struct heap_space *space, struct range part)
{
	walker->space = space;
	walker->stop = part.end;
	chunk_builder_seek(walker->builder, part.start, space->record.name);
}

void walk_space(struct walker *walker, struct heap_space *space)
{
	struct chunk_builder *builder = walker->builder;
	uint64_t top = space->record.top;
	begin_walk(walker, space, (struct range){ space->record.start, top });
	space->marked_bytes = walk_live_objects(walker);
	if ((space->traits & SPACE_ONE_OBJECT) && builder->end == space->record.start &&
	    builder->end < top)
		walk_one_object(walker, top, is_allocating(walker->map, space));
	else if (space->traits & SPACE_ONE_OBJECT)
		chunk_builder_gap(builder, ITEM_FILLER, 0, top);
	walk_stretches(walker);
}

bool space_is_divisible(const struct vm *vm, const struct heap_map *map,
			const struct heap_space *space)
{
	return !(space->traits & (SPACE_ONE_OBJECT | SPACE_FREE_LIST)) &&
	       space->marked_until <= space->record.start &&
	       space->unmarked_until <= space->record.start && !space->moving_from &&
	       !space_is_moving(vm, space) && !is_allocating(map, space);
}

void walk_part(struct walker *walker, const struct heap_space *space, struct range part)
{
	begin_walk(walker, space, part);
	walk_stretches(walker);
}

uint64_t guess_object_start(struct walker *walker, const struct heap_space *space,
			    struct range range)
{
	walker->space = space;
	for (uint64_t address = range.start; address < range.end;
	     address += walker->probe.alignment)
		if (objects_start_at(walker, address, space->record.top))
			return address;
	return 0;
}
