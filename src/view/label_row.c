#include "query/names.h"
#include "view/frames.h"
#include "view/label.h"
#include "view/row.h"

/* clang-format off */
#define ADDRESS_COLUMNS(X) \
	X(address) X(narrow) X(status) X(kind) X(what) X(reason) \
	X(object) X(start) X(blob) X(size) X(offset) X(space) X(part) X(class) \
	X(field) X(declared_in) X(injected) X(index) X(type) X(length) X(mirror_of) X(label) \
	X(forwarded_to) X(method) X(descriptor) X(bci) X(module) X(symbol) X(file) X(line) \
	X(compile_id) X(tier) X(osr) X(state) X(frames) X(name) X(bytecode) X(covers) \
	X(thread) X(tid) X(hint) X(candidates)
/* clang-format on */

enum {
	ADDRESS_COLUMNS(COLUMN_NUMBER)
};
static const char *const address_columns[] = { ADDRESS_COLUMNS(COLUMN_NAME) };

struct columns label_columns(void)
{
	return COLUMNS(address_columns);
}

static void add_offset(struct row *row, const struct answer *answer)
{
	row_column(row, COLUMN_offset);
	text_number(row->text, "", answer_offset(answer));
}

static void add_part(struct row *row, const struct answer *answer)
{
	if (answer->part != AT_NOTHING)
		row_string(row, COLUMN_part, answer_part_name(answer->part));
}

static void add_object(struct row *row, const struct index *index, const struct answer *answer)
{
	row_address(row, COLUMN_object, answer->extent.start);
	row_number(row, COLUMN_size, (int64_t)(answer->extent.end - answer->extent.start));
	add_offset(row, answer);
	row_string(row, COLUMN_space, answer->name);
	add_part(row, answer);
	row_string(row, COLUMN_class, class_name(index, answer->class_id));
	if (answer_is_field(answer)) {
		const struct field_record *field = index_field(index, answer->field);
		row_string(row, COLUMN_field, index_string(index, field->name));
		row_string(row, COLUMN_declared_in, class_name(index, answer->declared_in));
		if (field->traits & FIELD_INJECTED)
			row_bool(row, COLUMN_injected, true);
	} else if (answer->part == AT_ELEMENT) {
		row_number(row, COLUMN_index, (int64_t)answer->element);
	}
	row_string(row, COLUMN_type, answer_type(index, answer));
	if (index_class(index, answer->class_id)->element_size)
		row_number(row, COLUMN_length, (int64_t)answer->length);
	row_string(row, COLUMN_mirror_of, class_name(index, answer->mirror_of));
	row_string(row, COLUMN_label, answer->label);
}

static void add_heap(struct row *row, const struct index *index, const struct answer *answer)
{
	row_string(row, COLUMN_space, answer->name);
	row_string(row, COLUMN_class, class_name(index, answer->class_id));
	if (answer->forwarded_to)
		row_address(row, COLUMN_forwarded_to, answer->forwarded_to);
}

/* The columns after `class` that name a method, and with `has_bci` a place in it. */
static void add_method(struct row *row, const struct index *index, uint32_t method, int32_t bci,
		       bool has_bci)
{
	struct method_names names = method_names(index, method);
	row_string(row, COLUMN_method, names.name);
	row_string(row, COLUMN_descriptor, names.descriptor);
	if (method == NO_ID || !has_bci)
		return;
	row_number(row, COLUMN_bci, bci);
	row_string(row, COLUMN_file, names.file);
	uint32_t line = method_line(index, method, bci);
	if (line)
		row_number(row, COLUMN_line, line);
}

static void add_compiled(struct row *row, const struct index *index, const struct answer *answer)
{
	if (answer->code == NO_ID)
		return;
	const struct code_record *code = index_code(index, answer->code);
	if (code->blob)
		row_address(row, COLUMN_blob, code->blob);
	add_part(row, answer);
	if (!row->json) {
		/* CSV has no nesting, so the innermost frame gets columns of its own. */
		struct scope_record frame = { .method = code->method };
		if (answer->scope != NO_ID)
			frame = *index_scope(index, answer->scope);
		row_string(row, COLUMN_class, method_names(index, frame.method).class_name);
		add_method(row, index, frame.method, frame.bci, answer->scope != NO_ID);
	}
	row_number(row, COLUMN_compile_id, code->compile_id);
	if (code_has_tier(code))
		row_number(row, COLUMN_tier, code->tier);
	row_bool(row, COLUMN_osr, code->osr_entry != 0);
	row_string(row, COLUMN_state, answer->freed ? "freed" : code_state_name(code));
	row_frames(row, COLUMN_frames, index, code, answer->scope);
}

