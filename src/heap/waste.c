/*
 * Each live object is claimed once, by the first field that is found to hold it, and is judged
 * then. A claim passes through arrays and the insides of collections, so that the strings in a map
 * belong to the field that holds the map, and not to HashMap$Node.value.
 */
#include "heap/waste.h"

#include "heap/collection.h"
#include "heap/reach.h"
#include "heap/references.h"
#include "heap/roles.h"
#include "heap/twins.h"
#include "model/java_types.h"
#include "query/layout.h"

enum class_trait {
	IS_STRING = 1 << 0,
	IS_PRIMITIVE_ARRAY = 1 << 1,
	IS_BOX = 1 << 2,
	CACHES_BOXES = 1 << 3,    /* in its static fields */
	PASSES_ON_CLAIM = 1 << 4, /* through its elements, or the fields that it declares */
	HAS_INSIDES = 1 << 5,     /* it or a superclass does so */
};

struct class_facts {
	unsigned traits;  /* enum class_trait */
	uint32_t padding; /* of an instance; of an array, that before its elements */
};

struct holder {
	uint32_t field;
	uint32_t declared_in;
};

struct survey {
	const struct graph *graph;
	struct waste *waste;
	struct reach reach;
	struct graph_reader scanner; /* of the objects in the order of their addresses */
	struct collection_reader collections;
	struct twins twins;
	uint64_t comparable; /* live strings and primitive arrays */
	VECTOR(struct class_facts) classes;
	struct id_map rows[WASTE_KIND_COUNT]; /* by class and holder */

	uint64_t *unclaimed; /* a bit for each item, set for the live objects at first */
	struct holder holder;
	VECTOR(uint64_t) to_open; /* claimed objects whose insides are yet to be claimed */
};

static const struct holder no_holder = { NO_ID, NO_ID };

static unsigned traits_of(const struct survey *survey, uint32_t class_id)
{
	return class_id < survey->classes.count ? survey->classes.items[class_id].traits : 0;
}

static unsigned traits_by_name(const char *name)
{
	static const char *const caches[] = {
		"java.lang.Boolean",          "java.lang.Byte$ByteCache",
		"java.lang.Short$ShortCache", "java.lang.Character$CharacterCache",
		"java.lang.Long$LongCache",   "java.lang.Integer$IntegerCache",
	};
	unsigned traits = is_box_class(name) ? IS_BOX : 0;
	for (size_t i = 0; i < COUNT_OF(caches); i++)
		traits |= strcmp(name, caches[i]) ? 0 : CACHES_BOXES;
	return traits | (strcmp(name, "java.lang.String") ? 0 : IS_STRING);
}

static struct error *describe_classes(struct survey *survey)
{
	const struct graph *graph = survey->graph;
	for (uint32_t id = 0; id < graph->classes.count; id++) {
		AUTO_LAYOUT layout = { 0 };
		struct error *err = layout_read(graph->index, id, &layout);
		if (err)
			return err;
		struct class_facts facts = { traits_by_name(layout.name), 0 };
		facts.traits |= traits_of(survey, layout.class->super) & HAS_INSIDES;
		if (is_collection_part(graph->index, id))
			facts.traits |= PASSES_ON_CLAIM | HAS_INSIDES;
		if (layout.element_type && primitive_size(layout.element_type))
			facts.traits |= IS_PRIMITIVE_ARRAY;
		/* Mirrors and stack chunks are longer than their fields, and the VM lays them out.
		 */
		if (layout.class->kind == CLASS_INSTANCE || layout.class->kind == CLASS_ARRAY)
			VECTOR_FOR_EACH(hole, &layout.holes)
				facts.padding += hole->end - hole->start;
		if (!VECTOR_PUSH(&survey->classes, facts))
			return error_out_of_memory();
	}
	return NULL;
}

static uint64_t size_of(const struct heap_item *object)
{
	return object->range.end - object->range.start;
}

