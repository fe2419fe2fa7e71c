/*
 * The VM keeps three arrays with an entry for each tag: names, counters of mappings and counters of
 * malloc. VMStructs has none of them and libjvm may be stripped, so each is found among libjvm's
 * variables by facts that must hold of it. A symbol, if there is one, only spares the search.
 */
#include "hotspot/memory/tracking.h"

#include "base/cleanup.h"
#include "hotspot/gc/collector.h"
#include "hotspot/vm/flags.h"

#define MAX_TAGS 64
#define MAX_TAG_NAME 48
#define MAX_VM_DATA (64 * MIB)
#define SMALLEST_PAGE (4 * KIB)

/* What tracking adds to each allocation. */
#define TRACKING_HEADER 16
#define TRACKING_FOOTER 2

/* A JVM that has started has made more allocations than this. */
#define FEWEST_ALLOCATIONS 100

/* Threads may be between the updates of two counters. */
#define RACING_ALLOCATIONS 16

struct tag {
	char name[MAX_TAG_NAME];
	uint64_t reserved; /* by mappings */
	uint64_t committed;
	uint64_t malloced;
	uint64_t arenas; /* which the tag "Arena Chunk" counts too */
};

struct tracking {
	struct vm *vm;
	uint64_t libjvm; /* its constants lie between here and its data */
	struct range data;
	const uint64_t *words; /* a copy of the data */
	size_t word_count;
	struct tag tags[MAX_TAGS];
	size_t count;
	uint64_t overhead;
};

/* Reads an array that starts at a word of the data, with `stride` words to an entry. */
typedef bool array_reader(struct tracking *tracking, size_t start, size_t stride);

static uint64_t word_at(const struct tracking *tracking, size_t i)
{
	return i < tracking->word_count ? tracking->words[i] : 0;
}

static bool read_name(const struct tracking *tracking, size_t i, char name[MAX_TAG_NAME])
{
	uint64_t text = word_at(tracking, i);
	return text >= tracking->libjvm && text < tracking->data.start &&
	       memory_string(tracking->vm->memory, text, name, MAX_TAG_NAME);
}

/* From JDK 21 each name follows that of its enumerator. */
static bool read_names(struct tracking *tracking, size_t start, size_t stride)
{
	for (size_t i = 0; i < MAX_TAGS; i++) {
		char *name = tracking->tags[i].name;
		if (!read_name(tracking, start + i * stride + stride - 1, name) ||
		    (!i && strcmp(name, "Java Heap") != 0) ||
		    (i == 1 && strcmp(name, "Class") != 0))
			return false;
		tracking->count = i + 1;
		if (!strcmp(name, "Unknown"))
			return true;
	}
	return false;
}

/* Gives a tag of zeros for a name that this VM lacks. */
static struct tag *tag_named(struct tracking *tracking, const char *name)
{
	size_t i = 0;
	while (i < tracking->count && strcmp(tracking->tags[i].name, name) != 0)
		i++;
	return &tracking->tags[i];
}

/* An entry is the reserved bytes, the committed ones and perhaps their peak. */
static bool read_mappings(struct tracking *tracking, size_t start, size_t stride)
{
	if (!word_at(tracking, start))
		return false;
	for (size_t i = 0; i < tracking->count; i++) {
		struct tag *tag = &tracking->tags[i];
		tag->reserved = word_at(tracking, start + i * stride);
		tag->committed = word_at(tracking, start + i * stride + 1);
		if (tag->committed > tag->reserved || tag->reserved % SMALLEST_PAGE)
			return false;
	}
	uint64_t code = vm_flag(tracking->vm, "ReservedCodeCacheSize");
	return tracking->tags->reserved >= vm_flag(tracking->vm, "MaxHeapSize") &&
	       tag_named(tracking, "Code")->reserved - code < code / 8 &&
	       tag_named(tracking, "Code")->committed &&
	       tag_named(tracking, "Thread Stack")->reserved;
}

static uint64_t distance(uint64_t a, uint64_t b)
{
	return MAX(a, b) - MIN(a, b);
}

/*
 * An entry is two counters, of allocations and of arenas. A counter is a count, a size and perhaps
 * their peaks. After the array comes a counter of all allocations, or else of their headers.
 */
