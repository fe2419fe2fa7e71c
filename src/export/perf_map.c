#include "export/perf_map.h"

#include <inttypes.h>

#include "export/code_map.h"
#include "view/frames.h"

static void write_line(struct output *output, struct range range, const struct text *name)
{
	text_format(&output->text, "%" PRIx64 " %" PRIx64 " ", range.start,
		    range.end - range.start);
	text_bytes(&output->text, name->items, name->count);
	output->text.failed |= name->failed;
	output_end_line(output);
}

static void add_name(struct text *name, const struct index *index, const struct code_piece *piece)
{
	text_add(name, piece->has_other_tenant ? "~" : "");
	piece_name(name, index, piece);
}

static void write_unfolded(struct output *output, const struct code_piece *piece)
{
	const struct index *index = output->index;
	AUTO(vector_free) scope_chain chain = { 0 };
	AUTO_TEXT name = { 0 };
	AUTO_TEXT pending = { 0 }; /* the name of all from `start` to the stretch in hand */
	uint64_t start = piece->range.start;
	for (struct code_stretch stretch = { 0 }; next_stretch(index, piece, &stretch);) {
		read_chain(index, stretch.scope, &chain);
		name.count = 0;
		add_name(&name, index, piece);
		for (size_t level = chain.count; level-- > 1;) {
			text_add(&name, "->");
			method_text(&name, index,
				    index_scope(index, chain.items[level - 1])->method);
		}
		if (pending.count && strcmp(text_string(&name), text_string(&pending)) != 0) {
			write_line(output, (struct range){ start, stretch.range.start }, &pending);
			start = stretch.range.start;
		}
		pending.count = 0;
		text_bytes(&pending, name.items, name.count);
	}
	pending.failed |= chain.failed || name.failed;
	write_line(output, (struct range){ start, piece->range.end }, &pending);
}

void write_perf_map(struct output *output, bool unfolded)
{
	AUTO(vector_free) struct code_map map = { 0 };
	map_code(output->index, output->epoch, &map);
	output->text.failed |= map.failed;
	VECTOR_FOR_EACH(piece, &map) {
		AUTO_TEXT name = { 0 };
		add_name(&name, output->index, piece);
		if (unfolded && piece->answer.kind == KIND_COMPILED)
			write_unfolded(output, piece);
		else
			write_line(output, piece->range, &name);
	}
}
