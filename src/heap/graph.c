#include "heap/graph.h"

#include "hotspot/gc/collector.h"
#include "hotspot/gc/values.h"
#include "hotspot/stack/roots.h"
#include "model/java_types.h"

#define MAX_SPANS (UINT64_C(1) << 20)

static enum strength strength_of(const char *class_name, const char *field)
{
	bool is_special = !strcmp(class_name, "java.lang.ref.Reference") &&
			  (!strcmp(field, "referent") || !strcmp(field, "discovered"));
	return is_special ? WEAK : STRONG;
}

/* The referent is the first of Reference's fields. */
static void soften_referent(struct class_references *class, const char *name)
{
	if (class->instance.count && !strcmp(name, "java.lang.ref.SoftReference"))
		class->instance.items->strength = SOFT;
	if (class->instance.count && !strcmp(name, "java.lang.ref.FinalReference"))
		class->instance.items->strength = FINAL;
}

static bool describe_class(struct graph *graph, const struct index *index, uint32_t id)
{
	const struct class_record *class = index_class(index, id);
	struct class_references *own = &graph->classes.items[id];
	if (class->kind == CLASS_ARRAY && !primitive_size(index_string(index, class->element_type)))
		own->elements_offset = class->size;
	if (class->super < id)
		VECTOR_FOR_EACH(inherited, &graph->classes.items[class->super].instance)
			VECTOR_PUSH(&own->instance, *inherited);
	for (uint64_t i = 0; i < class->field_count; i++) {
		const struct field_record *field = index_field(index, class->first_field + i);
		if (!(field->traits & FIELD_REFERENCE))
			continue;
		enum strength strength = strength_of(index_string(index, class->name),
						     index_string(index, field->name));
		if (field->traits & FIELD_STATIC)
			VECTOR_PUSH(&own->statics, { field->offset, strength });
		else
			VECTOR_PUSH(&own->instance, { field->offset, strength });
	}
	soften_referent(own, index_string(index, class->name));
	struct graph_reader reader = { .graph = graph };
	struct heap_item mirror;
	if (graph_find(&reader, mirror_of_klass(graph->vm, class->address), &mirror) &&
	    shape_kind(mirror.shape) == ITEM_MIRROR && shape_detail(mirror.shape) == id + 1)
		own->mirror = mirror.range.start;
	if (!class->element_size)
		own->constants = resolved_references(graph->vm, class->address);
	return !own->instance.failed && !own->statics.failed;
}

/* Spares most lookups a search. A heap with vast holes, as ZGC's may be, does without. */
static void index_spans(struct graph *graph)
{
	size_t count = graph->chunks.count;
	const struct chunk *chunks = graph->chunks.items;
	uint64_t spans =
		count ? (chunks[count - 1].range.end - chunks->range.start) / CHUNK_SPAN + 1 : 0;
	for (uint32_t span = 0, chunk = 0; spans <= MAX_SPANS && span < spans; span++) {
		while (chunk + 1 < count &&
		       chunks[chunk].range.end <= chunks->range.start + span * CHUNK_SPAN)
			chunk++;
		VECTOR_PUSH(&graph->chunk_by_span, chunk);
	}
}

struct error *graph_open(struct graph *graph, const struct vm *vm, const struct index *index)
{
	if (!vm || !vm->collector)
		return error_new(ERROR_LACKING, "its heap cannot be read");
	graph->vm = vm;
	graph->index = index;
	const struct epoch_record *heap = index_epoch(index, LAST_EPOCH);
	for (uint64_t i = 0; i < heap->chunk_count; i++) {
		struct chunk chunk;
		if (index_chunk_data(index, index_chunk(index, heap->first_chunk + i), &chunk))
			VECTOR_PUSH(&graph->chunks, chunk);
	}
	if (!graph->chunks.count && !graph->chunks.failed)
		return error_new(ERROR_LACKING, "its heap cannot be read");
	index_spans(graph);
	VECTOR_FOR_EACH(chunk, &graph->chunks) {
		struct span span = memory_view(vm->memory, chunk->range.start);
		if (!VECTOR_PUSH(&graph->chunk_bytes,
				 span.size < chunk->range.end - chunk->range.start ? NULL
										   : span.bytes))
			return error_out_of_memory();
	}
	for (uint32_t id = 0; id < index_count(index, SECTION_CLASSES); id++)
		if (!VECTOR_APPEND(&graph->classes, NULL, 1) || !describe_class(graph, index, id))
			return error_out_of_memory();
	return graph->chunks.failed || graph->chunk_by_span.failed ? error_out_of_memory()
								   : index_check(index);
}

