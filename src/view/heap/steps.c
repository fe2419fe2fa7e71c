#include "view/heap/steps.h"

#include "heap/refs.h"
#include "view/frames.h"

#define LINE_WIDTH 100

static const struct root_words {
	const char *name;
	const char *phrase;
} root_words[] = {
	[ROOT_CLASS] = { "class", "a class that is in use" },
	[ROOT_FRAME] = { "frame", "a frame" },
	[ROOT_JNI_GLOBAL] = { "jni_global", "a global JNI handle" },
	[ROOT_JNI_LOCAL] = { "jni_local", "a local JNI handle" },
	[ROOT_MONITOR] = { "monitor", "a monitor" },
	[ROOT_THREAD] = { "thread", "the Thread" },
	[ROOT_VM] = { "vm", "the VM itself" },
};

/* A step may come from a saved index, so its numbers are bounded before they choose a word. */
static const struct root_words *words_of_root(const struct step_record *step)
{
	return &root_words[MIN(step->kind, ROOT_VM)];
}

static const char *strength_name(const struct step_record *step)
{
	static const char *const names[] = { [SOFT] = "soft", [FINAL] = "final", [WEAK] = "weak" };
	return names[MIN(step->strength, WEAK)];
}

static const char *part_name(const struct step_record *step)
{
	/* In the order of the bits of enum reference_kind. */
	static const char *const names[] = {
		"field",      "static",    "element",      "class",
		"superclass", "constants", "hidden_class", "dependency"
	};
	return names[MIN(step->kind, COUNT_OF(names) - 1)];
}

static const char *field_name(const struct index *index, const struct step_record *step)
{
	return index_string(index, index_field(index, step->field)->name);
}

void short_class_text(struct text *text, const char *before, const struct index *index,
		      uint32_t class_id)
{
	const char *name = class_name(index, class_id) ?: "?", *dot = strrchr(name, '.');
	text_name(text, before, dot && dot[1] ? dot + 1 : name);
}

void grouped_number_text(struct text *text, const char *before, uint64_t number)
{
	uint64_t unit = 1;
	while (number / unit >= 1000)
		unit *= 1000;
	text_number(text, before, number / unit);
	while (unit /= 1000)
		text_format(text, ",%03u", (unsigned)(number / unit % 1000));
}

static void add_root_text(struct text *text, const struct index *index,
			  const struct step_record *step)
{
	text_name(text, step->traits & STEP_APPROXIMATE ? "~" : "", words_of_root(step)->phrase);
	if (step->stack == NO_ID)
		return;
	if (step->method != NO_ID) {
		text_add(text, " of ");
		method_text(text, index, step->method);
	}
	text_enclosed(text, step->kind == ROOT_THREAD ? " \"" : " in thread \"",
		      index_string(index, index_stack(index, step->stack)->name), '"');
}

static void add_strength(struct text *text, const struct step_record *step)
{
	if (step->strength)
		text_format(text, " (%s)", strength_name(step));
}

void step_text(struct text *text, const struct index *index, const struct step_record *step)
{
	if (step->traits & STEP_FROM_ROOT)
		add_root_text(text, index, step);
	else if (step->field != NO_ID)
		text_name(text, step_is(step, REFERENCE_STATIC) ? "static ." : ".",
			  field_name(index, step));
	else if (step_is(step, REFERENCE_ELEMENT))
		text_format(text, "[%llu]", (unsigned long long)step->element);
	else
		text_format(text, "(its %s)", part_name(step));
	add_strength(text, step);
}

void holder_text(struct text *text, const struct index *index, const struct step_record *step)
{
	if (step->traits & STEP_FROM_ROOT) {
		add_root_text(text, index, step);
		return;
	}
	bool is_of_class = step->mirror_of != NO_ID && !step_is(step, REFERENCE_FIELD);
	short_class_text(text, "", index, is_of_class ? step->mirror_of : step->class_id);
	if (step->field != NO_ID)
		text_name(text, ".", field_name(index, step));
	else if (!step_is(step, REFERENCE_ELEMENT))
		text_format(text, " (its %s)", part_name(step));
	add_strength(text, step);
}

