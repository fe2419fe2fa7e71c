/*
 * The kernel merges neighbouring anonymous mappings, so the segment around a stack pointer may
 * hold other things too. A stack is bounded by better evidence, or else to the page in use.
 */
#include "core/stacks.h"

#include "base/cleanup.h"

typedef VECTOR(struct range) range_list;

/*
 * glibc and musl put a thread's descriptor at the top of the block that they allocate for its
 * stack, and record the block's address and size side by side in it. Where they do so varies by
 * release.
 */
static struct range recorded_block(const struct dump *dump, const struct dumped_thread *thread)
{
	uint64_t pointer = thread->thread_pointer, pair_size = 2 * sizeof(uint64_t);
	for (size_t i = 0; i + pair_size <= MAX_THREAD_DESCRIPTOR; i += sizeof(uint64_t)) {
		uint64_t pair = dump_in_descriptor(dump, thread, i, pair_size);
		struct span bytes = dump_bytes_at(dump, pair);
		if (bytes.size < pair_size)
			break;
		uint64_t start = load_u64(bytes.bytes);
		uint64_t end = start + load_u64(bytes.bytes + sizeof(uint64_t));
		if (start && start % dump->page_size == 0 && start <= thread->sp &&
		    thread->sp < pointer && end > pair &&
		    end - pointer <= 2 * MAX_THREAD_DESCRIPTOR)
			return (struct range){ start, end };
	}
	return (struct range){ 0 };
}

static struct range certain_stack(const struct dump *dump, const struct dumped_thread *thread)
{
	const struct segment *segment = dump_segment_at(dump, thread->sp);
	if (!segment)
		return (struct range){ 0 };
	/* The first thread's stack grows, so the kernel merges it with nothing. */
	if (dump->in_main_stack && range_contains(segment->range, dump->in_main_stack))
		return segment->range;
	struct range stack = recorded_block(dump, thread);
	if (!stack.end) {
		stack.start = thread->sp & ~(dump->page_size - 1);
		stack.end = stack.start + dump->page_size;
	}
	/* This leaves out the guard pages, which are a segment of their own. */
	return (struct range){ MAX(stack.start, segment->range.start),
			       MIN(stack.end, segment->range.end) };
}

/* The part around the stack pointer that belongs to no other stack. */
static struct range without_overlap(struct range stack, uint64_t sp, const range_list *others)
{
	VECTOR_FOR_EACH(other, others) {
		if (range_contains(*other, sp))
			return (struct range){ 0 };
		if (other->end <= sp)
			stack.start = MAX(stack.start, other->end);
		else
			stack.end = MIN(stack.end, other->start);
	}
	return stack;
}

void describe_native_threads(const struct dump *dump, struct model *model)
{
	AUTO(id_map_free) struct id_map known = { 0 };
	VECTOR_FOR_EACH(thread, &model->threads)
		id_map_visit(&known, thread->tid);
	AUTO(vector_free) range_list stacks = { 0 };
	VECTOR_FOR_EACH(region, &model->regions)
		if (region->type == REGION_STACK)
			VECTOR_PUSH(&stacks, { region->start, region->end });

	VECTOR_FOR_EACH(thread, &dump->threads) {
		if (!id_map_visit(&known, thread->tid))
			continue;
		struct range stack =
			without_overlap(certain_stack(dump, thread), thread->sp, &stacks);
		model_region(model, REGION_STACK, stack, 0, model->threads.count);
		VECTOR_PUSH(&model->threads, { .tid = thread->tid });
		if (stack.start < stack.end)
			VECTOR_PUSH(&stacks, stack);
	}
	model->failed |= known.failed || stacks.failed;
}