void graph_free(struct graph *graph)
{
	VECTOR_FOR_EACH(class, &graph->classes) {
		vector_free(&class->instance);
		vector_free(&class->statics);
	}
	vector_free(&graph->classes);
	vector_free(&graph->chunks);
	vector_free(&graph->chunk_bytes);
	vector_free(&graph->chunk_by_span);
}

size_t search_chunks(const struct graph *graph, uint64_t address)
{
	size_t low = 0;
	for (size_t count = graph->chunks.count; count > 1; count -= count / 2)
		low += graph->chunks.items[low + count / 2].range.start <= address ? count / 2 : 0;
	return low;
}

bool graph_object(struct graph_reader *reader, uint64_t target, struct heap_item *object)
{
	if (!graph_find(reader, target, object) || object->range.start != target)
		return false;
	if (UNLIKELY(shape_kind(object->shape) == ITEM_FORWARDED)) {
		target = chunk_forwardee(&reader->graph->chunks.items[reader->chunk], object);
		if (!graph_find(reader, target, object) || object->range.start != target)
			return false;
	}
	return shape_is_object(object->shape) && !reader->graph->vm->references_in_flux;
}

uint64_t main_view_of(const struct graph *graph, uint64_t address)
{
	const struct vm *vm = graph->vm;
	return vm->collector->main_view ? vm->collector->main_view(vm, address) : address;
}

bool move_window(struct graph_reader *reader, struct range wanted)
{
	const struct graph *graph = reader->graph;
	size_t i = graph->chunks.count ? graph_chunk_of(graph, wanted.start) : 0;
	if (graph->chunks.count && graph->chunk_bytes.items[i] &&
	    range_contains(graph->chunks.items[i].range, wanted.start) &&
	    wanted.end <= graph->chunks.items[i].range.end) {
		reader->window = graph->chunks.items[i].range;
		reader->window_bytes = graph->chunk_bytes.items[i];
		return true;
	}
	struct span span = memory_view(graph->vm->memory, wanted.start);
	if (!span.bytes || span.size < wanted.end - wanted.start)
		return false;
	reader->window = (struct range){ wanted.start, wanted.start + span.size };
	reader->window_bytes = span.bytes;
	return true;
}

bool graph_load(struct graph_reader *reader, uint64_t address, unsigned size, uint64_t *value)
{
	const uint8_t *bytes = graph_bytes(reader, address, size);
	if (bytes)
		*value = size == sizeof(uint32_t) ? load_u32(bytes) : load_u64(bytes);
	return bytes;
}

bool graph_read_slot(struct graph_reader *reader, struct reference *reference)
{
	const struct vm *vm = reader->graph->vm;
	const struct vm_record *facts = &vm->model->vm;
	uint64_t bits;
	if (!graph_load(reader, reference->slot, vm->oop_size, &bits) ||
	    is_null_reference(vm, bits))
		return false;
	reference->stored = facts->oop_base + (bits << facts->oop_shift);
	reference->target = vm->collector->current_object
				    ? vm->collector->current_object(vm, reference->stored)
				    : reference->stored;
	return true;
}

struct object_scan {
	struct graph_reader *reader;
	struct range object;
	reference_visitor *visit;
	void *context;
};

static void scan_slot(const struct object_scan *scan, uint64_t offset, enum strength strength)
{
	struct reference reference = { .slot = scan->object.start + offset, .strength = strength };
	if (reference.slot < scan->object.end && graph_read_slot(scan->reader, &reference))
		scan->visit(scan->context, &reference);
}

void graph_references(struct graph_reader *reader, const struct heap_item *object,
		      reference_visitor *visit, void *context)
{
	const struct graph *graph = reader->graph;
	const struct object_scan scan = { reader, object->range, visit, context };
	const struct class_references *class = &graph->classes.items[shape_class(object->shape)];
	uint32_t detail = shape_detail(object->shape);
	VECTOR_FOR_EACH(field, &class->instance)
		scan_slot(&scan, field->offset, field->strength);
	if (mirrored_class(graph, object) != NO_ID)
		VECTOR_FOR_EACH(field, &graph->classes.items[detail - 1].statics)
			scan_slot(&scan, field->offset, field->strength);
	if (!class->elements_offset)
		return;
	uint64_t end = object->range.end - object->range.start - detail;
	for (uint64_t offset = class->elements_offset; offset < end; offset += graph->vm->oop_size)
		scan_slot(&scan, offset, STRONG);
}