static void add_routine(struct row *row, const struct index *index, const struct answer *answer)
{
	row_address(row, COLUMN_start, answer->extent.start);
	if (answer->blob)
		row_address(row, COLUMN_blob, answer->blob);
	add_offset(row, answer);
	if (answer->method != NO_ID) {
		row_string(row, COLUMN_class, method_names(index, answer->method).class_name);
		add_method(row, index, answer->method, answer->bci, true);
		row_interpreted_frame(row, COLUMN_frames, index, answer->method, answer->bci);
	}
	row_string(row, COLUMN_name, answer->name);
	row_string(row, COLUMN_bytecode, answer->bytecode);
}

static void add_metadata(struct row *row, const struct index *index, const struct answer *answer)
{
	row_address(row, COLUMN_start, answer->extent.start);
	add_offset(row, answer);
	row_string(row, COLUMN_class,
		   answer->method != NO_ID ? method_names(index, answer->method).class_name
					   : class_name(index, answer->class_id));
	row_string(row, COLUMN_field, answer->name);
	add_method(row, index, answer->method, answer->bci, answer->bci >= 0);
}

static void add_gc(struct row *row, const struct answer *answer)
{
	row_string(row, COLUMN_name, answer->name);
	if (!answer->covers.end)
		return;
	row_column(row, COLUMN_covers);
	text_address(row->text, row->json ? "{\"start\":\"" : "", answer->covers.start);
	text_address(row->text, row->json ? "\",\"end\":\"" : "-", answer->covers.end);
	text_add(row->text, row->json ? "\"}" : "");
}

static void add_native(struct row *row, const struct answer *answer)
{
	if (answer->module || answer->name)
		add_offset(row, answer);
	row_string(row, COLUMN_module, answer->module);
	AUTO_FREE char *demangled = answer->name ? demangle(answer->name) : NULL;
	row_string(row, COLUMN_symbol, demangled ? demangled : answer->name);
	row_string(row, COLUMN_file, answer->file);
	if (answer->line)
		row_number(row, COLUMN_line, answer->line);
}

/* Every column between `narrow` and `hint`. */
static void add_answer(struct row *row, const struct index *index, const struct answer *answer)
{
	row_string(row, COLUMN_status, answer_status_name(answer->status));
	row_string(row, COLUMN_kind, answer_kind_name(answer->kind));
	row_string(row, COLUMN_what, answer->what);
	row_string(row, COLUMN_reason, answer->reason);
	switch (answer->kind) {
	case KIND_OBJECT:
		add_object(row, index, answer);
		break;
	case KIND_HEAP:
		add_heap(row, index, answer);
		break;
	case KIND_COMPILED:
		add_compiled(row, index, answer);
		break;
	case KIND_INTERPRETER:
	case KIND_STUB:
		add_routine(row, index, answer);
		break;
	case KIND_METADATA:
		add_metadata(row, index, answer);
		break;
	case KIND_GC:
		add_gc(row, answer);
		break;
	case KIND_NATIVE:
		add_native(row, answer);
		break;
	default:
		break;
	}
	if (answer->thread != NO_ID) {
		const struct thread_record *thread = index_thread(index, answer->thread);
		row_string(row, COLUMN_thread, index_string(index, thread->name));
		if (thread->tid)
			row_number(row, COLUMN_tid, thread->tid);
	}
}

static void add_candidates(struct row *row, const struct index *index, const struct label *label)
{
	row_column(row, COLUMN_candidates);
	if (!row->json) {
		size_t start = row->text->count;
		label_candidates_text(row->text, index, label);
		text_seal_csv(row->text, start);
		return;
	}
	for (unsigned i = 0; i < label->candidate_count; i++) {
		text_char(row->text, i ? ',' : '[');
		struct row candidate = row_begin(row->text, FORMAT_JSON, row->columns);
		row_address(&candidate, COLUMN_address, label->candidates[i].address);
		add_answer(&candidate, index, &label->candidates[i]);
		row_end(&candidate);
	}
	text_char(row->text, ']');
}

void label_row(struct text *text, enum format format, const struct index *index,
	       const struct label *label)
{
	struct row row = row_begin(text, format, label_columns());
	row_address(&row, COLUMN_address, label->answer.address);
	if (label->has_narrow)
		row_address(&row, COLUMN_narrow, label->narrow);
	add_answer(&row, index, &label->answer);
	if (label->candidate_count) {
		row_string(&row, COLUMN_hint, label_hint(label));
		add_candidates(&row, index, label);
	}
	row_end(&row);
}
