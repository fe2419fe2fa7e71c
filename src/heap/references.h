/*
 * The one iterator over the references of an object: those that it stores, and those that the VM
 * implies. It is inline because searches run it on every object of a heap.
 */
#pragma once

#include "heap/graph.h"

/* The kinds are visited in this order. A set of kinds is their bitwise or. */
enum reference_kind {
	REFERENCE_FIELD = 1 << 0,
	REFERENCE_STATIC = 1 << 1, /* from a class's mirror */
	REFERENCE_ELEMENT = 1 << 2,
	REFERENCE_CLASS = 1 << 3,         /* from any object to the mirror of its class */
	REFERENCE_SUPERCLASS = 1 << 4,    /* from a mirror to a mirror */
	REFERENCE_CONSTANTS = 1 << 5,     /* from a mirror to what its class has resolved */
	REFERENCE_DEFINED_CLASS = 1 << 6, /* from a loader to a mirror; the way back is a field */
	REFERENCE_DEPENDENCY = 1 << 7,    /* from a loader, or from the mirror of a hidden class */
};

#define STORED_REFERENCES (REFERENCE_FIELD | REFERENCE_STATIC | REFERENCE_ELEMENT)
#define ALL_REFERENCES (~0U)

#define IMPLIED_BY_MIRROR 2 /* its superclass and its constants */

struct reference {
	enum reference_kind kind;
	enum strength strength;
	uint64_t slot; /* the address at which it is stored; 0 if it is implied */
	struct slot_value value;
	uint32_t field;    /* for a field or a static */
	uint32_t class_id; /* declares the field, or owns the target of an implied reference */
	uint64_t element;
};

typedef void reference_visitor(void *context, const struct reference *reference);

struct reference_scan {
	struct graph_reader *reader;
	struct range object;
	unsigned kinds;
	reference_visitor *visit;
	void *context;
};

ALWAYS_INLINE void scan_field(struct reference_scan scan, enum reference_kind kind,
			      const struct reference_field *field)
{
	uint64_t slot = scan.object.start + field->offset;
	struct slot_value value;
	if (scan.kinds & kind && slot < scan.object.end &&
	    graph_read_slot(scan.reader, slot, &value))
		scan.visit(scan.context, &(struct reference){ kind, field->strength, slot, value,
							      field->id, field->declared_in, 0 });
}

ALWAYS_INLINE void scan_elements(struct reference_scan scan, struct range slots)
{
	unsigned size = scan.reader->graph->format.size;
	struct slot_value value;
	for (uint64_t slot = slots.start, i = 0; slot < slots.end; slot += size, i++)
		if (graph_read_slot(scan.reader, slot, &value))
			scan.visit(scan.context,
				   &(struct reference){ REFERENCE_ELEMENT, STRONG, slot, value,
							NO_ID, NO_ID, i });
}

ALWAYS_INLINE void scan_implied(struct reference_scan scan, enum reference_kind kind,
				uint32_t class_id)
{
	const struct graph *graph = scan.reader->graph;
	if (!(scan.kinds & kind) || class_id >= graph->classes.count)
		return;
	const struct class_references *class = &graph->classes.items[class_id];
	uint64_t target = kind == REFERENCE_CONSTANTS ? class->constants : class->mirror;
	if (target)
		scan.visit(scan.context,
			   &(struct reference){
				   kind, STRONG, 0, { target, target }, NO_ID, class_id, 0 });
}

ALWAYS_INLINE void scan_dependencies(struct reference_scan scan)
{
	const struct graph *graph = scan.reader->graph;
	for (uint32_t id = id_map_get(&graph->first_dependency, scan.object.start); id != NO_ID;
	     id = graph->dependencies.items[id].next) {
		uint64_t target = graph->dependencies.items[id].target;
		scan.visit(scan.context, &(struct reference){ REFERENCE_DEPENDENCY,
							      STRONG,
							      0,
							      { target, target },
							      NO_ID,
							      NO_ID,
							      0 });
	}
}

/* Visits the references of the given kinds, except those that are null or that the core lacks. */
ALWAYS_INLINE void visit_references(struct graph_reader *reader, const struct heap_item *object,
				    unsigned kinds, reference_visitor *visit, void *context)
{
	const struct graph *graph = reader->graph;
	const struct reference_scan scan = { reader, object->range, kinds, visit, context };
	const struct class_references *classes = graph->classes.items;
	const struct class_references *class = &classes[shape_class(object->shape)];
	uint32_t mirrored = mirrored_class(graph, object);
	VECTOR_FOR_EACH(field, &class->instance)
		scan_field(scan, REFERENCE_FIELD, field);
	if (UNLIKELY(mirrored != NO_ID))
		VECTOR_FOR_EACH(field, &classes[mirrored].statics)
			scan_field(scan, REFERENCE_STATIC, field);
	if (kinds & REFERENCE_ELEMENT && class->elements_offset)
		scan_elements(scan,
			      (struct range){ object->range.start + class->elements_offset,
					      object->range.end - shape_detail(object->shape) });
	scan_implied(scan, REFERENCE_CLASS, shape_class(object->shape));
	if (UNLIKELY(mirrored != NO_ID)) {
		scan_implied(scan, REFERENCE_SUPERCLASS, classes[mirrored].super);
		scan_implied(scan, REFERENCE_CONSTANTS, mirrored);
	}
	if (LIKELY(!class->may_keep_classes))
		return;
	if (kinds & REFERENCE_DEFINED_CLASS)
		for (uint32_t id = id_map_get(&graph->first_of_loader, object->range.start);
		     id != NO_ID; id = classes[id].next_of_loader)
			scan_implied(scan, REFERENCE_DEFINED_CLASS, id);
	if (kinds & REFERENCE_DEPENDENCY)
		scan_dependencies(scan);
}
