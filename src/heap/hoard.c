#include "heap/hoard.h"

/* A small heap is mostly the JDK's own tables, so a tenth of it proves nothing. */
uint64_t least_suspect(uint64_t live)
{
	return MAX(MAX(live / 10, 2 * MIB), MIN(live / 3, 8 * MIB));
}

uint32_t largest_member(const struct dominators *tree, const struct group *group)
{
	uint32_t largest = group->members.items[0];
	VECTOR_FOR_EACH(member, &group->members)
		largest = tree->retained[*member] > tree->retained[largest] ? *member : largest;
	return largest;
}

/* A listener is often a lambda, whose name says less than that of the object that it keeps. */
static uint32_t captured_class(const struct dominators *tree, uint32_t node)
{
	if (is_nameless(tree->graph->index, tree->class_id[node]))
		FOR_EACH_DOMINATED(child, tree, node)
			if (tree->retained[child] > tree->retained[node] / 2)
				return tree->class_id[child];
	return NO_ID;
}

struct hoard hoard_of(const struct dominators *tree, const struct group *group, uint32_t samples)
{
	uint32_t largest = largest_member(tree, group);
	struct hoard hoard = { .suspect = { .retained = group->retained,
					    .instances = group->members.count,
					    .class_id = group->class_id,
					    .captured = captured_class(tree, largest) } };
	hoard.samples[hoard.sample_count++] = dominators_object(tree, largest).range.start;
	uint64_t stride = group->retained / samples + 1, passed = 0;
	for (size_t i = 0; i < group->members.count && hoard.sample_count < samples; i++) {
		uint32_t member = group->members.items[i];
		passed += tree->retained[member];
		while (hoard.sample_count < samples && passed >= hoard.sample_count * stride)
			hoard.samples[hoard.sample_count++] =
				dominators_object(tree, member).range.start;
	}
	return hoard;
}

static bool has_hoard_of(const struct hoard_search *search, uint32_t class_id)
{
	VECTOR_FOR_EACH(hoard, search->hoards)
		if (hoard->suspect.class_id == class_id)
			return true;
	return false;
}

void count_hoard(struct hoard_search *search, const struct hoard *hoard,
		 const struct group *counted)
{
	if (search->seeks_fragments && !has_hoard_of(search, hoard->suspect.class_id))
		return;
	struct hoard *added = VECTOR_PUSH(search->hoards, *hoard);
	if (added)
		added->is_fragment = search->seeks_fragments;
	search->counted += hoard->suspect.retained;
	VECTOR_FOR_EACH(member, &counted->members) {
		bits_add(search->is_counted, *member);
		for (uint32_t node = search->tree->dominator[*member];
		     node != NO_ID && !bits_has(search->is_above_one, node);
		     node = search->tree->dominator[node])
			bits_add(search->is_above_one, node);
	}
}