static bool read_allocations(struct tracking *tracking, size_t start, size_t stride)
{
	size_t end = start + tracking->count * stride;
	uint64_t all_count = word_at(tracking, end), all_size = word_at(tracking, end + 1);
	if (all_count < FEWEST_ALLOCATIONS || all_count > UINT32_MAX || all_size < all_count)
		return false;
	uint64_t count = 0, size = 0;
	for (size_t i = 0; i < tracking->count; i++) {
		struct tag *tag = &tracking->tags[i];
		tag->malloced = word_at(tracking, start + i * stride + 1);
		tag->arenas = word_at(tracking, start + i * stride + stride / 2 + 1);
		/* A count without a size is one of threads. */
		count += tag->malloced ? word_at(tracking, start + i * stride) : 0;
		size += tag->malloced;
	}
	bool counts_headers = distance(all_size / TRACKING_HEADER, all_count) <= RACING_ALLOCATIONS;
	uint64_t footer = tracking->vm->release.tracking_counts_footers ? TRACKING_FOOTER : 0;
	tracking->overhead = all_count * (TRACKING_HEADER + footer);
	return tag_named(tracking, "Symbol")->malloced && tag_named(tracking, "Thread")->malloced &&
	       tag_named(tracking, "Arena Chunk")->malloced &&
	       (counts_headers ? distance(count, all_count) <= all_count / 2
			       : distance(count, all_count) <= RACING_ALLOCATIONS &&
					 distance(size, all_size) <= all_size / 8);
}

static bool find_array(struct tracking *tracking, const char *symbol, array_reader *read,
		       size_t narrow_stride, size_t wide_stride)
{
	const struct vm_image *image = &tracking->vm->image;
	uint64_t address =
		image->private_symbol ? image->private_symbol(image->context, symbol) : 0;
	bool is_named = range_contains(tracking->data, address);
	size_t first = is_named ? (address - tracking->data.start) / POINTER_SIZE : 0;
	for (size_t i = first; i < (is_named ? first + 1 : tracking->word_count); i++)
		if (read(tracking, i, narrow_stride) || read(tracking, i, wide_stride))
			return true;
	return false;
}

static bool find_arrays(struct tracking *tracking)
{
	return find_array(tracking, "_ZN7NMTUtil8_stringsE", read_names, 1, 2) &&
	       tracking->count < MAX_TAGS &&
	       find_array(tracking, "_ZN20VirtualMemorySummary9_snapshotE", read_mappings, 2, 3) &&
	       find_array(tracking, "_ZN19MallocMemorySummary9_snapshotE", read_allocations, 4, 8);
}

/* Makes the changes that the VM makes for its own report. */
static void adjust_tags(struct tracking *tracking, uint64_t committed_heap)
{
	struct tag *chunks = tag_named(tracking, "Arena Chunk");
	for (size_t i = 0; i < tracking->count; i++)
		chunks->malloced -= MIN(chunks->malloced, tracking->tags[i].arenas);
	tag_named(tracking, "Native Memory Tracking")->malloced += tracking->overhead;
	struct tag *stacks = tag_named(tracking, "Thread Stack"),
		   *threads = tag_named(tracking, "Thread");
	threads->reserved += stacks->reserved;
	threads->committed += stacks->committed;
	stacks->reserved = stacks->committed = 0;
	if (tracking->vm->collector == &z_collector && !tracking->tags->committed)
		tracking->tags->committed = committed_heap;
}

static void add_tags(const struct tracking *tracking)
{
	struct model *model = tracking->vm->model;
	for (const struct tag *tag = tracking->tags; tag < tracking->tags + tracking->count;
	     tag++) {
		uint64_t malloced = tag->malloced + tag->arenas;
		const char *doubt =
			!strcmp(tag->name, "Thread") && tracking->vm->release.tracking_probes_stacks
				? "the VM counts the committed pages of stacks only when jcmd asks"
				: NULL;
		if (tag->reserved + malloced)
			VECTOR_PUSH(&model->tracked,
				    { tag->reserved + malloced, tag->committed + malloced, malloced,
				      model_string(model, tag->name), model_string(model, doubt) });
	}
}

static bool was_tracking(const struct model *model)
{
	VECTOR_FOR_EACH(flag, &model->flags)
		if (!strcmp(model_text(model, flag->name), "NativeMemoryTracking"))
			return strcmp(model_text(model, flag->value), "off") != 0;
	return false;
}

void read_tracking(struct vm *vm, uint64_t libjvm, struct range data, uint64_t committed_heap)
{
	if (!was_tracking(vm->model))
		return;
	size_t count = MIN(range_size(data), MAX_VM_DATA) / POINTER_SIZE;
	AUTO_FREE uint64_t *words = calloc(count + 1, POINTER_SIZE);
	struct tracking tracking = { vm, libjvm, data, words, .word_count = count };
	vm->model->failed |= !words;
	/* The data may have holes between its segments, which stay zero. */
	for (size_t done = 0; words && done < count * POINTER_SIZE;) {
		struct span span = memory_view(vm->memory, data.start + done);
		size_t size = MIN(span.size, count * POINTER_SIZE - done);
		if (span.bytes)
			memcpy((char *)words + done, span.bytes, size);
		done += size;
	}
	if (words && find_arrays(&tracking)) {
		adjust_tags(&tracking, committed_heap);
		add_tags(&tracking);
		return;
	}
	VECTOR_PUSH(&vm->model->tracked,
		    { .reason = model_string(vm->model, "the VM's counters were not found") });
}
