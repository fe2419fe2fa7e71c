#include "query/names.h"
#include "view/frames.h"
#include "view/label.h"

/* clang-format off */
static const char *const address_columns[] = {
	"address", "narrow", "status", "kind", "what", "reason",
	"object", "start", "blob", "size", "offset", "space", "part", "class",
	"field", "declared_in", "injected", "index", "type", "length", "mirror_of", "label",
	"forwarded_to", "method", "descriptor", "bci", "module", "symbol", "file", "line",
	"compile_id", "tier", "osr", "state", "frames", "name", "bytecode", "covers",
	"thread", "tid", "hint", "candidates",
};
/* clang-format on */

struct columns label_columns(void)
{
	return COLUMNS(address_columns);
}

static void add_part(struct emitter *out, const struct answer *answer)
{
	if (answer->part != AT_NOTHING)
		emit_word(out, "part", answer_part_name(answer->part));
}

static void add_object(struct emitter *out, const struct index *index, const struct answer *answer)
{
	const struct class_record *class = index_class(index, answer->class_id);
	const char *name = index_string(index, class->name);
	emit_address(out, "object", answer->extent.start);
	emit_number(out, "size", answer->extent.end - answer->extent.start);
	emit_number(out, "offset", answer_offset(answer));
	emit_string_if_set(out, "space", answer->name);
	add_part(out, answer);
	emit_string_if_set(out, "class", name);
	if (answer_is_field(answer)) {
		const struct field_record *field = index_field(index, answer->field);
		emit_string_if_set(out, "field", index_string(index, field->name));
		emit_string_if_set(out, "declared_in",
				   answer->declared_in == answer->class_id
					   ? name
					   : class_name(index, answer->declared_in));
		emit_true_if_set(out, "injected", field->traits & FIELD_INJECTED);
	} else if (answer->part == AT_ELEMENT) {
		emit_number(out, "index", answer->element);
	}
	emit_string_if_set(out, "type", answer_type(index, answer));
	if (class->element_size)
		emit_number(out, "length", answer->length);
	emit_string_if_set(out, "mirror_of", class_name(index, answer->mirror_of));
	emit_string_if_set(out, "label", answer->label);
}

static void add_heap(struct emitter *out, const struct index *index, const struct answer *answer)
{
	emit_string_if_set(out, "space", answer->name);
	emit_string_if_set(out, "class", class_name(index, answer->class_id));
	emit_address_if_set(out, "forwarded_to", answer->forwarded_to);
}

/* The columns after `class` that name a method, and with `has_bci` a place in it. */
static void add_method(struct emitter *out, const struct index *index, uint32_t method, int32_t bci,
		       bool has_bci)
{
	struct method_names names = method_names(index, method);
	emit_string_if_set(out, "method", names.name);
	emit_string_if_set(out, "descriptor", names.descriptor);
	if (method == NO_ID || !has_bci)
		return;
	emit_signed(out, "bci", bci);
	emit_string_if_set(out, "file", names.file);
	emit_number_if_set(out, "line", method_line(index, method, bci));
}

static void add_compiled(struct emitter *out, const struct index *index,
			 const struct answer *answer)
{
	if (answer->code == NO_ID)
		return;
	const struct code_record *code = index_code(index, answer->code);
	emit_address_if_set(out, "blob", code->blob);
	add_part(out, answer);
	if (!out->json) {
		/* CSV has no nesting, so the innermost frame gets columns of its own. */
		struct scope_record frame = { .method = code->method };
		if (answer->scope != NO_ID)
			frame = *index_scope(index, answer->scope);
		emit_string_if_set(out, "class", method_names(index, frame.method).class_name);
		add_method(out, index, frame.method, frame.bci, answer->scope != NO_ID);
	}
	emit_number(out, "compile_id", code->compile_id);
	if (code_has_tier(code))
		emit_number(out, "tier", code->tier);
	emit_bool(out, "osr", code->osr_entry != 0);
	emit_word(out, "state", answer->freed ? "freed" : code_state_name(code));
	emit_frames(out, index, code, answer->scope);
}

static void add_routine(struct emitter *out, const struct index *index, const struct answer *answer)
{
	emit_address(out, "start", answer->extent.start);
	emit_address_if_set(out, "blob", answer->blob);
	emit_number(out, "offset", answer_offset(answer));
	if (answer->method != NO_ID) {
		emit_string_if_set(out, "class", method_names(index, answer->method).class_name);
		add_method(out, index, answer->method, answer->bci, true);
		emit_interpreted_frame(out, index, answer->method, answer->bci);
	}
	emit_string_if_set(out, "name", answer->name);
	emit_string_if_set(out, "bytecode", answer->bytecode);
}

