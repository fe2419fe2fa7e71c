#include "view/frames.h"

#include "index/chains.h"
#include "index/resolve.h"

#define TIER_C2 4

void method_text(struct text *text, const struct index *index, uint32_t method)
{
	if (method == NO_ID) {
		text_add(text, "(unknown method)");
		return;
	}
	struct method_names names = method_names(index, method);
	text_name(text, "", names.class_name);
	text_name(text, ".", names.name);
}

void bytecode_text(struct text *text, const struct index *index, uint32_t method, int32_t bci)
{
	method_text(text, index, method);
	const char *file = method_names(index, method).file;
	uint32_t line = method_line(index, method, bci);
	if (file && *file)
		text_name(text, "(", file);
	if (line)
		text_number(text, ":", line);
	if (file && *file)
		text_char(text, ')');
	text_signed(text, " bci ", bci);
}

void frames_text(struct text *text, const struct index *index, const struct code_record *code,
		 uint32_t scope)
{
	if (scope == NO_ID) {
		method_text(text, index, code->method);
		return;
	}
	const struct scope_record *frame = index_scope(index, scope);
	bytecode_text(text, index, frame->method, frame->bci);
	FOR_EACH_SCOPE(caller, index, caller_scope(index, scope)) {
		frame = index_scope(index, caller);
		text_add(text, " < ");
		method_text(text, index, frame->method);
		uint32_t line = method_line(index, frame->method, frame->bci);
		if (line)
			text_number(text, ":", line);
		else
			text_signed(text, " bci ", frame->bci);
	}
}

void emit_method_names(struct emitter *out, const struct method_names *names)
{
	emit_string_if_set(out, "class", names->class_name);
	emit_string_if_set(out, "method", names->name);
	emit_string_if_set(out, "descriptor", names->descriptor);
}

/* Takes NULL for `bci` where only the method is known. */
static void add_frame(struct emitter *out, const struct index *index, const char *kind,
		      uint32_t method, const int32_t *bci)
{
	struct method_names names = method_names(index, method);
	emit_object(out, NULL);
	emit_word(out, "kind", kind);
	emit_method_names(out, &names);
	if (bci)
		emit_signed(out, "bci", *bci);
	emit_string_if_set(out, "file", names.file);
	emit_number_if_set(out, "line", bci ? method_line(index, method, *bci) : 0);
	emit_object_end(out);
}

void emit_frames(struct emitter *out, const struct index *index, const struct code_record *code,
		 uint32_t scope)
{
	if (!out->json) {
		size_t start = emit_key(out, "frames");
		frames_text(out->text, index, code, scope);
		text_seal_csv(out->text, start);
		return;
	}
	emit_array(out, "frames");
	if (scope == NO_ID)
		add_frame(out, index, "compiled", code->method, NULL);
	FOR_EACH_SCOPE(id, index, scope) {
		const struct scope_record *frame = index_scope(index, id);
		add_frame(out, index, frame->caller == NO_ID ? "compiled" : "inlined",
			  frame->method, &frame->bci);
	}
	emit_array_end(out);
}

void emit_interpreted_frame(struct emitter *out, const struct index *index, uint32_t method,
			    int32_t bci)
{
	if (!out->json) {
		size_t start = emit_key(out, "frames");
		bytecode_text(out->text, index, method, bci);
		text_seal_csv(out->text, start);
		return;
	}
	emit_array(out, "frames");
	add_frame(out, index, "interpreted", method, &bci);
	emit_array_end(out);
}

const char *top_compiler_name(const struct index *index)
{
	uint32_t traits = index_vm(index)->traits;
	return traits & VM_USES_JVMCI ? "JVMCI" : traits & VM_HOSTS_JVMCI ? "C2 or JVMCI" : "C2";
}

void compilation_text(struct text *text, const struct index *index, const struct code_record *code)
{
	if (code->tier == 0)
		text_add(text, "native wrapper");
	else if (code->tier == TIER_C2)
		text_add(text, top_compiler_name(index));
	else if (!code_has_tier(code))
		text_add(text, "C1");
	else
		text_number(text, "C1 tier ", code->tier);
	text_number(text, ", compile ", code->compile_id);
	if (code->osr_entry)
		text_add(text, ", OSR");
	if (code->osr_entry && code->osr_bci >= 0)
		text_number(text, " at bci ", code->osr_bci);
	if (code->state != CODE_IN_USE)
		text_name(text, ", ", code_state_name(code));
}
