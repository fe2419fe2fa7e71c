#include "index/resolve_native.h"

#include "model/blocks.h"

/* The record of a section whose range holds the address, or NULL. Its ranges are ascending. */
static const void *record_around(const struct index *index, enum section section, uint64_t address)
{
	uint32_t id = find_floor(index, section, 0, index_count(index, section), sizeof(uint64_t),
				 address);
	const struct range *range = id == NO_ID ? NULL : index_record(index, section, id);
	return range && address < range->end ? range : NULL;
}

static bool find_block(const struct index *index, uint64_t address, struct malloc_block *block)
{
	const struct block_run_record *run = record_around(index, SECTION_BLOCK_RUNS, address);
	if (!run || !run->data_size)
		return false;
	const uint8_t *data = index_records(index, SECTION_BLOCK_DATA, run->data, run->data_size);
	if (data && block_find(run, data, address, block))
		return true;
	index_mark_damaged(index);
	return false;
}

/* The block that an address belongs to. A chunk of an arena lends its first word to the last. */
static bool find_holder(const struct index *index, uint64_t address, struct malloc_block *block)
{
	if (!find_block(index, address, block))
		return false;
	struct malloc_block before;
	if (address - block->range.start < MALLOC_WORD && block->state != BLOCK_MAPPED &&
	    find_block(index, block->range.start - 1, &before) && block_borrows_word(&before))
		*block = before;
	return true;
}

static void describe_block(const struct malloc_block *block, struct answer *answer)
{
	answer->what = block_is_used(block)             ? "malloc_used"
		       : block->state <= BLOCK_TOP      ? "malloc_free"
		       : block->state == BLOCK_OVERHEAD ? "malloc_arena"
							: "malloc_reserve";
	if (block->state > BLOCK_TOP)
		return;
	uint64_t start = block->range.start + MALLOC_HEADER;
	answer->allocation = (struct range){ start, start + block_usable_size(block) };
	answer->part = answer->address < start ? AT_HEADER : AT_NOTHING;
	if (block->state == BLOCK_DOUBTFUL)
		answer_unsure(answer, STATUS_APPROXIMATE,
			      "a list of freed chunks of this size is damaged, so it may be free");
}

static void describe_buffer(const struct buffer_record *buffer, struct answer *answer)
{
	answer->allocation = buffer->range;
	answer->is_buffer = answer->is_of_moment = true;
	answer->owner = buffer->object;
	answer->class_id = buffer->class_id;
}

/* With a sidecar there are earlier epochs, of whose chunks and buffers nothing is known. */
static bool is_epoch_of_core(const struct index *index, uint32_t epoch)
{
	return !index_run(index) || epoch_number(index, epoch) == epoch_number(index, LAST_EPOCH);
}

bool resolve_anonymous(const struct index *index, uint32_t epoch, struct answer *answer)
{
	uint64_t address = answer->address;
	const struct buffer_record *buffer = record_around(index, SECTION_BUFFERS, address);
	const struct block_run_record *run = record_around(index, SECTION_BLOCK_RUNS, address);
	struct malloc_block block;
	bool in_block = find_holder(index, address, &block);
	/* A buffer does not keep native code from freeing its memory, and malloc from reusing it.
	 */
	if (buffer && in_block &&
	    (!block_is_used(&block) || buffer->range.start < block.range.start ||
	     buffer->range.end > block.range.end + MALLOC_WORD))
		buffer = NULL;
	if (buffer) {
		describe_buffer(buffer, answer);
		answer->what = "direct_buffer";
		if (buffer->kind == BUFFER_WRAPPED)
			answer_unsure(
				answer, STATUS_APPROXIMATE,
				"the buffer only wraps this memory, which may have been reused");
	} else if (in_block) {
		describe_block(&block, answer);
	} else if (run) {
		answer->what = "malloc_unknown";
		answer_unsure(answer, STATUS_UNKNOWN, index_string(index, run->reason));
	} else {
		return false;
	}
	answer->is_of_moment = true;
	if (!is_epoch_of_core(index, epoch))
		answer_at_other_time(answer);
	return true;
}

void resolve_mapped_buffer(const struct index *index, uint32_t epoch, struct answer *answer)
{
	const struct buffer_record *buffer = record_around(index, SECTION_BUFFERS, answer->address);
	if (buffer && buffer->kind == BUFFER_MAPPED && is_epoch_of_core(index, epoch))
		describe_buffer(buffer, answer);
}