static void charge(struct survey *survey, enum waste_kind kind, const struct heap_item *object,
		   uint64_t bytes)
{
	struct waste *waste = survey->waste;
	uint32_t class_id = shape_class(object->shape);
	uint64_t key = (uint64_t)class_id << 32 | survey->holder.field;
	uint32_t id = id_map_get(&survey->rows[kind], key);
	if (id == NO_ID) {
		id = waste->rows.count;
		if (!VECTOR_PUSH(&waste->rows, { kind, class_id, survey->holder.field,
						 .declared_in = survey->holder.declared_in }))
			return;
		id_map_put(&survey->rows[kind], key, id);
	}
	struct waste_row *row = &waste->rows.items[id];
	row->count++;
	row->bytes += bytes;
	if (bytes > row->example_bytes) {
		row->example = object->range.start;
		row->example_bytes = bytes;
	}
}

static void charge_padding(struct survey *survey, const struct heap_item *object)
{
	uint32_t id = shape_class(object->shape);
	uint64_t bytes = survey->classes.items[id].padding;
	if (index_class(survey->graph->index, id)->element_size)
		bytes += shape_detail(object->shape);
	if (bytes)
		charge(survey, WASTE_PADDING, object, bytes);
}

static bool is_unclaimed(const struct survey *survey, uint64_t number)
{
	return number != NO_ITEM && bits_has(survey->unclaimed, number);
}

/* Claims an object without judging it. False if it is claimed already, or is not alive. */
static bool take(struct survey *survey, struct value value)
{
	if (value.kind != VALUE_OBJECT)
		return false;
	uint64_t number = graph_object_number(survey->graph, value.object.range.start);
	if (!is_unclaimed(survey, number))
		return false;
	survey->unclaimed[number / 64] &= ~(UINT64_C(1) << number % 64);
	if (traits_of(survey, shape_class(value.object.shape)) & HAS_INSIDES)
		VECTOR_PUSH(&survey->to_open, value.object.range.start);
	return true;
}

static bool is_copy(struct survey *survey, const struct heap_item *object)
{
	enum twin_verdict verdict = twins_add(&survey->twins, object);
	survey->waste->unreadable += verdict == TWIN_UNREADABLE;
	return verdict == TWIN_COPY;
}

/* An array that several strings share goes with the first of them, and so counts at most once. */
static bool judge_string(struct survey *survey, const struct heap_item *string)
{
	struct value array =
		field_value(&survey->collections.fields, object_value(string), "value");
	bool owns_array = take(survey, array);
	if (is_copy(survey, string)) {
		charge(survey, WASTE_DUPLICATE_STRING, string,
		       size_of(string) + (owns_array ? size_of(&array.object) : 0));
		return true;
	}
	if (owns_array)
		charge_padding(survey, &array.object);
	return false;
}

/* The size of an empty collection with what it wraps, and with an array that it has to itself. */
static uint64_t take_empty(struct survey *survey, const struct heap_item *object,
			   struct value array)
{
	uint64_t bytes = size_of(object);
	for (struct value inner = wrapped_collection(&survey->collections, object_value(object));
	     take(survey, inner); inner = wrapped_collection(&survey->collections, inner))
		bytes += size_of(&inner.object);
	/* Arrays without elements are shared by all such collections. */
	if (element_count(survey->graph, array) && take(survey, array))
		bytes += size_of(&array.object);
	return bytes;
}

static bool judge_collection(struct survey *survey, const struct heap_item *object)
{
	struct collection_reader *reader = &survey->collections;
	struct collection collection;
	if (!collection_open(reader, object, &collection) || collection_is_fixed(&collection))
		return false;
	/* A view or a wrapper of a collection that was claimed before adds nothing to its waste. */
	uint64_t store = collection.store.object.range.start;
	if (store != object->range.start &&
	    !is_unclaimed(survey, graph_object_number(survey->graph, store)))
		return false;
	struct collection_room room = collection_room(reader, &collection);
	if (collection_is_empty(reader, &collection)) {
		charge(survey, WASTE_EMPTY_COLLECTION, object,
		       take_empty(survey, object, room.array));
		return true;
	}
	uint64_t slots = element_count(survey->graph, room.array);
	if (room.needed_slots * 2 < slots && take(survey, room.array)) {
		charge(survey, WASTE_SPARSE_COLLECTION, object,
		       (slots - room.needed_slots) * survey->graph->format.size);
		charge_padding(survey, &room.array.object);
	}
	return false;
}