static bool is_hidden(const struct step_record *step)
{
	return step->traits & STEP_IN_COLLECTION && !step->strength;
}

/* The steps after the first that go through the same field, as in a linked list. */
static size_t count_repeats(const struct step_record *steps, size_t count)
{
	size_t next = 1;
	while (next < count && steps->field != NO_ID && steps[next].field == steps->field &&
	       !steps[next].skipped)
		next++;
	return next - 1;
}

static void add_word(struct text *text, struct text *word, size_t *column, int indent)
{
	if (indent && *column + word->count > LINE_WIDTH) {
		text_format(text, "\n%*s", indent - 1, "");
		*column = indent - 1;
	}
	text_add(text, text_string(word));
	text->failed |= word->failed;
	*column += word->count;
	word->count = 0;
}

void folded_path_text(struct text *text, const struct index *index, const struct step_record *steps,
		      size_t count, int indent)
{
	AUTO_TEXT word = { 0 };
	size_t column = indent;
	for (size_t i = 0; i < count; i++) {
		if (steps[i].skipped) {
			grouped_number_text(&word, " -> (", steps[i].skipped);
			text_add(&word, " more steps)");
			add_word(text, &word, &column, indent);
		}
		if (is_hidden(&steps[i]))
			continue;
		text_add(&word, i ? " -> " : "");
		holder_text(&word, index, &steps[i]);
		size_t repeats = count_repeats(&steps[i], count - i);
		if (repeats)
			text_format(&word, " (%zu times)", repeats + 1);
		add_word(text, &word, &column, i ? indent : 0);
		i += repeats;
	}
}

static void emit_root(struct emitter *out, const struct index *index,
		      const struct step_record *step)
{
	emit_string(out, "root", words_of_root(step)->name);
	if (step->stack == NO_ID)
		return;
	const struct stack_record *stack = index_stack(index, step->stack);
	struct method_names names = method_names(index, step->method);
	emit_string_if_set(out, "thread", index_string(index, stack->name));
	emit_number_if_set(out, "tid", stack->tid);
	emit_string_if_set(out, "method_class", names.class_name);
	emit_string_if_set(out, "method", names.name);
}

static void emit_referrer(struct emitter *out, const struct index *index,
			  const struct step_record *step)
{
	emit_address(out, "object", step->object);
	emit_string_if_set(out, "class", class_name(index, step->class_id));
	emit_string_if_set(out, "mirror_of", class_name(index, step->mirror_of));
	emit_string(out, "part", part_name(step));
	if (step->field != NO_ID) {
		emit_string_if_set(out, "field", field_name(index, step));
		emit_string_if_set(out, "declared_in", class_name(index, step->declared_in));
	}
	if (step_is(step, REFERENCE_ELEMENT))
		emit_number(out, "index", step->element);
	emit_string_if_set(out, "strength", strength_name(step));
}

void emit_step(struct emitter *out, const struct index *index, const struct step_record *step)
{
	if (step->traits & STEP_FROM_ROOT)
		emit_root(out, index, step);
	else
		emit_referrer(out, index, step);
	emit_address(out, "target", step->target);
	emit_string_if_set(out, "target_class", class_name(index, step->target_class));
	emit_true_if_set(out, "approximate", step->traits & STEP_APPROXIMATE);
	emit_number_if_set(out, "skipped", step->skipped);
}

void emit_path(struct emitter *out, const struct index *index, const struct step_record *steps,
	       size_t count)
{
	if (!out->json) {
		size_t start = emit_key(out, "path");
		folded_path_text(out->text, index, steps, count, 0);
		text_seal_csv(out->text, start);
		return;
	}
	emit_array(out, "path");
	for (size_t i = 0; i < count; i++)
		EMIT_OBJECT(out, NULL, emit_step, index, &steps[i]);
	emit_array_end(out);
}
