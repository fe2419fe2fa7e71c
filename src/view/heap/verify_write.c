/* Names each finding with its neighbours: an overrun starts in the object before the damage. */
#include "heap/verify.h"
#include "hotspot/vm/vm.h"
#include "query/names.h"
#include "view/document.h"
#include "view/label.h"

#define MAX_FINDINGS 20
#define SHOWN_BYTES 24

static const char *const problem_names[] = {
	[PROBLEM_MARK] = "mark",           [PROBLEM_CLASS] = "class", [PROBLEM_SIZE] = "size",
	[PROBLEM_REFERENCE] = "reference", [PROBLEM_CODE] = "code",
};

/* An object, gap or blob. Names may be NULL. */
struct piece {
	struct range extent;
	const char *kind;
	const char *class_name;
};

/* False if the address is in neither the used heap nor a blob. */
static bool find_piece(const struct index *index, uint64_t address, struct piece *piece)
{
	struct answer answer;
	resolve(index, address, LAST_EPOCH, &answer);
	*piece = (struct piece){ answer.extent, answer.what ?: answer_kind_name(answer.kind),
				 class_name(index, answer.class_id) };
	return answer.kind <= KIND_STUB && range_contains(answer.extent, address);
}

/* Blobs are kept apart by the code heap's own headers, which are no neighbours. */
static bool find_neighbour(const struct index *index, const struct finding *finding, bool before,
			   struct piece *piece)
{
	return finding->problem != PROBLEM_CODE &&
	       find_piece(index, before ? finding->extent.start - 1 : finding->extent.end, piece);
}

static struct piece damaged_piece(const struct index *index, const struct finding *finding)
{
	const char *kind = finding->problem == PROBLEM_CODE ? "blob" : "object";
	if (finding->problem == PROBLEM_CLASS || finding->problem == PROBLEM_SIZE)
		kind = "unparsed";
	return (struct piece){ finding->extent, kind, class_name(index, finding->class_id) };
}

static size_t read_bytes(const struct vm *vm, const struct finding *finding,
			 uint8_t bytes[SHOWN_BYTES])
{
	size_t count = finding->problem == PROBLEM_REFERENCE
			       ? vm->oop_size
			       : MIN(SHOWN_BYTES, finding->extent.end - finding->place);
	while (count && !memory_read(vm->memory, finding->place, bytes, count))
		count--;
	return count;
}

static void piece_text(struct text *text, const char *role, const struct piece *piece)
{
	text_address(text, role, piece->extent.start);
	text_name(text, "  ", piece->class_name ?: piece->kind);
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

static void finding_text(struct output *output, const struct vm *vm, const struct finding *finding)
{
	struct text *text = &output->text;
	struct piece piece;
	text_address(text, "", finding->place);
	text_name(text, ": ", finding->reason);
	text_char(text, '\n');
	if (find_neighbour(output->index, finding, true, &piece))
		piece_text(text, "  before   ", &piece);
	piece = damaged_piece(output->index, finding);
	piece_text(text, "  damaged  ", &piece);
	if (find_neighbour(output->index, finding, false, &piece))
		piece_text(text, "  after    ", &piece);
	if (finding->problem == PROBLEM_REFERENCE) {
		address_text(output, "  slot     ", finding->place);
		address_text(output, "  target   ", finding->target);
	}
	uint8_t bytes[SHOWN_BYTES];
	size_t count = read_bytes(vm, finding, bytes);
	text_add(text, "  bytes   ");
	for (size_t i = 0; i < count; i++)
		text_format(text, " %02x", bytes[i]);
	text_add(text, "  |");
	for (size_t i = 0; i < count; i++)
		text_char(text, (char)(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.'));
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

static void piece_node(struct node parent, const char *key, const struct piece *piece)
{
	struct node node = node_object(parent, key);
	node_address(node, "address", piece->extent.start);
	node_number(node, "size", piece->extent.end - piece->extent.start);
	node_string(node, "kind", piece->kind);
	if (piece->class_name)
		node_string(node, "class", piece->class_name);
}

static void finding_node(struct node list, const struct index *index, const struct vm *vm,
			 const struct finding *finding)
{
	struct node node = node_object(list, NULL);
	node_string(node, "problem", problem_names[finding->problem]);
	node_string(node, "reason", finding->reason);
	node_address(node, "address", finding->place);
	if (finding->problem == PROBLEM_REFERENCE)
		node_address(node, "target", finding->target);
	uint8_t bytes[SHOWN_BYTES];
	size_t count = read_bytes(vm, finding, bytes);
	AUTO_TEXT hex = { 0 };
	for (size_t i = 0; i < count; i++)
		text_format(&hex, "%02x", bytes[i]);
	node_string(node, "bytes", text_string(&hex));
	list.document->failed |= hex.failed;
	struct piece piece = damaged_piece(index, finding);
	piece_node(node, "damaged", &piece);
	if (find_neighbour(index, finding, true, &piece))
		piece_node(node, "before", &piece);
	if (find_neighbour(index, finding, false, &piece))
		piece_node(node, "after", &piece);
}

void verification_write(struct output *output, const struct verification *result)
{
	size_t shown = MIN(result->findings.count, MAX_FINDINGS);
	size_t more = result->findings.count - shown;
	if (output->format == FORMAT_TEXT) {
		for (size_t i = 0; i < shown; i++)
			finding_text(output, result->vm, &result->findings.items[i]);
		summary_text(&output->text, result, more);
		return;
	}
	AUTO_DOCUMENT document = { 0 };
	struct node root = document_begin(&document);
	node_number(root, "objects", result->objects);
	node_number(root, "references", result->references);
	node_number(root, "blobs", result->blobs);
	node_number(root, "missing_bytes", result->missing_bytes);
	node_number(root, "busy_bytes", result->busy_bytes);
	if (result->skipped)
		node_string(root, "skipped", result->skipped);
	struct node list = node_array(root, "findings");
	for (size_t i = 0; i < shown; i++)
		finding_node(list, output->index, result->vm, &result->findings.items[i]);
	node_number(root, "more_findings", more);
	document_write(&document, output->format, &output->text);
}