/* The CDS archive holds the caches of small boxes before their classes take them into a field. */
static bool is_cached_box(struct survey *survey, const struct heap_item *box)
{
	if (survey->holder.field != NO_ID)
		return traits_of(survey, survey->holder.declared_in) & CACHES_BOXES;
	struct value value = field_value(&survey->collections.fields, object_value(box), "value");
	return value.kind != VALUE_FLOAT && value.kind != VALUE_DOUBLE &&
	       value.integer >= INT8_MIN && value.integer <= INT8_MAX;
}

/* True if all of the object is waste, which then includes its padding. */
static bool judge(struct survey *survey, const struct heap_item *object)
{
	unsigned traits = traits_of(survey, shape_class(object->shape));
	if (traits & IS_STRING)
		return judge_string(survey, object);
	if (traits & HAS_INSIDES)
		return judge_collection(survey, object);
	if (traits & IS_PRIMITIVE_ARRAY && is_copy(survey, object))
		charge(survey, WASTE_DUPLICATE_ARRAY, object, size_of(object));
	else if (!(traits & IS_BOX))
		return false;
	else if (!is_cached_box(survey, object))
		charge(survey, WASTE_BOX, object, size_of(object));
	return true;
}

static void claim(struct survey *survey, uint64_t address)
{
	struct heap_item object;
	if (is_unclaimed(survey, graph_object_number(survey->graph, address)) &&
	    graph_object(&survey->collections.fields.reader, address, &object) &&
	    take(survey, object_value(&object)) && !judge(survey, &object))
		charge_padding(survey, &object);
}

static bool is_inside(const struct survey *survey, const struct reference *reference)
{
	return reference->kind == REFERENCE_ELEMENT ||
	       (reference->kind == REFERENCE_FIELD &&
		traits_of(survey, reference->class_id) & PASSES_ON_CLAIM);
}

static void claim_inside(void *context, const struct reference *reference)
{
	if (reference->strength <= SOFT && is_inside(context, reference))
		claim(context, reference->value.target);
}

static void claim_with_insides(struct survey *survey, struct holder holder, uint64_t address)
{
	struct graph_reader reader = { .graph = survey->graph };
	struct heap_item object;
	survey->holder = holder;
	claim(survey, address);
	while (survey->to_open.count)
		if (graph_object(&reader, survey->to_open.items[--survey->to_open.count], &object))
			visit_references(&reader, &object, REFERENCE_FIELD | REFERENCE_ELEMENT,
					 claim_inside, survey);
}

static void claim_for_field(void *context, const struct reference *reference)
{
	struct survey *survey = context;
	if (reference->strength <= SOFT && !is_inside(survey, reference) &&
	    !(reference->kind == REFERENCE_FIELD &&
	      traits_of(survey, reference->class_id) & IS_STRING))
		claim_with_insides(survey, (struct holder){ reference->field, reference->class_id },
				   reference->value.target);
}

static void claim_by_statics(struct survey *survey, uint32_t class_id)
{
	struct graph_reader reader = { .graph = survey->graph };
	struct heap_item mirror;
	if (graph_object(&reader, survey->graph->classes.items[class_id].mirror, &mirror) &&
	    reach_has_item(&survey->reach, reader.chunk, &mirror))
		visit_references(&reader, &mirror, REFERENCE_STATIC, claim_for_field, survey);
}

/* What the JDK shares goes first: a cached box is no waste, and a literal is nobody's copy. */
static void claim_by_classes(struct survey *survey)
{
	const struct graph *graph = survey->graph;
	for (uint32_t id = 0; id < graph->classes.count; id++)
		if (traits_of(survey, id) & CACHES_BOXES)
			claim_by_statics(survey, id);
	VECTOR_FOR_EACH(class, &graph->classes)
		claim_with_insides(survey, no_holder, class->constants);
	for (uint32_t id = 0; id < graph->classes.count; id++)
		claim_by_statics(survey, id);
}

