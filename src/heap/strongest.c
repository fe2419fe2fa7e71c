#include "heap/strongest.h"

#include "base/cleanup.h"

/* A breadth-first search, whose queue tells which edges to fetch from memory next. */
struct flood {
	const struct edges *edges;
	uint64_t *reached;
	uint32_t *queue;
	size_t queued;
	uint64_t lost;
};

static inline void add(struct flood *flood, uint32_t item)
{
	if (UNLIKELY(item >= flood->edges->graph.count)) {
		flood->lost += item == LOST_EDGE;
	} else if (!bits_has(flood->reached, item)) {
		bits_add(flood->reached, item);
		flood->queue[flood->queued++] = item;
	}
}

static void spread(struct flood *flood, enum strength weakest)
{
	const uint32_t *first = flood->edges->graph.first, *targets = flood->edges->graph.targets;
	for (size_t i = 0; i < flood->queued; i++) {
		if (i + LOOKAHEAD < flood->queued) {
			__builtin_prefetch(&first[flood->queue[i + LOOKAHEAD]]);
			__builtin_prefetch(&targets[first[flood->queue[i + LOOKAHEAD / 2]]]);
		}
		uint32_t item = flood->queue[i], end = first[item + 1];
		bool skips_first = first_edge_strength(flood->edges, item) > weakest;
		for (uint32_t edge = first[item] + skips_first; edge < end; edge++)
			add(flood, targets[edge]);
	}
	flood->queued = 0;
}

static void spread_from_roots(struct flood *flood, bool approximate)
{
	VECTOR_FOR_EACH(root, &flood->edges->roots)
		if (root->approximate == approximate && !root->is_guess)
			add(flood, root->target);
	spread(flood, STRONG);
}

/* A number that happens to point into a long list would take the list's tail from its head. */
static void spread_from_guesses(struct flood *flood, struct edges *edges,
				struct chain_doubts *doubts)
{
	VECTOR_FOR_EACH(root, &edges->roots) {
		if (root->is_guess && bits_has(flood->reached, root->target)) {
			VECTOR_PUSH(&doubts->disputed, root->target);
			root->target = NO_ID;
		}
	}
	VECTOR_FOR_EACH(root, &edges->roots)
		if (root->is_guess)
			add(flood, root->target);
	spread(flood, STRONG);
}

/* Goes on through the edges of one strength, which the search has skipped so far. */
static void spread_through(struct flood *flood, const uint64_t *reached_before,
			   enum strength strength)
{
	const struct digraph *graph = &flood->edges->graph;
	const uint64_t *holders = strength == SOFT ? flood->edges->soft : flood->edges->final;
	for (size_t word = 0; word < bit_words(graph->count); word++)
		for (uint64_t bits = holders[word] & reached_before[word]; bits; bits &= bits - 1)
			add(flood, graph->targets[graph->first[word * 64 + __builtin_ctzll(bits)]]);
	spread(flood, strength);
}

/* `within[s]` is the set of items to which a chain of strength s or stronger leads. */
static void drop_weaker_edges(struct edges *edges, uint64_t *const *within)
{
	struct digraph *graph = &edges->graph;
	for (size_t word = 0; word < bit_words(graph->count); word++) {
		uint64_t weak = edges->soft[word] | edges->final[word] | ~within[STRONG][word];
		for (uint64_t bits = weak & within[FINAL][word]; bits; bits &= bits - 1) {
			uint32_t item = word * 64 + __builtin_ctzll(bits);
			enum strength own = bits_has(within[STRONG], item) ? STRONG
					    : bits_has(within[SOFT], item) ? SOFT
									   : FINAL;
			enum strength chain = MAX(own, first_edge_strength(edges, item));
			for (uint32_t edge = graph->first[item];
			     chain != STRONG && edge < graph->first[item + 1]; edge++, chain = own)
				if (graph->targets[edge] < graph->count &&
				    bits_has(within[chain - 1], graph->targets[edge]))
					graph->targets[edge] = NO_ID;
		}
	}
}

struct error *keep_strongest_chains(struct edges *edges, struct chain_doubts *doubts)
{
	uint32_t count = edges->graph.count;
	size_t set_size = bit_words(count) * sizeof(uint64_t);
	AUTO_FREE uint32_t *queue = LARGE_ARRAY(uint32_t, count);
	AUTO_FREE uint64_t *strong = bits_new(count);
	AUTO_FREE uint64_t *soft = bits_new(count);
	AUTO_FREE uint64_t *final = bits_new(count);
	doubts->sure = bits_new(count);
	if (!queue || !strong || !soft || !final || !doubts->sure)
		return error_out_of_memory();
	struct flood all = { edges, strong, .queue = queue };
	spread_from_roots(&all, false);

	struct flood exact = { edges, memcpy(doubts->sure, strong, set_size), .queue = queue };
	spread_through(&exact, exact.reached, SOFT);
	spread_through(&exact, exact.reached, FINAL);

	spread_from_roots(&all, true);
	spread_from_guesses(&all, edges, doubts);
	all.reached = memcpy(soft, strong, set_size);
	spread_through(&all, strong, SOFT);
	all.reached = memcpy(final, soft, set_size);
	spread_through(&all, soft, FINAL);
	doubts->lost = all.lost;
	drop_weaker_edges(edges,
			  (uint64_t *[]){ [STRONG] = strong, [SOFT] = soft, [FINAL] = final });
	return doubts->disputed.failed ? error_out_of_memory() : NULL;
}
