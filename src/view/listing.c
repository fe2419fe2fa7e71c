#include "view/listing.h"

#include "arch/instruction.h"
#include "view/frames.h"
#include "view/label.h"
#include "view/row.h"

#define CONTEXT_INSTRUCTIONS 6
#define MAX_SWEEP MIB
#define TEXT_WIDTH 56

#define LISTING_COLUMNS(X) X(address) X(bytes) X(text) X(frames) X(file) X(line) X(target)
enum {
	LISTING_COLUMNS(COLUMN_NUMBER)
};
static const char *const listing_columns[] = { LISTING_COLUMNS(COLUMN_NAME) };

struct listing {
	struct output *output;
	const struct memory *memory;
	uint64_t marked; /* an address whose instruction gets an arrow, or 0 */
	size_t count;
	struct text source; /* the line that was shown last */
};

struct listed_instruction {
	uint8_t bytes[MAX_INSTRUCTION_SIZE];
	struct instruction decoded;
	struct answer place;
	struct label target;
	bool has_target;
};

/* Bytes that are no instruction count as one each. */
static void decode_at(const struct memory *memory, uint64_t address,
		      struct listed_instruction *listed)
{
	size_t size = sizeof(listed->bytes);
	while (size && !memory_read(memory, address, listed->bytes, size))
		size--;
	if (!decode_instruction((struct span){ listed->bytes, size }, address, true,
				&listed->decoded))
		listed->decoded = (struct instruction){ .size = 1, .text = "(bad)" };
}

static void write_text(struct listing *listing, const struct listed_instruction *listed)
{
	const struct index *index = listing->output->index;
	const struct answer *place = &listed->place;
	struct text *text = &listing->output->text;
	AUTO_TEXT source = { 0 };
	if (place->scope != NO_ID) {
		frames_text(&source, index, index_code(index, place->code), place->scope);
	} else if (place->line) {
		text_name(&source, "", place->file);
		text_number(&source, ":", place->line);
	} else if (place->code != NO_ID) {
		text_add(&source, place->part == AT_STUBS ? "stubs" : "no line is recorded");
	}
	if (source.count && strcmp(text_string(&source), text_string(&listing->source)) != 0)
		text_format(text, "\n    ; %s%s", place->scope == NO_ID ? "" : "~",
			    text_string(&source));
	listing->source.count = 0;
	text_add(&listing->source, text_string(&source));

	size_t start = text->count;
	text_address(text,
		     listing->marked - place->address < listed->decoded.size ? "\n => " : "\n    ",
		     place->address);
	text_format(text, "  %s", listed->decoded.text);
	if (listed->has_target) {
		text_end_column(text, start, TEXT_WIDTH);
		text_add(text, "; ");
		label_name(text, index, &listed->target.answer);
	}
}

static void write_json(struct listing *listing, const struct listed_instruction *listed)
{
	const struct index *index = listing->output->index;
	const struct answer *place = &listed->place;
	struct text *text = &listing->output->text;
	text_add(text, listing->count ? "," : "");
	struct row row = row_begin(text, FORMAT_JSON, COLUMNS(listing_columns));
	row_address(&row, COLUMN_address, place->address);
	row_column(&row, COLUMN_bytes);
	for (unsigned i = 0; i < listed->decoded.size; i++)
		text_format(text, "%s%02x", i ? "" : "\"", listed->bytes[i]);
	text_char(text, '"');
	row_string(&row, COLUMN_text, listed->decoded.text);
	if (place->scope != NO_ID)
		row_frames(&row, COLUMN_frames, index, index_code(index, place->code),
			   place->scope);
	row_string(&row, COLUMN_file, place->file);
	if (place->line)
		row_number(&row, COLUMN_line, place->line);
	if (listed->has_target) {
		row_column(&row, COLUMN_target);
		label_row(text, FORMAT_JSON, index, &listed->target);
	}
	row_end(&row);
}

/* Gives the address of the next instruction. */
static uint64_t write_instruction(struct listing *listing, uint64_t address)
{
	const struct output *output = listing->output;
	struct listed_instruction listed = { 0 };
	const struct answer *target = &listed.target.answer;
	decode_at(listing->memory, address, &listed);
	resolve(output->index, address, output->epoch, &listed.place);
	resolve(output->index, listed.decoded.target, output->epoch, &listed.target.answer);
	listed.has_target = target->kind != KIND_UNMAPPED &&
			    (target->extent.start != listed.place.extent.start ||
			     (target->address == target->extent.start && target->name));
	if (output->format == FORMAT_JSON)
		write_json(listing, &listed);
	else
		write_text(listing, &listed);
	listing->count++;
	return address + listed.decoded.size;
}

static void list_range(struct output *output, const struct memory *memory, struct range range,
		       uint64_t marked)
{
	struct listing listing = { output, memory, .marked = marked };
	struct text *text = &output->text;
	bool json = output->format == FORMAT_JSON;
	if (json && text->count) {
		text->count--;
		text_add(text, ",\"instructions\":[");
	}
	for (uint64_t address = range.start;
	     address < range.end && memory_readable(memory, address);)
		address = write_instruction(&listing, address);
	text_add(text, json ? "]}" : listing.count ? "" : "\n    the core lacks these bytes");
	vector_free(&listing.source);
}

void list_compiled_method(struct output *output, const struct memory *memory,
			  const struct code_record *code)
{
	list_range(output, memory, (struct range){ code->start, code->end }, 0);
}

/* The code that holds the address, from a place where an instruction is known to begin. */
static struct range code_around(const struct index *index, const struct answer *answer)
{
	if (answer->kind == KIND_COMPILED && (answer->part == AT_CODE || answer->part == AT_STUBS))
		return (struct range){ index_code(index, answer->code)->start,
				       index_code(index, answer->code)->end };
	if (answer->kind == KIND_NATIVE && answer->name)
		return answer->extent;
	/* Blobs and codelets begin with a header, and a stripped module gives no hold at all. */
	if (answer->kind == KIND_INTERPRETER || answer->module ||
	    (answer->kind == KIND_STUB && !answer->what))
		return (struct range){ answer->address, answer->extent.end };
	return (struct range){ 0 };
}

void list_around(struct output *output, const struct memory *memory, const struct answer *answer)
{
	struct range code = code_around(output->index, answer);
	if (!range_contains(code, answer->address))
		return;
	if (answer->address - code.start > MAX_SWEEP)
		code.start = answer->address;
	uint64_t starts[CONTEXT_INSTRUCTIONS + 1], next = code.start;
	struct listed_instruction listed;
	size_t before = 0;
	for (unsigned after = 0; after < CONTEXT_INSTRUCTIONS && next < code.end;) {
		if (next <= answer->address)
			starts[before++ % COUNT_OF(starts)] = next;
		else
			after++;
		decode_at(memory, next, &listed);
		next += listed.decoded.size;
	}
	uint64_t first = before > COUNT_OF(starts) ? starts[before % COUNT_OF(starts)] : code.start;
	list_range(output, memory, (struct range){ first, next }, answer->address);
}