typedef void object_visitor(struct survey *survey, const struct heap_item *object, uint64_t number);

static void visit_live_objects(struct survey *survey, object_visitor *visit)
{
	const struct graph *graph = survey->graph;
	for (size_t i = 0; i < graph->chunks.count; i++)
		for (struct heap_item item = { 0 }; chunk_next(&graph->chunks.items[i], &item);)
			if (shape_is_object(item.shape) && reach_has_item(&survey->reach, i, &item))
				visit(survey, &item, graph_item_number(graph, i, &item));
}

static void enlist(struct survey *survey, const struct heap_item *object, uint64_t number)
{
	bits_add(survey->unclaimed, number);
	survey->waste->live_bytes += size_of(object);
	survey->comparable += !!(traits_of(survey, shape_class(object->shape)) &
				 (IS_STRING | IS_PRIMITIVE_ARRAY));
}

static void claim_by_fields(struct survey *survey, const struct heap_item *object, uint64_t number)
{
	(void)number;
	visit_references(&survey->scanner, object, REFERENCE_FIELD, claim_for_field, survey);
}

/* Arrays wait until the strings and collections that own them have had their turn. */
static void claim_rest_but_arrays(struct survey *survey, const struct heap_item *object,
				  uint64_t number)
{
	if (is_unclaimed(survey, number) &&
	    !index_class(survey->graph->index, shape_class(object->shape))->element_size)
		claim_with_insides(survey, no_holder, object->range.start);
}

static void claim_rest(struct survey *survey, const struct heap_item *object, uint64_t number)
{
	if (is_unclaimed(survey, number))
		claim_with_insides(survey, no_holder, object->range.start);
}

static int compare_rows(const void *left, const void *right)
{
	const struct waste_row *a = left, *b = right;
	return COMPARE(b->bytes, a->bytes)
		       ?: COMPARE(a->kind, b->kind)
			  ?: COMPARE(a->example, b->example);
}

static void survey_free(struct survey *survey)
{
	reach_free(&survey->reach);
	collection_reader_free(&survey->collections);
	twins_free(&survey->twins);
	vector_free(&survey->classes);
	vector_free(&survey->to_open);
	for (size_t i = 0; i < WASTE_KIND_COUNT; i++)
		id_map_free(&survey->rows[i]);
	free(survey->unclaimed);
}

struct error *waste_find(const struct graph *graph, struct waste *waste)
{
	AUTO(survey_free)
	struct survey survey = { graph, waste, .scanner.graph = graph,
				 .collections.fields.reader.graph = graph,
				 .unclaimed = bits_new(graph->item_count) };
	if (!survey.unclaimed)
		return error_out_of_memory();
	struct error *err = describe_classes(&survey);
	if (!err)
		err = reach_begin(&survey.reach, graph, WEAKEST_ALIVE)
			      ?: reach_from_roots(&survey.reach, ALL_ROOTS);
	if (err)
		return err;
	waste->lost_references = survey.reach.lost;
	visit_live_objects(&survey, enlist);
	if (!twins_begin(&survey.twins, &survey.collections.fields, survey.comparable))
		return error_out_of_memory();
	claim_by_classes(&survey);
	visit_live_objects(&survey, claim_by_fields);
	VECTOR_FOR_EACH(root, &graph->roots)
		claim_with_insides(&survey, no_holder, root->object);
	visit_live_objects(&survey, claim_rest_but_arrays);
	visit_live_objects(&survey, claim_rest);
	VECTOR_SORT(&waste->rows, compare_rows);

	bool failed = waste->rows.failed || survey.to_open.failed ||
		      survey.twins.long_arrays.failed ||
		      collection_reader_failed(&survey.collections);
	for (size_t i = 0; i < WASTE_KIND_COUNT; i++)
		failed |= survey.rows[i].failed;
	return failed ? error_out_of_memory() : NULL;
}
