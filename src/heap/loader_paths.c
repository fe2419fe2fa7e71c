#include "heap/loader_paths.h"

void loader_paths_free(struct loader_paths *paths)
{
	paths_free(&paths->search);
	VECTOR_FOR_EACH(hold, &paths->holds)
		vector_free(&hold->example);
	vector_free(&paths->holds);
}

static bool is_weak(const struct steps *steps)
{
	VECTOR_FOR_EACH(step, steps)
		if (step->strength == WEAK)
			return true;
	return false;
}

struct error *loader_path_find(struct loader_paths *paths, uint32_t loader, struct steps *steps,
			       enum loader_life *life)
{
	uint64_t object = index_loader(paths->search.reader.graph->index, loader)->object;
	struct error *err = paths_find(&paths->search, object, steps);
	if (is_weak(steps))
		steps->count = 0;
	if (steps->count || loader == BOOT_LOADER)
		*life = LOADER_ALIVE;
	else if (paths->lacks_references || paths->search.lost)
		*life = LOADER_LIFE_UNKNOWN;
	else
		*life = LOADER_DEAD;
	return err;
}

/* Each loader has its own copy of a class, so a field is known by its name. */
static uint64_t step_key(const struct index *index, const struct step_record *step)
{
	uint64_t words[] = { step->traits & STEP_FROM_ROOT, step->kind, step->strength, 0, 0 };
	if (step->field != NO_ID) {
		words[3] = index_field(index, step->field)->name;
		words[4] = index_class(index, step->declared_in)->name;
	}
	return hash_bytes(words, sizeof(words));
}

/* Paths are alike if they take the same steps outside collections, no matter how often. */
static uint64_t path_key(const struct index *index, const struct steps *steps, struct id_map *seen)
{
	uint64_t sum = 0;
	id_map_clear(seen);
	VECTOR_FOR_EACH(step, steps)
		if ((!(step->traits & STEP_IN_COLLECTION) || step->strength) &&
		    id_map_visit(seen, step_key(index, step)))
			sum += step_key(index, step);
	return sum;
}

static int compare_holds(const void *left, const void *right)
{
	const struct loader_hold *a = left, *b = right;
	if (a->group != b->group)
		return COMPARE(a->group, b->group);
	return COMPARE(b->loaders, a->loaders) ?: COMPARE(a->loader, b->loader);
}

struct error *loader_holds_find(struct loader_paths *paths, const struct loader_census *census)
{
	const struct index *index = paths->search.reader.graph->index;
	AUTO(id_map_free) struct id_map by_key = { 0 };
	AUTO(id_map_free) struct id_map seen = { 0 };
	VECTOR_FOR_EACH(total, &census->loaders) {
		if (census->groups.items[total->group].is_built_in)
			continue;
		AUTO_STEPS steps = { 0 };
		enum loader_life life;
		struct error *err = loader_path_find(paths, total->id, &steps, &life);
		if (err)
			return err;
		const uint64_t words[] = { total->group, life, path_key(index, &steps, &seen) };
		uint64_t key = hash_bytes(words, sizeof(words));
		if (id_map_get(&by_key, key) == NO_ID &&
		    VECTOR_PUSH(&paths->holds, { total->group, 0, total->id, life, steps })) {
			id_map_put(&by_key, key, paths->holds.count - 1);
			steps = (struct steps){ 0 };
		}
		if (paths->holds.failed || by_key.failed || seen.failed)
			return error_out_of_memory();
		paths->holds.items[id_map_get(&by_key, key)].loaders++;
	}
	VECTOR_SORT(&paths->holds, compare_holds);
	return NULL;
}
