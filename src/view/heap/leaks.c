#include "view/heap/leaks.h"

#include "model/roots.h"
#include "view/frames.h"
#include "view/heap/steps.h"

#define TITLE_WIDTH 11

static const char *const suspect_columns[] = {
	"class",
	"instances",
	"retained",
	"share",
	"status",
	"kind",
	"outside",
	"captured",
	"mixed",
	"spread",
	"holder",
	"owner",
	"other_holder",
	"thread_local",
	"threads",
	"example",
	"accumulation_object",
	"accumulation_class",
	"accumulation_retained",
	"path",
};

/* One suspect with what is needed to word it. */
struct shown {
	const struct index *index;
	const struct leaks *leaks;
	const struct suspect_record *suspect;
};

static double share_of(const struct leaks *leaks, uint64_t bytes)
{
	return (double)bytes / (double)MAX(leaks->search.live, 1);
}

static void add_holder(struct text *text, const char *before, const struct shown *shown,
		       uint32_t id)
{
	const struct step_record *step = leaks_step(shown->leaks, id);
	if (!step)
		return;
	text_add(text, before);
	if (!(step->traits & STEP_FROM_ROOT) || step->kind != ROOT_FRAME || step->method == NO_ID) {
		holder_text(text, shown->index, step);
		return;
	}
	text_add(text, step->traits & STEP_APPROXIMATE ? "~" : "");
	text_add(text, "a local variable of ");
	method_text(text, shown->index, step->method);
	text_enclosed(text, " in thread \"",
		      index_string(shown->index, index_stack(shown->index, step->stack)->name),
		      '"');
	if (id == shown->suspect->holder && shown->suspect->traits & SUSPECT_IN_THREADS)
		text_add(text, " and others");
}

static void add_amount(struct text *text, const struct shown *shown)
{
	const struct suspect_record *suspect = shown->suspect;
	if (suspect->outside) {
		text_size(text, suspect->traits & SUSPECT_APPROXIMATE ? "~" : "", suspect->outside);
		text_add(text, suspect->kind == SUSPECT_LOADERS ? " of metaspace and "
								: " of direct memory and ");
	}
	text_size(text, "", suspect->retained);
	text_format(text, " (%.0f%%)%s", 100 * share_of(shown->leaks, suspect->retained),
		    suspect->outside ? " of heap" : "");
	grouped_number_text(text, " in ", suspect->instances);
	short_class_text(text, " ", shown->index, suspect->class_id);
	if (suspect->captured != NO_ID)
		short_class_text(text, " with their ", shown->index, suspect->captured);
	text_add(text, suspect->traits & SUSPECT_MIXED ? " and other objects" : "");
}

static void add_holders(struct text *text, const struct shown *shown)
{
	const struct suspect_record *suspect = shown->suspect;
	const struct step_record *holder = leaks_step(shown->leaks, suspect->holder);
	bool is_spread = suspect->traits & SUSPECT_SPREAD;
	text_add(text, is_spread ? ", spread over holders such as " : ", held by ");
	if (suspect->thread_local == NO_ID) {
		add_holder(text, "", shown, suspect->holder);
		add_holder(text, " under ", shown, suspect->owner);
	} else {
		/* The only holder that lies inside a collection is the ThreadLocal's own entry. */
		if (!(holder->traits & STEP_IN_COLLECTION)) {
			add_holder(text, "", shown, suspect->holder);
			text_add(text, " under ");
		}
		add_holder(text, "the ThreadLocal ", shown, suspect->thread_local);
		if (suspect->threads > 1) {
			grouped_number_text(text, " of ", suspect->threads);
			text_add(text, " threads");
		}
	}
	add_holder(text, is_spread ? " and " : " and also by ", shown, suspect->other_holder);
}

static void add_object(struct text *text, const char *title, const struct index *index,
		       uint32_t class_id, uint64_t address)
{
	text_format(text, "\n  %-*s", TITLE_WIDTH - 2, title);
	text_name(text, "", class_name(index, class_id) ?: "?");
	text_address(text, " @", address);
}

static void add_suspect_text(struct text *text, const struct shown *shown)
{
	const struct suspect_record *suspect = shown->suspect;
	const struct step_record *point = leaks_step(shown->leaks, suspect->accumulation);
	add_amount(text, shown);
	add_holders(text, shown);
	if (point->target != suspect->example)
		add_object(text, "such as", shown->index, suspect->class_id, suspect->example);
	add_object(text, point->target == suspect->example ? "such as" : "in", shown->index,
		   point->target_class, point->target);
	text_size(text, ", which retains ", suspect->accumulation_retained);
	text_format(text, "\n  %-*s", TITLE_WIDTH - 2, "path");
	folded_path_text(text, shown->index, leaks_step(shown->leaks, suspect->first_step),
			 suspect->step_count, TITLE_WIDTH);
	text_add(text, "\n\n");
}

