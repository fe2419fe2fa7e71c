#include "query/instructions.h"

#define CONTEXT_INSTRUCTIONS 6
#define MAX_SWEEP MIB

static const struct decoder *decoder_of(const struct index *index)
{
	return index_arch(index)->decoder;
}

struct error *check_decoder(const struct index *index)
{
	if (decoder_of(index)->is_built_in)
		return NULL;
	return error_new(ERROR_UNSUPPORTED,
			 "this jcoreaddr was built without %s, which --disassemble needs for %s",
			 decoder_of(index)->library, index_arch(index)->log_name);
}

static void decode_at(const struct instruction_reader *reader, uint64_t address,
		      struct listed_instruction *listed)
{
	size_t size = sizeof(listed->bytes);
	while (size && !memory_read(reader->memory, address, listed->bytes, size))
		size--;
	if (!decoder_of(reader->index)
		     ->decode((struct span){ listed->bytes, size }, address, true,
			      &listed->decoded))
		listed->decoded = (struct instruction){ .size = 1, .text = "(bad)" };
}

bool next_instruction(struct instruction_reader *reader, struct listed_instruction *listed)
{
	uint64_t address = reader->left.start;
	if (address >= reader->left.end || !memory_readable(reader->memory, address))
		return false;
	*listed = (struct listed_instruction){ 0 };
	const struct answer *target = &listed->target.answer;
	decode_at(reader, address, listed);
	resolve(reader->index, address, reader->epoch, &listed->place);
	resolve(reader->index, listed->decoded.target, reader->epoch, &listed->target.answer);
	listed->has_target = target->kind != KIND_UNMAPPED &&
			     (target->extent.start != listed->place.extent.start ||
			      (target->address == target->extent.start && target->name));
	reader->left.start += listed->decoded.size;
	return true;
}

/* The code that holds the address, from a place where an instruction is known to begin. */
static struct range code_around(const struct index *index, const struct answer *answer)
{
	if (answer->kind == KIND_COMPILED && (answer->part == AT_CODE || answer->part == AT_STUBS))
		return (struct range){ index_code(index, answer->code)->start,
				       index_code(index, answer->code)->end };
	if (answer->kind == KIND_NATIVE && answer->name)
		return answer->extent;
	/*
	 * The VM's stubs and the interpreter's pieces begin with a header, and a stripped module
	 * does not say where its functions begin. There, decoding starts at the address itself.
	 */
	if (answer->kind == KIND_INTERPRETER || answer->module ||
	    (answer->kind == KIND_STUB && !answer->what))
		return (struct range){ answer->address, answer->extent.end };
	return (struct range){ 0 };
}

static struct range fixed_size_context(struct range code, uint64_t address, uint64_t size)
{
	uint64_t own = address - address % size, reach = CONTEXT_INSTRUCTIONS * size;
	uint64_t before = own > code.start ? (own - code.start) / size * size : 0;
	return (struct range){ own - MIN(before, reach), own + MIN(code.end - own, size + reach) };
}

/* Where instructions differ in length, those before an address are found by decoding forward. */
bool seek_instructions_around(struct instruction_reader *reader, const struct answer *answer)
{
	struct range code = code_around(reader->index, answer);
	if (!range_contains(code, answer->address))
		return false;
	unsigned fixed_size = decoder_of(reader->index)->fixed_size;
	if (fixed_size) {
		reader->left = fixed_size_context(code, answer->address, fixed_size);
		return true;
	}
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
		decode_at(reader, next, &listed);
		next += listed.decoded.size;
	}
	uint64_t first = before > COUNT_OF(starts) ? starts[before % COUNT_OF(starts)] : code.start;
	reader->left = (struct range){ first, next };
	return true;
}
