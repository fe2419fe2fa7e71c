#include "view/trace/profile_cells.h"

#include "query/names.h"
#include "view/frames.h"
#include "view/label.h"

#define MAX_FOLDED_FRAMES 512

bool cell_begin(const struct cells *cells, const char *name, bool present)
{
	if (cells->heading)
		text_add(cells->text, name);
	if (cells->heading || !present) {
		text_add(cells->text, cells->format == FORMAT_CSV ? "," : "");
		return false;
	}
	if (cells->format == FORMAT_JSON) {
		text_name(cells->text, "\"", name);
		text_add(cells->text, "\":");
	}
	return true;
}

void cell_end(const struct cells *cells)
{
	text_char(cells->text, ',');
}

void cell_string(const struct cells *cells, const char *name, const char *raw)
{
	if (cell_begin(cells, name, raw && *raw)) {
		(cells->format == FORMAT_JSON ? text_json : text_csv)(cells->text, raw);
		cell_end(cells);
	}
}

void cell_number(const struct cells *cells, const char *name, bool present, uint64_t value)
{
	if (cell_begin(cells, name, present)) {
		text_number(cells->text, "", value);
		cell_end(cells);
	}
}

void cell_address(const struct cells *cells, const char *name, uint64_t address)
{
	const char *quote = cells->format == FORMAT_JSON ? "\"" : "";
	if (cell_begin(cells, name, address)) {
		text_address(cells->text, quote, address);
		text_add(cells->text, quote);
		cell_end(cells);
	}
}

/* What stands for an address that the key does not apply to: "(stack)", "(heap: tlab)". */
static void add_bucket(struct text *text, const struct answer *answer, const char *detail)
{
	text_name(text, answer->status == STATUS_UNKNOWN ? "(unknown " : "(",
		  answer_kind_name(answer->kind));
	if (detail)
		text_name(text, ": ", detail);
	text_char(text, ')');
}

void data_cells(const struct cells *cells, const struct answer *data)
{
	const struct index *index = cells->index;
	bool by_field = cells->keys & BY_FIELD,
	     by_class = cells->keys & (BY_CLASS | BY_FIELD | BY_OBJECT);
	bool is_object = data->kind == KIND_OBJECT;
	/* People think of a static field as their class's, not java.lang.Class's. */
	bool is_static =
		data->part == AT_STATIC && answer_is_field(data) && !(cells->keys & BY_OBJECT);
	const char *class =
		is_object ? class_name(index, is_static ? data->declared_in : data->class_id)
			  : NULL;
	const char *field = answer_is_field(data)
				    ? index_string(index, index_field(index, data->field)->name)
				    : NULL;
	const char *part = is_object ? answer_part_name(data->part) : NULL;
	const char *what = (by_field || data->kind == KIND_GC) && !is_object ? data->what : NULL;

	if (cells->format != FORMAT_TEXT) {
		cell_string(cells, "kind", answer_kind_name(data->kind));
		cell_string(cells, "status", data->status == STATUS_UNKNOWN ? "unknown" : NULL);
		if (by_class)
			cell_string(cells, "class", class);
		if (cells->keys & BY_OBJECT)
			cell_string(cells, "label", data->label);
		if (by_field) {
			cell_string(cells, "part", part);
			cell_string(cells, "field", field);
			cell_string(cells, "declared_in",
				    field ? class_name(index, data->declared_in) : NULL);
		}
		if (by_class)
			cell_string(cells, "what", what);
	} else if (!by_class) {
		text_name(cells->text, data->status == STATUS_UNKNOWN ? "unknown " : "",
			  answer_kind_name(data->kind));
	} else if (!is_object) {
		add_bucket(cells->text, data, what);
	} else {
		text_name(cells->text, "", class);
		if (cells->keys & BY_OBJECT)
			watch_label_text(cells->text, data);
		if (by_field)
			text_name(cells->text, field ? "." : " ", field ? field : part);
		if (by_field && field && !is_static && data->declared_in != data->class_id) {
			text_name(cells->text, " (of ", class_name(index, data->declared_in));
			text_char(cells->text, ')');
		}
	}
}

