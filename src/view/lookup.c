#include "view/lookup.h"

#include "view/instructions.h"
#include "view/label.h"

#define ADDRESS_WIDTH 14

void lookup_write(struct output *output, const struct label *label,
		  const struct memory *instructions)
{
	struct text *text = &output->text;
	struct instruction_reader reader = { output->index, instructions, .epoch = output->epoch };
	bool disassembles = instructions && seek_instructions_around(&reader, &label->answer);
	if (output->format == FORMAT_TEXT) {
		size_t start = text->count;
		if (label->has_narrow)
			text_address(text, "", label->narrow);
		text_address(text, label->has_narrow ? " -> " : "", label->answer.address);
		text_end_column(text, start, ADDRESS_WIDTH);
		label_text(text, output->index, label);
		if (disassembles)
			instructions_text(text, reader, label->answer.address);
	} else {
		struct emitter out = emit_row(text, output->format, label_columns());
		emit_label_members(&out, output->index, label);
		if (disassembles)
			emit_instructions(&out, reader);
		emit_end(&out);
	}
	output_end_line(output);
}
