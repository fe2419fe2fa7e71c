#include "heap/leaks.h"

#include "heap/hoards.h"
#include "heap/holders.h"

#define MAX_REFERRERS 64

/* The path to one sample of a hoard. */
struct trail {
	struct steps path;
	size_t holder;
	unsigned votes;     /* the samples that have this holder */
	bool is_in_threads; /* it is a variable, and those samples lie in more than one thread */
};

struct inquiry {
	const struct graph *graph;
	struct leaks *leaks;
	struct paths paths;
	struct trail trails[HOARD_SAMPLES];

	/* All that is kept of the dominator tree, which leaves no room for the search for paths. */
	uint64_t *retained;
	uint32_t *node_of_item;
};

static void inquiry_free(struct inquiry *inquiry)
{
	paths_free(&inquiry->paths);
	for (size_t i = 0; i < HOARD_SAMPLES; i++)
		vector_free(&inquiry->trails[i].path);
	free(inquiry->retained);
	free(inquiry->node_of_item);
}

static bool lacks_parts(const struct graph *graph)
{
	for (size_t id = 0; id < index_count(graph->index, SECTION_NOTES); id++) {
		const struct note_record *note = index_note(graph->index, id);
		if (note->severity == NOTE_PARTIAL && note->parts & (PART_HEAP | PART_STACKS))
			return true;
	}
	return graph->format.in_flux || graph->roots.missing;
}

static struct error *weigh_heap(struct inquiry *inquiry, unsigned jobs, struct hoards *hoards)
{
	AUTO_DOMINATORS tree = { 0 };
	AUTO(grouping_free) struct grouping grouping = { 0 };
	struct error *err = dominators_build(&tree, inquiry->graph, jobs)
				    ?: grouping_begin(&grouping, &tree)
				    ?: find_hoards(&grouping, hoards)
				    ?: find_outside_hoards(&grouping, hoards);
	if (err)
		return err;
	uint64_t live = tree.retained[ROOT_NODE];
	inquiry->leaks->search = (struct leak_search_record){
		.live = live,
		.least = least_suspect(live),
		.lost_references = tree.doubts.lost_references,
		.traits = tree.doubts.lost_references || lacks_parts(inquiry->graph)
				  ? SEARCH_INCOMPLETE
				  : 0,
	};
	inquiry->retained = tree.retained;
	inquiry->node_of_item = tree.node_of_item;
	tree.retained = NULL;
	tree.node_of_item = NULL;
	return NULL;
}

static uint64_t retained_by(const struct inquiry *inquiry, const struct step_record *step)
{
	uint64_t item = graph_object_number(inquiry->graph, step->target);
	uint32_t node = item == NO_ITEM ? NO_ID : inquiry->node_of_item[item];
	return node == NO_ID ? 0 : inquiry->retained[node];
}

static const struct step_record *holder_of(const struct trail *trail)
{
	return &trail->path.items[trail->holder];
}

static struct error *follow_trail(struct inquiry *inquiry, uint64_t object, struct trail *trail)
{
	struct error *err = paths_find(&inquiry->paths, object, &trail->path);
	trail->is_in_threads = false;
	trail->votes = !err && trail->path.count;
	trail->holder = trail->votes ? holding_step(inquiry->graph->index, &trail->path) : 0;
	return err;
}

static int compare_votes(const void *left, const void *right)
{
	const struct trail *a = left, *b = right;
	return COMPARE(b->votes, a->votes)
		       ?: (a->votes ? COMPARE(holder_of(a)->target, holder_of(b)->target) : 0);
}

/* Leaves a trail for each holder, the commonest first, and no votes in the rest. */
static struct error *follow_samples(struct inquiry *inquiry, const struct hoard *hoard)
{
	struct trail *trails = inquiry->trails;
	for (size_t i = 0; i < HOARD_SAMPLES; i++)
		trails[i].votes = 0;
	for (size_t i = 0; i < hoard->sample_count; i++) {
		struct error *err = follow_trail(inquiry, hoard->samples[i], &trails[i]);
		if (err)
			return err;
		for (size_t earlier = 0; earlier < i && trails[i].votes; earlier++) {
			if (trails[earlier].votes &&
			    is_same_holder(inquiry->graph->index, holder_of(&trails[earlier]),
					   holder_of(&trails[i]))) {
				trails[earlier].votes++;
				trails[earlier].is_in_threads |=
					holder_of(&trails[earlier])->stack !=
					holder_of(&trails[i])->stack;
				trails[i].votes = 0;
			}
		}
	}
	qsort(trails, HOARD_SAMPLES, sizeof(*trails), compare_votes);
	return NULL;
}