void leaks_text(struct text *text, const struct index *index, const struct leaks *leaks)
{
	VECTOR_FOR_EACH(suspect, &leaks->suspects)
		add_suspect_text(text, &(struct shown){ index, leaks, suspect });
	if (leaks->search.traits & SEARCH_INCOMPLETE) {
		text_size(text, "Only ", leaks->search.live);
		text_add(text,
			 " are known to be alive: some of the heap or of its roots could not be "
			 "read.\nSuspects may be missing, and their sizes may be off.\n");
	} else if (leaks->suspects.count) {
		text_size(text, "Shares are of the ", leaks->search.live);
		text_add(text, " that are alive in the heap.\n");
	} else {
		text_size(text, "No leak suspect among the ", leaks->search.live);
		text_size(text, " that are alive in the heap; one would have at least ",
			  leaks->search.least);
		text_add(text, ".\n`dominators` lists the largest objects, and `memory` what lies "
			       "outside the heap.\n");
	}
}

static void emit_holder(struct emitter *out, const char *key, const struct shown *shown,
			uint32_t id)
{
	AUTO_TEXT text = { 0 };
	add_holder(&text, "", shown, id);
	emit_string_if_set(out, key, text_string(&text));
	out->text->failed |= text.failed;
}

static void emit_accumulation(struct emitter *out, const struct shown *shown)
{
	const struct step_record *point = leaks_step(shown->leaks, shown->suspect->accumulation);
	bool nests = out->json;
	if (nests)
		emit_object(out, "accumulation");
	emit_address(out, nests ? "object" : "accumulation_object", point->target);
	emit_string_if_set(out, nests ? "class" : "accumulation_class",
			   class_name(shown->index, point->target_class));
	emit_number(out, nests ? "retained" : "accumulation_retained",
		    shown->suspect->accumulation_retained);
	if (nests)
		emit_object_end(out);
}

static bool is_approximate(const struct shown *shown)
{
	const struct suspect_record *suspect = shown->suspect;
	return shown->leaks->search.traits & SEARCH_INCOMPLETE ||
	       suspect->traits & SUSPECT_APPROXIMATE ||
	       leaks_step(shown->leaks, suspect->first_step)->traits & STEP_APPROXIMATE;
}

static void emit_suspect(struct emitter *out, const struct shown *shown)
{
	static const char *const kinds[] = { "objects", "loaders", "buffers" };
	const struct suspect_record *suspect = shown->suspect;
	emit_string_if_set(out, "class", class_name(shown->index, suspect->class_id));
	emit_number(out, "instances", suspect->instances);
	emit_number(out, "retained", suspect->retained);
	emit_key(out, "share");
	text_format(out->text, "%.9f", share_of(shown->leaks, suspect->retained));
	emit_word(out, "status", is_approximate(shown) ? "approximate" : "exact");
	emit_word(out, "kind", kinds[MIN(suspect->kind, SUSPECT_BUFFERS)]);
	emit_number_if_set(out, "outside", suspect->outside);
	emit_string_if_set(out, "captured", class_name(shown->index, suspect->captured));
	emit_true_if_set(out, "mixed", suspect->traits & SUSPECT_MIXED);
	emit_true_if_set(out, "spread", suspect->traits & SUSPECT_SPREAD);
	emit_holder(out, "holder", shown, suspect->holder);
	emit_holder(out, "owner", shown, suspect->owner);
	emit_holder(out, "other_holder", shown, suspect->other_holder);
	emit_holder(out, "thread_local", shown, suspect->thread_local);
	emit_number_if_set(out, "threads", suspect->threads);
	emit_address(out, "example", suspect->example);
	emit_accumulation(out, shown);
	emit_path(out, shown->index, leaks_step(shown->leaks, suspect->first_step),
		  suspect->step_count);
}

void emit_leaks(struct emitter *out, const struct index *index, const struct leaks *leaks)
{
	if (!leaks->were_sought)
		return;
	emit_array(out, "leaks");
	VECTOR_FOR_EACH(suspect, &leaks->suspects)
		EMIT_OBJECT(out, NULL, emit_suspect, &(struct shown){ index, leaks, suspect });
	emit_array_end(out);
}

void leaks_write(struct output *output, const struct leaks *leaks)
{
	if (output->format == FORMAT_TEXT) {
		leaks_text(&output->text, output->index, leaks);
		return;
	}
	output_heading(output, COLUMNS(suspect_columns), NULL);
	VECTOR_FOR_EACH(suspect, &leaks->suspects) {
		struct emitter out =
			emit_row(&output->text, output->format, COLUMNS(suspect_columns));
		emit_suspect(&out, &(struct shown){ output->index, leaks, suspect });
		emit_end(&out);
		output_end_line(output);
	}
}