static void add_metadata(struct emitter *out, const struct index *index,
			 const struct answer *answer)
{
	emit_address(out, "start", answer->extent.start);
	emit_number(out, "offset", answer_offset(answer));
	emit_string_if_set(out, "class",
			   answer->method != NO_ID ? method_names(index, answer->method).class_name
						   : class_name(index, answer->class_id));
	emit_string_if_set(out, "field", answer->name);
	add_method(out, index, answer->method, answer->bci, answer->bci >= 0);
}

static void add_gc(struct emitter *out, const struct answer *answer)
{
	emit_string_if_set(out, "name", answer->name);
	if (!answer->covers.end)
		return;
	if (out->json) {
		EMIT_OBJECT(out, "covers", emit_range, answer->covers);
	} else {
		emit_address(out, "covers", answer->covers.start);
		text_address(out->text, "-", answer->covers.end);
	}
}

static void add_native(struct emitter *out, const struct index *index, const struct answer *answer)
{
	bool is_allocated = range_contains(answer->allocation, answer->address);
	emit_address_if_set(out, "object", answer->owner);
	if (answer->allocation.end) {
		emit_address(out, "start", answer->allocation.start);
		emit_number(out, "size", range_size(answer->allocation));
	}
	if (answer->module || answer->name)
		emit_number(out, "offset", answer_offset(answer));
	else if (is_allocated)
		emit_number(out, "offset", allocation_offset(answer));
	add_part(out, answer);
	if (answer->is_buffer) {
		emit_string_if_set(out, "class", class_name(index, answer->class_id));
		emit_number(out, "index", allocation_offset(answer));
	}
	emit_string_if_set(out, "module", answer->module);
	AUTO_FREE char *demangled = answer->name ? demangle(answer->name) : NULL;
	emit_string_if_set(out, "symbol", demangled ? demangled : answer->name);
	emit_string_if_set(out, "file", answer->file);
	emit_number_if_set(out, "line", answer->line);
}

/* Every column between `narrow` and `hint`. */
static void add_answer(struct emitter *out, const struct index *index, const struct answer *answer)
{
	emit_word(out, "status", answer_status_name(answer->status));
	emit_word(out, "kind", answer_kind_name(answer->kind));
	emit_string_if_set(out, "what", answer->what);
	emit_string_if_set(out, "reason", answer->reason);
	switch (answer->kind) {
	case KIND_OBJECT:
		add_object(out, index, answer);
		break;
	case KIND_HEAP:
		add_heap(out, index, answer);
		break;
	case KIND_COMPILED:
		add_compiled(out, index, answer);
		break;
	case KIND_INTERPRETER:
	case KIND_STUB:
		add_routine(out, index, answer);
		break;
	case KIND_METADATA:
		add_metadata(out, index, answer);
		break;
	case KIND_GC:
		add_gc(out, answer);
		break;
	case KIND_NATIVE:
		add_native(out, index, answer);
		break;
	default:
		break;
	}
	if (answer->thread != NO_ID) {
		const struct thread_record *thread = index_thread(index, answer->thread);
		emit_string_if_set(out, "thread", index_string(index, thread->name));
		emit_number_if_set(out, "tid", thread->tid);
	}
}

static void add_candidates(struct emitter *out, const struct index *index,
			   const struct label *label)
{
	if (!out->json) {
		size_t start = emit_key(out, "candidates");
		label_candidates_text(out->text, index, label);
		text_seal_csv(out->text, start);
		return;
	}
	emit_array(out, "candidates");
	for (unsigned i = 0; i < label->candidate_count; i++) {
		emit_object(out, NULL);
		emit_address(out, "address", label->candidates[i].address);
		add_answer(out, index, &label->candidates[i]);
		emit_object_end(out);
	}
	emit_array_end(out);
}

void emit_label_members(struct emitter *out, const struct index *index, const struct label *label)
{
	emit_address(out, "address", label->answer.address);
	if (label->has_narrow)
		emit_address(out, "narrow", label->narrow);
	add_answer(out, index, &label->answer);
	if (label->candidate_count) {
		emit_string(out, "hint", label_hint(label));
		add_candidates(out, index, label);
	}
}

void label_row(struct text *text, enum format format, const struct index *index,
	       const struct label *label)
{
	struct emitter out = emit_row(text, format, label_columns());
	emit_label_members(&out, index, label);
	emit_end(&out);
}

void emit_label(struct emitter *out, const char *key, const struct index *index,
		const struct label *label)
{
	if (out->json) {
		EMIT_OBJECT(out, key, emit_label_members, index, label);
		return;
	}
	AUTO_TEXT json = { 0 };
	label_row(&json, FORMAT_JSON, index, label);
	emit_json(out, key, &json);
}