static uint32_t keep_step(struct leaks *leaks, const struct step_record *step)
{
	VECTOR_PUSH(&leaks->steps, *step);
	return leaks->steps.count - 1;
}

/* The largest object from the holder on; or the holder's own, as for a list with two ends. */
static size_t accumulation_step(const struct inquiry *inquiry, const struct trail *trail,
				const struct suspect_record *suspect)
{
	const struct step_record *steps = trail->path.items;
	size_t best = trail->holder;
	for (size_t i = best + 1; i < trail->path.count; i++)
		best = retained_by(inquiry, &steps[i]) > retained_by(inquiry, &steps[best]) ? i
											    : best;
	bool is_in_holder = trail->holder && steps[trail->holder].mirror_of == NO_ID &&
			    retained_by(inquiry, &steps[best]) < suspect->retained / 2 &&
			    retained_by(inquiry, &steps[trail->holder - 1]) >= suspect->retained;
	return is_in_holder ? trail->holder - 1 : best;
}

static void keep_trail(struct inquiry *inquiry, const struct trail *trail,
		       struct suspect_record *suspect)
{
	struct leaks *leaks = inquiry->leaks;
	size_t accumulation = accumulation_step(inquiry, trail, suspect);
	uint32_t owner = owning_step(inquiry->graph->index, &trail->path, trail->holder);
	suspect->example = trail->path.items[trail->path.count - 1].target;
	suspect->first_step = leaks->steps.count;
	suspect->step_count = MAX(accumulation, trail->holder) + 1;
	suspect->holder = suspect->first_step + trail->holder;
	suspect->accumulation = suspect->first_step + accumulation;
	suspect->accumulation_retained = retained_by(inquiry, &trail->path.items[accumulation]);
	suspect->owner = owner == NO_ID ? NO_ID : suspect->first_step + owner;
	VECTOR_APPEND(&leaks->steps, trail->path.items, suspect->step_count);
}

static struct error *find_thread_local(struct inquiry *inquiry, const struct trail *trail,
				       struct suspect_record *suspect)
{
	const struct graph *graph = inquiry->graph;
	uint32_t place = thread_local_step(graph->index, &trail->path);
	uint64_t key = place == NO_ID ? 0 : thread_local_of(graph, &trail->path.items[place]);
	if (!key)
		return NULL;
	struct trail to_key = { 0 };
	struct error *err = follow_trail(inquiry, key, &to_key);
	/* The table itself holds the ThreadLocal only weakly, and has no name for it. */
	if (to_key.votes && !to_key.path.items[to_key.path.count - 1].strength) {
		suspect->thread_local = keep_step(inquiry->leaks, holder_of(&to_key));
		suspect->threads = count_threads_with(graph, key);
	}
	vector_free(&to_key.path);
	return err;
}

struct referrers {
	struct link links[MAX_REFERRERS];
	size_t count;
};

static bool keep_referrer(void *context, const struct link *link)
{
	struct referrers *referrers = context;
	if (!link->root && link->reference.strength == STRONG && referrers->count < MAX_REFERRERS)
		referrers->links[referrers->count++] = *link;
	return referrers->count < MAX_REFERRERS;
}

static bool is_strong_and_avoids(const struct steps *path, uint64_t object)
{
	VECTOR_FOR_EACH(step, path)
		if (step->target == object || step->strength)
			return false;
	return path->count;
}

