#include "view/heap/verification.h"

#include <stdio.h>

#include "query/names.h"
#include "view/label.h"

#define MAX_FINDINGS 20

static const char *const problem_names[] = {
	[PROBLEM_MARK] = "mark",           [PROBLEM_CLASS] = "class", [PROBLEM_SIZE] = "size",
	[PROBLEM_REFERENCE] = "reference", [PROBLEM_CODE] = "code",
};

static void piece_text(struct output *output, const char *role, const struct piece *piece)
{
	struct text *text = &output->text;
	if (!piece->kind)
		return;
	text_address(text, role, piece->extent.start);
	text_name(text, "  ", class_name(output->index, piece->class_id) ?: piece->kind);
	text_number(text, ", ", piece->extent.end - piece->extent.start);
	text_add(text, " bytes\n");
}

static void address_text(struct output *output, const char *role, uint64_t address)
{
	struct label label = { 0 };
	resolve(output->index, address, LAST_EPOCH, &label.answer);
	text_address(&output->text, role, address);
	text_add(&output->text, "  ");
	label_text(&output->text, output->index, &label);
	text_char(&output->text, '\n');
}

static void finding_text(struct output *output, const struct finding *finding,
			 struct damage_site site)
{
	struct text *text = &output->text;
	text_address(text, "", finding->place);
	text_name(text, ": ", finding->reason);
	text_char(text, '\n');
	piece_text(output, "  before   ", &site.before);
	piece_text(output, "  damaged  ", &site.damaged);
	piece_text(output, "  after    ", &site.after);
	if (finding->problem == PROBLEM_REFERENCE) {
		address_text(output, "  slot     ", finding->place);
		address_text(output, "  target   ", finding->target);
	}
	text_add(text, "  bytes   ");
	for (size_t i = 0; i < site.byte_count; i++)
		text_format(text, " %02x", site.bytes[i]);
	text_add(text, "  |");
	for (const uint8_t *byte = site.bytes; byte < site.bytes + site.byte_count; byte++)
		text_char(text, (char)(*byte >= ' ' && *byte <= '~' ? *byte : '.'));
	text_add(text, "|\n\n");
}

static void summary_text(struct text *text, const struct verification *result, size_t more)
{
	size_t count = result->findings.count;
	if (count)
		text_format(text, "damage found in %zu place%s", count, count == 1 ? "" : "s");
	else
		text_add(text, "no damage found");
	if (more)
		text_format(text, " (%zu not shown)", more);
	text_number(text, "; checked ", result->objects);
	text_number(text, " objects, ", result->references);
	text_number(text, " references and ", result->blobs);
	text_add(text, " code blobs");
	if (result->missing_bytes)
		text_number(text, "; bytes skipped as parts of the core are missing: ",
			    result->missing_bytes);
	if (result->busy_bytes)
		text_number(text,
			    "; bytes skipped as the VM was writing them: ", result->busy_bytes);
	if (result->skipped)
		text_format(text, "; %s", result->skipped);
	else if (result->partial && !count)
		text_add(text, "; not everything could be read");
	text_char(text, '\n');
}

static void emit_piece(struct emitter *out, const struct index *index, const char *key,
		       const struct piece *piece)
{
	if (!piece->kind)
		return;
	emit_object(out, key);
	emit_address(out, "address", piece->extent.start);
	emit_number(out, "size", piece->extent.end - piece->extent.start);
	emit_string(out, "kind", piece->kind);
	if (piece->class_id != NO_ID)
		emit_string(out, "class", class_name(index, piece->class_id));
	emit_object_end(out);
}

static void emit_finding(struct emitter *out, const struct index *index,
			 const struct finding *finding, struct damage_site site)
{
	char hex[2 * DAMAGE_SAMPLE_SIZE + 1] = "";
	for (size_t i = 0; i < site.byte_count; i++)
		snprintf(hex + 2 * i, 3, "%02x", site.bytes[i]);
	emit_object(out, NULL);
	emit_string(out, "problem", problem_names[finding->problem]);
	emit_string(out, "reason", finding->reason);
	emit_address(out, "address", finding->place);
	if (finding->problem == PROBLEM_REFERENCE)
		emit_address(out, "target", finding->target);
	emit_string(out, "bytes", hex);
	emit_piece(out, index, "damaged", &site.damaged);
	emit_piece(out, index, "before", &site.before);
	emit_piece(out, index, "after", &site.after);
	emit_object_end(out);
}

void write_verification(struct output *output, const struct target *target,
			const struct verification *result)
{
	const struct finding *findings = result->findings.items;
	size_t shown = MIN(result->findings.count, MAX_FINDINGS);
	size_t more = result->findings.count - shown;
	if (output->format == FORMAT_TEXT) {
		for (size_t i = 0; i < shown; i++)
			finding_text(output, &findings[i], damage_site_of(target, &findings[i]));
		summary_text(&output->text, result, more);
		return;
	}
	struct emitter out = emit_document(&output->text, output->format);
	emit_number(&out, "objects", result->objects);
	emit_number(&out, "references", result->references);
	emit_number(&out, "blobs", result->blobs);
	emit_number(&out, "missing_bytes", result->missing_bytes);
	emit_number(&out, "busy_bytes", result->busy_bytes);
	emit_string_if_set(&out, "skipped", result->skipped);
	emit_array(&out, "findings");
	for (size_t i = 0; i < shown; i++)
		emit_finding(&out, output->index, &findings[i],
			     damage_site_of(target, &findings[i]));
	emit_array_end(&out);
	emit_number(&out, "more_findings", more);
	emit_end(&out);
	output_end_line(output);
}
