#include "view/code.h"

#include "view/frames.h"
#include "view/instructions.h"

/* CSV repeats a compiled method for each `pc` and its `frames`; JSON nests them in `pcs`. */
/* clang-format off */
static const char *const code_columns[] = {
	"blob", "class", "method", "descriptor", "compile_id", "tier", "osr", "osr_bci", "state",
	"start", "end", "entry", "verified_entry", "osr_entry", "reported_in", "freed_in",
	"pc", "frames",
};
/* clang-format on */
#define PC_COLUMNS 2

struct listed_code {
	const struct index *index;
	const struct code_record *code;
	struct pc_list pcs; /* empty unless they were asked for */
};

static void write_text(struct text *text, const struct listed_code *listed)
{
	const struct code_record *code = listed->code;
	method_text(text, listed->index, code->method);
	if (code->method != NO_ID)
		text_name(text, "", method_names(listed->index, code->method).descriptor);
	text_add(text, "  ");
	compilation_text(text, listed->index, code);
	if (code->freed != NO_ID)
		text_number(text, ", freed in epoch ", code_freed_in(listed->index, code));
	text_address(text, code_is_from_frame(code) ? "  code from " : "  code ", code->start);
	if (!code_is_from_frame(code))
		text_address(text, "-", code->end);
	/* A crash log gives no entry points. */
	if (!code->entry)
		return;
	text_address(text, ", entry ", code->entry);
	text_address(text, ", verified ", code->verified_entry);
	if (code->osr_entry)
		text_address(text, ", OSR entry ", code->osr_entry);
	for (uint32_t i = 0; i < listed->pcs.count; i++) {
		text_address(text, "\n  ", code->start + listed->pcs.items[i].offset);
		text_add(text, "  ");
		frames_text(text, listed->index, code, listed->pcs.items[i].scope);
	}
}

static void add_code(struct emitter *out, const struct listed_code *listed)
{
	const struct code_record *code = listed->code;
	struct method_names names = method_names(listed->index, code->method);
	emit_address_if_set(out, "blob", code->blob);
	emit_method_names(out, &names);
	emit_number(out, "compile_id", code->compile_id);
	if (code_has_tier(code))
		emit_number(out, "tier", code->tier);
	emit_bool(out, "osr", code->osr_entry != 0);
	if (code->osr_entry && code->osr_bci >= 0)
		emit_number(out, "osr_bci", code->osr_bci);
	emit_string_if_set(out, "state", code->freed != NO_ID ? "freed" : code_state_name(code));
	emit_address(out, "start", code->start);
	if (!code_is_from_frame(code))
		emit_address(out, "end", code->end);
	if (code->entry) {
		emit_address(out, "entry", code->entry);
		emit_address(out, "verified_entry", code->verified_entry);
		emit_address_if_set(out, "osr_entry", code->osr_entry);
	}
	if (code->reported != NO_ID)
		emit_number(out, "reported_in", epoch_number(listed->index, code->reported));
	if (code->freed != NO_ID)
		emit_number(out, "freed_in", code_freed_in(listed->index, code));
}

static void add_pc(struct emitter *out, const struct listed_code *listed, uint32_t i)
{
	emit_address(out, "pc", listed->code->start + listed->pcs.items[i].offset);
	emit_frames(out, listed->index, listed->code, listed->pcs.items[i].scope);
}

static void write_json(struct text *text, const struct listed_code *listed, bool with_pcs,
		       struct instruction_reader instructions)
{
	struct emitter out = emit_document(text, FORMAT_JSON);
	add_code(&out, listed);
	if (with_pcs) {
		emit_array(&out, "pcs");
		for (uint32_t i = 0; i < listed->pcs.count; i++)
			EMIT_OBJECT(&out, NULL, add_pc, listed, i);
		emit_array_end(&out);
	}
	if (instructions.memory)
		emit_instructions(&out, instructions);
	emit_end(&out);
}

static void write_csv(struct text *text, const struct listed_code *listed, struct columns columns)
{
	for (uint32_t i = 0; i < MAX(listed->pcs.count, 1); i++) {
		text_add(text, i ? "\n" : "");
		struct emitter out = emit_row(text, FORMAT_CSV, columns);
		add_code(&out, listed);
		if (listed->pcs.count)
			add_pc(&out, listed, i);
		emit_end(&out);
	}
}

void code_write(struct output *output, const struct code_list *codes, bool with_pcs,
		const struct memory *instructions)
{
	struct columns columns = COLUMNS(code_columns);
	columns.count -= with_pcs ? 0 : PC_COLUMNS;
	output_heading(output, columns, NULL);
	VECTOR_FOR_EACH(code, codes) {
		struct listed_code listed = { .index = output->index, .code = code };
		if (with_pcs)
			listed.pcs = code_pcs(output->index, code);
		struct instruction_reader reader = { output->index, instructions, output->epoch,
						     .left = { code->start, code->end } };
		if (output->format == FORMAT_JSON) {
			write_json(&output->text, &listed, with_pcs, reader);
		} else if (output->format == FORMAT_CSV) {
			write_csv(&output->text, &listed, columns);
		} else {
			write_text(&output->text, &listed);
			if (instructions)
				instructions_text(&output->text, reader, 0);
		}
		if (!output_end_line(output))
			break;
	}
}
