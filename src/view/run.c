#include "view/run.h"

#include <inttypes.h>

/* The summary keeps to one screen; the JSON has them all. */
#define MAX_PLACES_SHOWN 8
#define MAX_LABELS_SHOWN 12

struct epoch_summary {
	uint32_t number;
	const char *unknown_reason; /* of its heap, or NULL */
	uint64_t start;
	uint64_t pause; /* when the pause that ends it began, or 0 */
};

/* Steps through the epochs as users number them; `*record` starts at 0. */
static bool next_epoch(const struct index *index, uint32_t *record, struct epoch_summary *summary)
{
	size_t count = index_count(index, SECTION_EPOCHS);
	if (*record >= count)
		return false;
	const struct epoch_record *first = index_epoch(index, *record);
	*summary = (struct epoch_summary){ .number = first->number, .start = first->time };
	for (; *record < count && epoch_number(index, *record) == summary->number; ++*record) {
		const struct epoch_record *epoch = index_epoch(index, *record);
		if (epoch->phase == PHASE_PROGRAM)
			summary->unknown_reason =
				epoch->unknown_reason ? index_string(index, epoch->unknown_reason)
						      : NULL;
		else if (epoch->phase == PHASE_AGENT && !summary->pause)
			summary->pause = epoch->time;
	}
	return true;
}

static int compare_by_label(const void *left, const void *right)
{
	const struct watch_record *a = left, *b = right;
	return COMPARE(a->label, b->label) ?: COMPARE(a->number, b->number) ?: COMPARE(a->address, b->address);
}

typedef VECTOR(struct watch_record) watch_list;

/* Labels come in the order in which they were first given. */
static void list_watches(const struct index *index, watch_list *watches)
{
	/* Where a collection told the agent nothing, the object may have moved. */
	AUTO(id_map_free) struct id_map unsure = { 0 };
	uint32_t record = 0;
	for (struct epoch_summary epoch; next_epoch(index, &record, &epoch);)
		if (epoch.unknown_reason && !strcmp(epoch.unknown_reason, SILENT_COLLECTION))
			id_map_visit(&unsure, epoch.number);
	for (size_t id = 0; id < index_count(index, SECTION_WATCHES); id++)
		if (id_map_get(&unsure, index_watch(index, id)->number) == NO_ID)
			VECTOR_PUSH(watches, *index_watch(index, id));
	watches->failed |= unsure.failed;
	VECTOR_SORT(watches, compare_by_label);
}

static bool starts_label(const watch_list *watches, const struct watch_record *watch)
{
	return watch == watches->items || watch->label != watch[-1].label;
}

static void add_watches_text(struct text *text, const struct index *index,
			     const watch_list *watches)
{
	size_t labels = 0, places = 0;
	const struct watch_record *end = watches->items + watches->count;
	VECTOR_FOR_EACH(watch, watches) {
		if (starts_label(watches, watch)) {
			places = 0;
			if (++labels > MAX_LABELS_SHOWN)
				break;
			text_name(text, labels > 1 ? "\nWatched       \"" : "Watched       \"",
				  index_string(index, watch->label));
			text_char(text, '"');
		}
		uint32_t first = watch->number;
		while (watch + 1 < end && !starts_label(watches, watch + 1) &&
		       watch[1].address == watch->address && watch[1].number <= watch->number + 1)
			watch++;
		if (++places > MAX_PLACES_SHOWN) {
			text_add(text, places == MAX_PLACES_SHOWN + 1 ? ", ..." : "");
			continue;
		}
		text_address(text, places > 1 ? ", " : " at ", watch->address);
		text_number(text, first == watch->number ? " in epoch " : " in epochs ", first);
		if (first != watch->number)
			text_number(text, "-", watch->number);
	}
	text_add(text, labels > MAX_LABELS_SHOWN
			       ? "\n              and more; --format json lists all\n"
		       : labels ? "\n"
				: "");
}

void run_text(struct text *text, const struct index *index)
{
	if (!index_run(index))
		return;
	uint32_t record = 0, known = 0;
	struct epoch_summary epoch = { 0 };
	while (next_epoch(index, &record, &epoch))
		known += !epoch.unknown_reason;
	text_format(text, "Epochs        0 to %" PRIu32 ", %" PRIu32 " with a known heap%s\n",
		    epoch.number, known,
		    index_run(index)->has_core ? "; the last is the core's" : "");
	AUTO(vector_free) watch_list watches = { 0 };
	list_watches(index, &watches);
	add_watches_text(text, index, &watches);
	text->failed |= watches.failed;
}

void run_document(struct node root, const struct index *index)
{
	if (!index_run(index))
		return;
	node_range(node_object(root, "markers"), index_run(index)->markers);
	struct node epochs = node_array(root, "epochs");
	uint32_t record = 0;
	for (struct epoch_summary summary; next_epoch(index, &record, &summary);) {
		struct node epoch = node_object(epochs, NULL);
		node_number(epoch, "epoch", summary.number);
		if (summary.start)
			node_number(epoch, "start_ns", summary.start);
		if (summary.pause)
			node_number(epoch, "end_ns", summary.pause);
		if (summary.unknown_reason)
			node_string(epoch, "reason", summary.unknown_reason);
	}

	AUTO(vector_free) watch_list watches = { 0 };
	list_watches(index, &watches);
	root.document->failed |= watches.failed;
	struct node watched = node_array(root, "watched"), places = watched;
	VECTOR_FOR_EACH(watch, &watches) {
		if (starts_label(&watches, watch)) {
			struct node object = node_object(watched, NULL);
			node_string(object, "label", index_string(index, watch->label));
			places = node_array(object, "places");
		}
		struct node place = node_object(places, NULL);
		node_number(place, "epoch", watch->number);
		node_address(place, "address", watch->address);
	}
}

void shown_epoch_text(struct text *text, const struct index *index, uint32_t epoch)
{
	if (index_run(index))
		text_format(text,
			    "The heap and its classes are those of epoch %" PRIu32
			    "; the run has epochs 0 to %" PRIu32 ".",
			    epoch_number(index, epoch), epoch_number(index, LAST_EPOCH));
}
