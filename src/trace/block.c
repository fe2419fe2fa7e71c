#include "trace/block.h"

const char *actor_name(uint32_t actor)
{
	return actor ? answer_for_actor(0, actor).what : NULL;
}

void resolve_event_data(const struct block *block, const struct event *event, struct answer *answer)
{
	if (event->actor && range_contains(block->sites->heap, event->access.address))
		*answer = answer_for_actor(event->access.address, event->actor);
	else
		resolve(block->sites->index, event->access.address, event->epoch, answer);
	answer_at_other_time(answer);
	weaken_answer(answer, event->data_status);
}

void resolve_event_code(const struct block *block, const struct event *event, struct answer *answer)
{
	const struct answer *shared = &site_at(block, event->code)->answer;
	resolve(block->sites->index, event->access.pc, event->epoch, answer);
	answer_at_other_time(answer);
	weaken_answer(answer, event->code_status);
	if (shared->kind == KIND_INTERPRETER && shared->method != NO_ID)
		answer_interpreted(answer, shared->method, shared->bci);
}
