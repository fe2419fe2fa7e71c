#include <inttypes.h>

#include "query/names.h"
#include "view/frames.h"
#include "view/label.h"

static void add_if_known(struct text *text, const char *before, const char *raw)
{
	if (raw && *raw)
		text_name(text, before, raw);
}

static void add_space(struct text *text, const struct answer *answer)
{
	if (answer->name)
		text_enclosed(text, " (", answer->name, ')');
}

/* "+16 in the 40-byte object at 0xfd673b50" */
static void add_place(struct text *text, const struct answer *answer, const char *noun)
{
	text_number(text, "+", answer_offset(answer));
	text_number(text, " in the ", answer->extent.end - answer->extent.start);
	text_add(text, "-byte ");
	text_add(text, noun);
	text_address(text, " at ", answer->extent.start);
}

static void add_thread(struct text *text, const struct index *index, const struct answer *answer)
{
	if (answer->thread == NO_ID)
		return;
	const struct thread_record *thread = index_thread(index, answer->thread);
	text_add(text, " of thread");
	if (thread->name)
		text_enclosed(text, " \"", index_string(index, thread->name), '"');
	if (thread->tid)
		text_number(text, " tid ", thread->tid);
}

static void add_object_name(struct text *text, const struct index *index,
			    const struct answer *answer)
{
	if (answer_is_field(answer)) {
		add_if_known(text, "",
			     class_name(index, answer->part == AT_STATIC ? answer->declared_in
									 : answer->class_id));
		text_name(text, ".", index_string(index, index_field(index, answer->field)->name));
		return;
	}
	add_if_known(text, "", class_name(index, answer->class_id));
	add_if_known(text, " ", answer_part_name(answer->part));
	add_if_known(text, " ", answer->what);
}

static void add_field_details(struct text *text, const struct index *index,
			      const struct answer *answer)
{
	const struct field_record *field = index_field(index, answer->field);
	bool is_static = answer->part == AT_STATIC;
	text_add(text, is_static ? "static " : "");
	text_name(text, field->traits & FIELD_INJECTED ? "injected " : "",
		  index_string(index, field->type));
	if (!is_static && answer->declared_in != answer->class_id)
		add_if_known(text, ", declared in ", class_name(index, answer->declared_in));
	text_add(text, ", ");
}

void watch_label_text(struct text *text, const struct answer *answer)
{
	if (answer->label)
		text_enclosed(text, " \"", answer->label, '"');
}

static void add_object_details(struct text *text, const struct index *index,
			       const struct answer *answer)
{
	if (answer->part == AT_ELEMENT) {
		text_number(text, " ", answer->element);
		text_number(text, " of ", answer->length);
	}
	text_add(text, "  ");
	if (answer_is_field(answer))
		add_field_details(text, index, answer);
	add_place(text, answer, "object");
	watch_label_text(text, answer);
	add_space(text, answer);
	add_if_known(text, ", the mirror of ", class_name(index, answer->mirror_of));
}

static void add_metadata_name(struct text *text, const struct index *index,
			      const struct answer *answer)
{
	text_name(text, "", answer->what ? answer->what : "metadata");
	add_if_known(text, ".", answer->name);
	if (answer->method != NO_ID) {
		text_add(text, " of ");
		if (answer->bci >= 0)
			bytecode_text(text, index, answer->method, answer->bci);
		else
			method_text(text, index, answer->method);
	} else {
		add_if_known(text, " of ", class_name(index, answer->class_id));
	}
}

static void add_buffer_name(struct text *text, const struct index *index,
			    const struct answer *answer)
{
	text_add(text, answer->module ? "mapped buffer" : "direct buffer");
	if (answer->owner) {
		add_if_known(text, " of ", class_name(index, answer->class_id));
		text_address(text, " @", answer->owner);
	} else {
		text_add(text, " that awaits its cleaner");
	}
}

static const char *malloc_name(const char *what)
{
	static const char *const names[][2] = {
		{ "malloc_used", "malloc chunk" },
		{ "malloc_free", "free malloc chunk" },
		{ "malloc_reserve", "room for a malloc arena to grow" },
	};
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (!strcmp(what, names[i][0]))
			return names[i][1];
	return "malloc arena";
}

static void add_allocation(struct text *text, const struct answer *answer)
{
	if (answer->part == AT_HEADER)
		text_add(text, "  in the header of the ");
	else
		text_format(text, "  +%" PRIu64 " in the ", allocation_offset(answer));
	text_number(text, "", range_size(answer->allocation));
	text_address(text, " bytes at ", answer->allocation.start);
	add_if_known(text, ", of ", answer->module);
}

static void add_native_name(struct text *text, const struct index *index,
			    const struct answer *answer)
{
	if (answer->is_buffer) {
		add_buffer_name(text, index, answer);
		return;
	}
	if (answer->is_of_moment) {
		text_add(text, malloc_name(answer->what));
		return;
	}
	AUTO_FREE char *demangled = answer->name ? demangle(answer->name) : NULL;
	text_name(text, "", demangled ?: answer->name ?: answer->module ?: "native memory");
}