/* The innermost method of the code, and the line in it. */
struct place {
	uint32_t method;
	struct method_names names;
	uint32_t line;
};

static struct place place_of(const struct index *index, const struct answer *code)
{
	struct place place = { .method = NO_ID };
	if (code->scope != NO_ID) {
		const struct scope_record *scope = index_scope(index, code->scope);
		place.method = scope->method;
		place.line = method_line(index, scope->method, scope->bci);
	} else if (code->code != NO_ID) {
		place.method = index_code(index, code->code)->method;
	} else if (code->kind == KIND_INTERPRETER) {
		place.method = code->method;
		place.line = method_line(index, code->method, code->bci);
	}
	place.names = method_names(index, place.method);
	if (code->kind == KIND_NATIVE) {
		place.names.file = code->file;
		place.line = code->line;
	}
	return place;
}

void seal_folded_frame(struct text *text, size_t start)
{
	for (size_t i = start; i < text->count; i++)
		if (text->items[i] == ';')
			text->items[i] = ':';
	text_char(text, ';');
}

static void add_place_text(const struct cells *cells, const struct answer *code,
			   const struct place *place, const char *symbol)
{
	struct text *text = cells->text;
	size_t start = text->count;
	if (place->method != NO_ID)
		method_text(text, cells->index, place->method);
	else if (code->kind == KIND_NATIVE && symbol)
		text_name(text, "", symbol);
	else
		add_bucket(text, code, symbol ? symbol : code->module);
	if ((cells->keys & BY_LINE) && place->line) {
		text_name(text, "(", place->names.file ? place->names.file : "");
		text_number(text, ":", place->line);
		text_char(text, ')');
	}
	if (cells->keys & BY_CHAIN)
		seal_folded_frame(text, start);
}

static void add_callers(const struct cells *cells, const struct answer *code)
{
	const struct index *index = cells->index;
	struct answer frame = *code;
	uint32_t chain[MAX_FOLDED_FRAMES];
	size_t depth = 0;
	while (depth < COUNT_OF(chain) && (frame.scope = caller_scope(index, frame.scope)) != NO_ID)
		chain[depth++] = frame.scope;
	while (depth--) {
		frame.scope = chain[depth];
		struct place place = place_of(index, &frame);
		add_place_text(cells, &frame, &place, NULL);
	}
}

static void add_place_cells(const struct cells *cells, const char *kind, const struct answer *code,
			    const struct place *place, const char *symbol)
{
	cell_string(cells, "code_kind", kind);
	if (!(cells->keys & (BY_CLASS | BY_FIELD | BY_OBJECT)))
		cell_string(cells, "class", place->names.class_name);
	cell_string(cells, "method_class", place->names.class_name);
	cell_string(cells, "method", place->names.name);
	cell_string(cells, "descriptor", place->names.descriptor);
	cell_string(cells, "module", code->module);
	cell_string(cells, "symbol", symbol);
	if (cells->keys & BY_LINE) {
		cell_string(cells, "file", place->line ? place->names.file : NULL);
		cell_number(cells, "line", place->line, place->line);
	}
}

void code_cells(const struct cells *cells, const struct answer *code)
{
	struct answer no_pc = unmapped_answer(0);
	if (!code && cells->format == FORMAT_TEXT) {
		text_add(cells->text, cells->keys & BY_CHAIN ? "(no pc);" : "(no pc)");
		return;
	}
	const struct answer *known = code ? code : &no_pc;
	struct place place = place_of(cells->index, known);
	bool is_routine = known->kind == KIND_NATIVE || (known->kind == KIND_STUB && !known->what);
	AUTO_FREE char *demangled = is_routine && known->name ? demangle(known->name) : NULL;
	const char *symbol = demangled ? demangled : is_routine ? known->name : NULL;
	if ((cells->keys & BY_CHAIN) && known->scope != NO_ID)
		add_callers(cells, known);
	/* A method's compiled and interpreted accesses are one row. */
	const char *kind = place.method != NO_ID ? "java" : answer_kind_name(known->kind);
	if (cells->format == FORMAT_TEXT)
		add_place_text(cells, known, &place, symbol);
	else
		add_place_cells(cells, code ? kind : NULL, known, &place, symbol);
}
