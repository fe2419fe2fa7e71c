#include "view/heap/path_tree.h"

#include <inttypes.h>

#include "query/names.h"
#include "view/heap/steps.h"

static const char *const branch_columns[] = { STEP_COLUMNS, "depth", "instances", "ending" };

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is bounded */
static void write_records(struct output *output, const struct path_tree *tree, uint32_t first)
{
	for (uint32_t id = first; id != NO_ID && !output->err; id = tree->items[id].next) {
		const struct branch *branch = &tree->items[id];
		struct emitter out =
			emit_row(&output->text, output->format, COLUMNS(branch_columns));
		emit_step(&out, output->index, &branch->step);
		emit_number(&out, "depth", branch->depth);
		emit_number(&out, "instances", branch->instances);
		emit_number(&out, "ending", branch->ending);
		emit_end(&out);
		output_end_line(output);
		write_records(output, tree, branch->first_child);
	}
}

static void write_line(struct output *output, const struct branch *branch, int indent, bool forks)
{
	struct text *text = &output->text;
	const struct step_record *step = &branch->step;
	text_format(text, "%10" PRIu64 "  %*s", branch->instances, indent,
		    forks && indent ? "+ " : "");
	if (step->traits & STEP_IN_COLLECTION && !step->strength)
		text_add(text, "(element)");
	else
		holder_text(text, output->index, step);
	text_name(text, " -> ", class_name(output->index, step->target_class));
	if (branch->ending && branch->first_child != NO_ID)
		text_format(text, "  (%" PRIu64 " end here)", branch->ending);
	output_end_line(output);
}

/* Only a fork indents, so that a long path stays on the screen. */
static void write_lines(struct output *output, const struct path_tree *tree, uint32_t id,
			int indent, uint64_t limit)
{
	bool forks = id != NO_ID && tree->items[id].next != NO_ID;
	indent += forks && tree->items[id].depth ? 2 : 0;
	for (uint64_t shown = 0; id != NO_ID && shown < limit && !output->err; shown++) {
		const struct branch *branch = &tree->items[id];
		write_line(output, branch, indent, forks);
		write_lines(output, tree, branch->first_child, branch->depth ? indent : 2, limit);
		id = branch->next;
	}
	uint64_t branches = 0, instances = 0;
	for (; id != NO_ID; id = tree->items[id].next, branches++)
		instances += tree->items[id].instances;
	if (branches) {
		text_format(&output->text, "%10" PRIu64 "  %*s... in %" PRIu64 " more; see --limit",
			    instances, indent, indent ? "+ " : "", branches);
		output_end_line(output);
	}
}
/* NOLINTEND(misc-no-recursion) */

void path_tree_write(struct output *output, const struct path_tree *tree, uint64_t limit)
{
	output_heading(output, COLUMNS(branch_columns), " instances  held through");
	if (output->format == FORMAT_TEXT)
		write_lines(output, tree, tree->first_root, 0, limit);
	else
		write_records(output, tree, tree->first_root);
}
