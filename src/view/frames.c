#include "view/frames.h"

#include "index/resolve.h"
#include "query/names.h"
#include "view/row.h"

#define TIER_C2 4

#define FRAME_COLUMNS(X) X(kind) X(class) X(method) X(descriptor) X(bci) X(file) X(line)
enum {
	FRAME_COLUMNS(COLUMN_NUMBER)
};
static const char *const frame_columns[] = { FRAME_COLUMNS(COLUMN_NAME) };

static uint32_t line_of(const struct index *index, uint32_t method, int32_t bci)
{
	return method == NO_ID ? 0 : method_line(index, method, bci);
}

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
	uint32_t line = line_of(index, method, bci);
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
	while ((scope = caller_scope(index, scope)) != NO_ID) {
		frame = index_scope(index, scope);
		text_add(text, " < ");
		method_text(text, index, frame->method);
		uint32_t line = line_of(index, frame->method, frame->bci);
		if (line)
			text_number(text, ":", line);
		else
			text_signed(text, " bci ", frame->bci);
	}
}

static void frame_json(struct text *text, const struct index *index, const char *kind,
		       struct scope_record frame, bool has_bci)
{
	struct row row = row_begin(text, FORMAT_JSON, COLUMNS(frame_columns));
	struct method_names names = method_names(index, frame.method);
	row_string(&row, COLUMN_kind, kind);
	row_string(&row, COLUMN_class, names.class_name);
	row_string(&row, COLUMN_method, names.name);
	row_string(&row, COLUMN_descriptor, names.descriptor);
	if (has_bci)
		row_number(&row, COLUMN_bci, frame.bci);
	row_string(&row, COLUMN_file, names.file);
	uint32_t line = has_bci ? line_of(index, frame.method, frame.bci) : 0;
	if (line)
		row_number(&row, COLUMN_line, line);
	row_end(&row);
}

void row_frames(struct row *row, unsigned column, const struct index *index,
		const struct code_record *code, uint32_t scope)
{
	struct text *text = row->text;
	row_column(row, column);
	if (!row->json) {
		size_t start = text->count;
		frames_text(text, index, code, scope);
		text_seal_csv(text, start);
		return;
	}
	text_char(text, '[');
	if (scope == NO_ID)
		frame_json(text, index, "compiled", (struct scope_record){ code->method, 0, NO_ID },
			   false);
	for (uint32_t id = scope; id != NO_ID; id = caller_scope(index, id)) {
		if (id != scope)
			text_char(text, ',');
		const struct scope_record *frame = index_scope(index, id);
		frame_json(text, index, frame->caller == NO_ID ? "compiled" : "inlined", *frame,
			   true);
	}
	text_char(text, ']');
}

void row_interpreted_frame(struct row *row, unsigned column, const struct index *index,
			   uint32_t method, int32_t bci)
{
	struct text *text = row->text;
	row_column(row, column);
	size_t start = text->count;
	if (row->json) {
		text_char(text, '[');
		frame_json(text, index, "interpreted", (struct scope_record){ method, bci, NO_ID },
			   true);
		text_char(text, ']');
	} else {
		bytecode_text(text, index, method, bci);
		text_seal_csv(text, start);
	}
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
