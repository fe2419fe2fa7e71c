#include "heap/holders.h"

#include "heap/roles.h"
#include "query/names.h"

static bool is_thread_local_value(const struct index *index, const struct step_record *step)
{
	return step->field != NO_ID && !strcmp(class_name(index, step->declared_in),
					       "java.lang.ThreadLocal$ThreadLocalMap$Entry");
}

/* An object keeps its class, and a class its loader, without the program's doing. */
static bool can_hold(const struct index *index, const struct step_record *step)
{
	if (step->traits & STEP_FROM_ROOT || is_thread_local_value(index, step))
		return true;
	return !(step->traits & STEP_IN_COLLECTION) && step->field != NO_ID &&
	       (step->mirror_of == NO_ID || step_is(step, REFERENCE_STATIC));
}

/* Several loaders may define a class, each with fields of its own. */
static bool is_same_field(const struct index *index, const struct step_record *a,
			  const struct step_record *b)
{
	return a->field != NO_ID && b->field != NO_ID &&
	       index_field(index, a->field)->name == index_field(index, b->field)->name &&
	       index_class(index, a->declared_in)->name == index_class(index, b->declared_in)->name;
}

/* The first step to an object of the last one's class, if the path goes through a list of those. */
static size_t start_of_list(const struct index *index, const struct steps *path)
{
	size_t last = path->count - 1, first = last, links = 0;
	uint32_t class_id = path->items[last].target_class;
	if (is_platform_class(index, class_id))
		return last;
	for (size_t place = last; place--;) {
		if (path->items[place].target_class == class_id) {
			first = place;
			links++;
		}
	}
	/* One such object further up may be chance, as when a session leads to its manager. */
	return links > 1 || first + 1 == last ? first : last;
}

static size_t last_that_can_hold(const struct index *index, const struct steps *path, size_t place)
{
	while (place && !can_hold(index, &path->items[place]))
		place--;
	return place;
}

size_t holding_step(const struct index *index, const struct steps *path)
{
	/* In a program's own list, what counts is the field that leads to its first node. */
	size_t holder = last_that_can_hold(index, path, start_of_list(index, path)), first = holder;
	while (first && is_same_field(index, &path->items[first - 1], &path->items[holder]))
		first--;
	return first == holder ? holder : last_that_can_hold(index, path, first - 1);
}

static bool is_of_program(const struct index *index, const struct step_record *step)
{
	if (step->traits & STEP_FROM_ROOT)
		return step->method != NO_ID && role_of(index, step->target_class) != ROLE_MIRROR &&
		       !is_platform_class(index, index_method(index, step->method)->class_id);
	return step->field != NO_ID && !(step->traits & STEP_IN_COLLECTION) &&
	       !is_platform_class(index, step->declared_in);
}

uint32_t owning_step(const struct index *index, const struct steps *path, size_t holder)
{
	if (is_of_program(index, &path->items[holder]))
		return NO_ID;
	while (holder--)
		if (is_of_program(index, &path->items[holder]))
			return holder;
	return NO_ID;
}

bool is_same_holder(const struct index *index, const struct step_record *a,
		    const struct step_record *b)
{
	if (a->traits & b->traits & STEP_FROM_ROOT)
		return a->kind == b->kind && a->method == b->method;
	return is_same_field(index, a, b);
}

uint32_t thread_local_step(const struct index *index, const struct steps *path)
{
	for (size_t place = path->count; place--;)
		if (is_thread_local_value(index, &path->items[place]))
			return place;
	return NO_ID;
}

static uint64_t key_of_entry(struct graph_reader *reader, uint64_t address)
{
	struct heap_item entry, key;
	return graph_object(reader, address, &entry) &&
			       graph_follow_field(reader, &entry, "referent", &key)
		       ? key.range.start
		       : 0;
}

uint64_t thread_local_of(const struct graph *graph, const struct step_record *step)
{
	return key_of_entry(&(struct graph_reader){ .graph = graph }, step->object);
}

struct key_search {
	struct graph_reader reader;
	uint64_t key;
	bool is_found;
};

static void compare_key(void *context, const struct reference *reference)
{
	struct key_search *search = context;
	search->is_found |= key_of_entry(&search->reader, reference->value.target) == search->key;
}

uint32_t count_threads_with(const struct graph *graph, uint64_t thread_local)
{
	static const char *const maps[] = { "threadLocals", "inheritableThreadLocals" };
	struct graph_reader reader = { .graph = graph };
	uint32_t count = 0;
	for (uint32_t id = 0; id < index_count(graph->index, SECTION_STACKS); id++) {
		struct key_search search = { reader, thread_local, false };
		struct heap_item thread, map, table;
		for (size_t i = 0; i < COUNT_OF(maps); i++)
			if (graph_object(&reader, index_stack(graph->index, id)->object, &thread) &&
			    graph_follow_field(&reader, &thread, maps[i], &map) &&
			    graph_follow_field(&reader, &map, "table", &table))
				visit_references(&reader, &table, REFERENCE_ELEMENT, compare_key,
						 &search);
		count += search.is_found;
	}
	return count;
}
