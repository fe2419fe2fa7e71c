#include "view/code.h"

#include "query/names.h"
#include "view/frames.h"
#include "view/listing.h"
#include "view/row.h"

/* CSV repeats a compiled method for each `pc` and its `frames`; JSON nests them in `pcs`. */
/* clang-format off */
#define CODE_COLUMNS(X) \
	X(blob) X(class) X(method) X(descriptor) X(compile_id) X(tier) X(osr) X(osr_bci) X(state) \
	X(start) X(end) X(entry) X(verified_entry) X(osr_entry) X(reported_in) X(freed_in) X(pc) X(frames) X(pcs)
/* clang-format on */

enum {
	CODE_COLUMNS(COLUMN_NUMBER)
};
static const char *const code_columns[] = { CODE_COLUMNS(COLUMN_NAME) };

static struct columns csv_columns(bool with_pcs)
{
	return (struct columns){ code_columns, with_pcs ? COLUMN_pcs : COLUMN_pc };
}

/* A compiled method, with the PcDescs to be shown. */
struct listed_code {
	const struct index *index;
	const struct code_record *code;
	const struct pc_record *pcs;
	uint32_t pc_count;
};

/* The number of the last epoch in which the code existed. */
static uint32_t freed_in(const struct listed_code *listed)
{
	return epoch_number(listed->index, MAX(listed->code->freed, 1) - 1);
}

static void write_text(struct text *text, const struct listed_code *listed)
{
	const struct code_record *code = listed->code;
	method_text(text, listed->index, code->method);
	if (code->method != NO_ID)
		text_name(text, "", method_names(listed->index, code->method).descriptor);
	text_add(text, "  ");
	compilation_text(text, listed->index, code);
	if (code->freed != NO_ID)
		text_number(text, ", freed in epoch ", freed_in(listed));
	text_address(text, code_is_from_frame(code) ? "  code from " : "  code ", code->start);
	if (!code_is_from_frame(code))
		text_address(text, "-", code->end);
	/* A log gives no entry points. */
	if (!code->entry)
		return;
	text_address(text, ", entry ", code->entry);
	text_address(text, ", verified ", code->verified_entry);
	if (code->osr_entry)
		text_address(text, ", OSR entry ", code->osr_entry);
	for (uint32_t i = 0; i < listed->pc_count; i++) {
		text_address(text, "\n  ", code->start + listed->pcs[i].offset);
		text_add(text, "  ");
		frames_text(text, listed->index, code, listed->pcs[i].scope);
	}
}

static void add_code(struct row *row, const struct listed_code *listed)
{
	const struct code_record *code = listed->code;
	struct method_names names = method_names(listed->index, code->method);
	if (code->blob)
		row_address(row, COLUMN_blob, code->blob);
	row_string(row, COLUMN_class, names.class_name);
	row_string(row, COLUMN_method, names.name);
	row_string(row, COLUMN_descriptor, names.descriptor);
	row_number(row, COLUMN_compile_id, code->compile_id);
	if (code_has_tier(code))
		row_number(row, COLUMN_tier, code->tier);
	row_bool(row, COLUMN_osr, code->osr_entry != 0);
	if (code->osr_entry && code->osr_bci >= 0)
		row_number(row, COLUMN_osr_bci, code->osr_bci);
	row_string(row, COLUMN_state, code->freed != NO_ID ? "freed" : code_state_name(code));
	row_address(row, COLUMN_start, code->start);
	if (!code_is_from_frame(code))
		row_address(row, COLUMN_end, code->end);
	if (code->entry) {
		row_address(row, COLUMN_entry, code->entry);
		row_address(row, COLUMN_verified_entry, code->verified_entry);
	}
	if (code->entry && code->osr_entry)
		row_address(row, COLUMN_osr_entry, code->osr_entry);
	if (code->reported != NO_ID)
		row_number(row, COLUMN_reported_in, epoch_number(listed->index, code->reported));
	if (code->freed != NO_ID)
		row_number(row, COLUMN_freed_in, freed_in(listed));
}

static void add_pc(struct row *row, const struct listed_code *listed, uint32_t i)
{
	row_address(row, COLUMN_pc, listed->code->start + listed->pcs[i].offset);
	row_frames(row, COLUMN_frames, listed->index, listed->code, listed->pcs[i].scope);
}

static void write_json(struct text *text, const struct listed_code *listed, bool with_pcs)
{
	struct row row = row_begin(text, FORMAT_JSON, COLUMNS(code_columns));
	add_code(&row, listed);
	if (with_pcs) {
		row_column(&row, COLUMN_pcs);
		text_char(text, '[');
		for (uint32_t i = 0; i < listed->pc_count; i++) {
			text_add(text, i ? "," : "");
			struct row pc = row_begin(text, FORMAT_JSON, row.columns);
			add_pc(&pc, listed, i);
			row_end(&pc);
		}
		text_char(text, ']');
	}
	row_end(&row);
}

static void write_csv(struct text *text, const struct listed_code *listed, bool with_pcs)
{
	for (uint32_t i = 0; i < MAX(listed->pc_count, 1); i++) {
		text_add(text, i ? "\n" : "");
		struct row row = row_begin(text, FORMAT_CSV, csv_columns(with_pcs));
		add_code(&row, listed);
		if (listed->pc_count)
			add_pc(&row, listed, i);
		row_end(&row);
	}
}

static bool write_code(struct output *output, const struct code_record *code, bool with_pcs,
		       const struct memory *instructions)
{
	struct listed_code listed = { .index = output->index, .code = code };
	if (with_pcs) {
		listed.pcs =
			index_records(listed.index, SECTION_PCS, code->first_pc, code->pc_count);
		listed.pc_count = listed.pcs ? code->pc_count : 0;
	}
	if (output->format == FORMAT_TEXT)
		write_text(&output->text, &listed);
	else if (output->format == FORMAT_JSON)
		write_json(&output->text, &listed, with_pcs);
	else
		write_csv(&output->text, &listed, with_pcs);
	if (instructions)
		list_compiled_method(output, instructions, code);
	return output_end_line(output);
}

static int compare_codes(const void *left, const void *right)
{
	const struct code_record *a = left, *b = right;
	if (a->compile_id != b->compile_id)
		return COMPARE(a->compile_id, b->compile_id);
	return COMPARE(a->blob, b->blob);
}

size_t code_write(struct output *output, const struct id_map *methods, bool with_pcs,
		  const struct memory *instructions)
{
	AUTO(vector_free) VECTOR(struct code_record) codes = { 0 };
	for (size_t id = 0; id < index_count(output->index, SECTION_CODES); id++) {
		const struct code_record *code = index_code(output->index, id);
		if (!methods || id_map_get(methods, code->method) != NO_ID)
			VECTOR_APPEND(&codes, code, 1);
	}
	VECTOR_SORT(&codes, compare_codes);
	output->text.failed |= codes.failed;

	output_heading(output, csv_columns(with_pcs), NULL);
	VECTOR_FOR_EACH(code, &codes) {
		if (!write_code(output, code, with_pcs, instructions))
			break;
	}
	return codes.count;
}
