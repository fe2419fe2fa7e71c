#include "view/run.h"

#include <inttypes.h>

#include "query/run.h"

/* The summary keeps to one screen; the JSON has them all. */
#define MAX_PLACES_SHOWN 8
#define MAX_LABELS_SHOWN 12

/* Consecutive epochs in which the object stayed at one address are shown as a range. */
static void add_places_text(struct text *text, const struct watched_object *object)
{
	const struct watch_record *place = object->places, *end = place + object->place_count;
	for (size_t shown = 0; place < end && shown < MAX_PLACES_SHOWN; place++, shown++) {
		uint32_t first = place->number;
		while (place + 1 < end && place[1].address == place->address &&
		       place[1].number <= place->number + 1)
			place++;
		text_address(text, shown ? ", " : " at ", place->address);
		text_number(text, first == place->number ? " in epoch " : " in epochs ", first);
		if (first != place->number)
			text_number(text, "-", place->number);
	}
	text_add(text, place < end ? ", ...\n" : "\n");
}

void run_text(struct text *text, const struct index *index)
{
	if (!index_run(index))
		return;
	AUTO_RUN_SUMMARY run = { 0 };
	text->failed |= !summarize_run(index, &run);
	text_format(text, "Epochs        0 to %" PRIu32 ", %" PRIu32 " with a known heap%s\n",
		    run.last_epoch, run.known_heaps,
		    index_run(index)->has_core ? "; the last is the core's" : "");
	for (size_t i = 0; i < MIN(run.watched.count, MAX_LABELS_SHOWN); i++) {
		text_name(text, "Watched       \"", run.watched.items[i].label);
		text_char(text, '"');
		add_places_text(text, &run.watched.items[i]);
	}
	if (run.watched.count > MAX_LABELS_SHOWN)
		text_add(text, "              and more; --format json lists all\n");
}

static void add_watched_object(struct emitter *out, const struct watched_object *object)
{
	emit_object(out, NULL);
	emit_string(out, "label", object->label);
	emit_array(out, "places");
	for (size_t i = 0; i < object->place_count; i++) {
		emit_object(out, NULL);
		emit_number(out, "epoch", object->places[i].number);
		emit_address(out, "address", object->places[i].address);
		emit_object_end(out);
	}
	emit_array_end(out);
	emit_object_end(out);
}

void emit_run_members(struct emitter *out, const struct index *index)
{
	if (!index_run(index))
		return;
	AUTO_RUN_SUMMARY run = { 0 };
	out->text->failed |= !summarize_run(index, &run);
	emit_object(out, "markers");
	emit_range(out, index_run(index)->markers);
	emit_object_end(out);
	emit_array(out, "epochs");
	VECTOR_FOR_EACH(epoch, &run.epochs) {
		emit_object(out, NULL);
		emit_number(out, "epoch", epoch->number);
		emit_number_if_set(out, "start_ns", epoch->start);
		emit_number_if_set(out, "end_ns", epoch->pause);
		if (epoch->unknown_reason)
			emit_string(out, "reason", epoch->unknown_reason);
		emit_object_end(out);
	}
	emit_array_end(out);
	emit_array(out, "watched");
	VECTOR_FOR_EACH(object, &run.watched)
		add_watched_object(out, object);
	emit_array_end(out);
}

void shown_epoch_text(struct text *text, const struct index *index, uint32_t epoch)
{
	if (index_run(index))
		text_format(text,
			    "The heap and its classes are those of epoch %" PRIu32
			    "; the run has epochs 0 to %" PRIu32 ".",
			    epoch_number(index, epoch), epoch_number(index, LAST_EPOCH));
}