/* Emptying one collection frees nothing if another has the same objects. */
static struct error *find_other_holder(struct inquiry *inquiry, const struct trail *trail,
				       struct suspect_record *suspect)
{
	const struct graph *graph = inquiry->graph;
	struct referrers referrers = { .count = 0 };
	struct heap_item example;
	if (graph_object(&inquiry->paths.reader, suspect->example, &example))
		visit_referrers(graph, &example, keep_referrer, &referrers);
	AUTO_STEPS path = { 0 };
	for (size_t i = 0; i < referrers.count && suspect->other_holder == NO_ID; i++) {
		const struct link *link = &referrers.links[i];
		struct error *err = paths_find(&inquiry->paths, link->from.range.start, &path);
		if (err)
			return err;
		if (!is_strong_and_avoids(&path, suspect->example) ||
		    !VECTOR_PUSH(&path, paths_step_of(&inquiry->paths, link)))
			continue;
		const struct step_record *holder = &path.items[holding_step(graph->index, &path)];
		if (!is_same_holder(graph->index, holder, holder_of(trail)))
			suspect->other_holder = keep_step(inquiry->leaks, holder);
	}
	return path.failed ? error_out_of_memory() : NULL;
}

/* A map that is being resized has two tables, and so may seem to be two hoards. */
static bool joins_earlier(struct inquiry *inquiry, const struct suspect_record *suspect,
			  const struct step_record *holder)
{
	VECTOR_FOR_EACH(earlier, &inquiry->leaks->suspects) {
		const struct step_record *its_holder = leaks_step(inquiry->leaks, earlier->holder);
		if (earlier->class_id != suspect->class_id ||
		    !is_same_holder(inquiry->graph->index, holder, its_holder) ||
		    (holder->traits & STEP_IN_COLLECTION && suspect->kind == SUSPECT_OBJECTS))
			continue;
		if (suspect->kind == SUSPECT_OBJECTS) {
			earlier->retained += suspect->retained;
			earlier->instances += suspect->instances;
		} else { /* it counts all instances of its class, the earlier ones too */
			earlier->retained = MAX(earlier->retained, suspect->retained);
			earlier->instances = suspect->instances;
			earlier->outside = suspect->outside;
			earlier->kind = suspect->kind;
		}
		earlier->traits |= suspect->traits |
				   (holder->stack != its_holder->stack ? SUSPECT_IN_THREADS : 0);
		return true;
	}
	return false;
}

static struct error *add_suspect(struct inquiry *inquiry, const struct hoard *hoard)
{
	const struct trail *trail = inquiry->trails;
	struct leaks *leaks = inquiry->leaks;
	struct suspect_record suspect = hoard->suspect;
	struct error *err = follow_samples(inquiry, hoard);
	if (err || !trail->votes)
		return err ?: error_new(ERROR_DAMAGED, "no path leads to objects that are alive");
	suspect.traits |= trail[1].votes ? SUSPECT_SPREAD : 0;
	suspect.traits |= trail->is_in_threads ? SUSPECT_IN_THREADS : 0;
	if (hoard->is_fragment && trail[1].votes)
		return NULL;
	if (joins_earlier(inquiry, &suspect, holder_of(trail)) || hoard->is_fragment)
		return NULL;
	keep_trail(inquiry, trail, &suspect);
	suspect.thread_local = NO_ID;
	suspect.other_holder = trail[1].votes ? keep_step(leaks, holder_of(&trail[1])) : NO_ID;
	if (hoard->may_be_shared && !trail[1].votes)
		err = find_other_holder(inquiry, trail, &suspect);
	err = err ?: find_thread_local(inquiry, trail, &suspect);
	if (!err && (leaks->steps.failed || !VECTOR_PUSH(&leaks->suspects, suspect)))
		err = error_out_of_memory();
	return err;
}

static int compare_suspects(const void *left, const void *right)
{
	const struct suspect_record *a = left, *b = right;
	return COMPARE(b->retained + b->outside, a->retained + a->outside)
		       ?: COMPARE(a->first_step, b->first_step);
}

struct error *leaks_find(struct leaks *leaks, const struct graph *graph, unsigned jobs)
{
	AUTO(inquiry_free) struct inquiry inquiry = { .graph = graph, .leaks = leaks };
	AUTO(vector_free) struct hoards hoards = { 0 };
	struct error *err =
		weigh_heap(&inquiry, jobs, &hoards) ?: paths_begin(&inquiry.paths, graph);
	for (size_t i = 0; !err && i < hoards.count; i++)
		err = add_suspect(&inquiry, &hoards.items[i]);
	VECTOR_SORT(&leaks->suspects, compare_suspects);
	leaks->were_sought = !err;
	return err;
}