static void add_native_line(struct text *text, const struct answer *answer)
{
	if (answer->file) {
		text_name(text, " at ", answer->file);
		text_number(text, ":", answer->line);
	}
}

static void add_name(struct text *text, const struct index *index, const struct answer *answer)
{
	if (answer->status != STATUS_EXACT)
		text_char(text, answer->status == STATUS_APPROXIMATE ? '~' : '?');
	switch (answer->kind) {
	case KIND_OBJECT:
		add_object_name(text, index, answer);
		break;
	case KIND_COMPILED:
		frames_text(text, index, index_code(index, answer->code), answer->scope);
		break;
	case KIND_INTERPRETER:
		if (answer->method != NO_ID) {
			bytecode_text(text, index, answer->method, answer->bci);
			text_add(text, ", ");
		}
		text_add(text, "interpreter");
		add_if_known(text, " ", answer->bytecode ? answer->bytecode : answer->name);
		break;
	case KIND_STUB:
		text_add(text, answer->what ? "code cache" : "stub");
		add_if_known(text, " ", answer->what ? answer->what : answer->name);
		break;
	case KIND_METADATA:
		add_metadata_name(text, index, answer);
		break;
	case KIND_GC:
		text_name(text, "", answer->what ? answer->what : "collector data");
		add_if_known(text, " ", answer->name);
		break;
	case KIND_NATIVE:
		add_native_name(text, index, answer);
		break;
	default:
		text_add(text, answer_kind_name(answer->kind));
		add_if_known(text, " ", answer->what);
		add_if_known(text, " ", class_name(index, answer->class_id));
	}
	add_thread(text, index, answer);
}

static void add_details(struct text *text, const struct index *index, const struct answer *answer)
{
	switch (answer->kind) {
	case KIND_OBJECT:
		add_object_details(text, index, answer);
		break;
	case KIND_HEAP:
		if (answer->forwarded_to)
			text_address(text, " to ", answer->forwarded_to);
		add_space(text, answer);
		break;
	case KIND_COMPILED:
		text_add(text, "  ");
		compilation_text(text, index, index_code(index, answer->code));
		text_add(text, answer->freed ? ", since freed" : "");
		if (answer->part != AT_CODE)
			add_if_known(text, ", in its ", answer_part_name(answer->part));
		break;
	case KIND_INTERPRETER:
		text_add(text, "  ");
		add_place(text, answer, answer->bytecode ? "template" : "codelet");
		break;
	case KIND_STUB:
	case KIND_METADATA:
		text_number(text, "  +", answer_offset(answer));
		text_address(text, " from ", answer->extent.start);
		break;
	case KIND_GC:
		if (answer->covers.end) {
			text_address(text, "  covers ", answer->covers.start);
			text_address(text, "-", answer->covers.end);
		}
		break;
	case KIND_STACK:
		text_number(text, "  ", answer->extent.end - answer->address);
		text_address(text, " bytes below ", answer->extent.end);
		break;
	case KIND_NATIVE:
		if (answer->allocation.end)
			add_allocation(text, answer);
		else if (answer->name || answer->module)
			text_address(text, "+", answer_offset(answer));
		add_native_line(text, answer);
		add_if_known(text, "  ", answer->name ? answer->module : NULL);
		break;
	default:
		break;
	}
}

static void add_answer(struct text *text, const struct index *index, const struct answer *answer)
{
	add_name(text, index, answer);
	add_details(text, index, answer);
	/* Most compiled code has no line record (PcDesc) of its own, so the ~ needs no reason. */
	if (answer->kind != KIND_COMPILED || answer->status == STATUS_UNKNOWN)
		add_if_known(text, "; ", answer->reason);
}

void label_name(struct text *text, const struct index *index, const struct answer *answer)
{
	add_name(text, index, answer);
	add_native_line(text, answer);
}

const char *label_hint(const struct label *label)
{
	if (is_one_narrow_oop(label->answer.address))
		return "this may be a compressed oop, which --narrow decodes";
	return "this may be two compressed oops read as one 64-bit word; --narrow decodes each "
	       "half";
}

void label_candidates_text(struct text *text, const struct index *index, const struct label *label)
{
	for (unsigned i = 0; i < label->candidate_count; i++) {
		text_address(text, i ? " and " : "", label->candidates[i].address);
		text_char(text, ' ');
		add_answer(text, index, &label->candidates[i]);
	}
}

void label_text(struct text *text, const struct index *index, const struct label *label)
{
	add_answer(text, index, &label->answer);
	if (label->candidate_count) {
		text_name(text, "  hint: ", label_hint(label));
		text_add(text, ": ");
		label_candidates_text(text, index, label);
	}
}
