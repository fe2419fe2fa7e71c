#include "trace/events.h"

#include <ctype.h>

#include "index/chains.h"

#define PREFETCH_EVENTS ((size_t)8)

/* For addresses this close together, the CPU prefetches the chunk data by itself. */
#define NEARBY 4096

/* A trace may name any number of threads, so the follower needs a bound on its memory. */
#define MAX_FOLLOWED_THREADS (1 << 20)

static inline struct event *next_event(struct block *block, struct scan line, uint32_t number)
{
	struct event *event = LIKELY(block->events.count < block->events.capacity)
				      ? &block->events.items[block->events.count++]
				      : VECTOR_APPEND(&block->events, NULL, 1);
	if (event)
		*event = (struct event){ .epoch = block->epoch,
					 .line = number,
					 .line_start = line.next - block->text,
					 .line_end = line.end - block->text };
	return event;
}

static void find_hex_numbers(struct block *block, struct scan line, uint32_t number)
{
	for (const char *next = line.next; next < line.end; next++) {
		uint64_t value;
		bool starts = has_hex_prefix(next, line.end) &&
			      (next == line.next || !isalnum((uint8_t)next[-1]));
		const char *stop = starts ? parse_hex(next, line.end, &value) : NULL;
		if (!stop || (stop < line.end && isalnum((uint8_t)*stop)))
			continue;
		struct event *event = next_event(block, line, number);
		if (event)
			event->access.address = value;
		next = stop - 1;
	}
}

static void set_pc(struct block_summary *summary, const struct block *block, uint64_t pc)
{
	if (!summary->sets_pc)
		summary->events_before_pc = block->events.count;
	summary->sets_pc = true;
	summary->last_pc = pc;
}

void parse_events(struct block *block, const struct dialect *dialect, struct block_summary *summary)
{
	struct trace_counts *counts = &summary->counts;
	const struct syntax *syntax = dialect_is_settled(dialect) ? dialect->syntax : NULL;
	bool is_perf_script = syntax && syntax->parse == parse_perf_script;
	block->events.count = 0;
	block->any_hex = dialect->any_hex;
	for (struct scan text = { block->text, block->text + block->size }, line;
	     scan_line(&text, &line);) {
		uint32_t number = counts->lines++;
		struct scan content = line;
		if (UNLIKELY(dialect->any_hex))
			find_hex_numbers(block, line, number);
		/* A thread's name, which perf indents, may start as a comment does. */
		bool empty = line_is_empty(&content);
		if (UNLIKELY(dialect->any_hex ||
			     (empty &&
			      !(is_perf_script && scan_length(content) && *content.next == ' '))))
			continue;
		struct event *event = next_event(block, line, number);
		if (!event)
			return;
		struct access *access = &event->access;
		enum line_kind kind =
			syntax ? parse_line(syntax, &dialect->columns, content, access)
			       : LINE_FOREIGN;
		if (LIKELY(kind == LINE_ACCESS)) {
			inherit_pc(access, summary->last_pc);
			continue;
		}
		block->events.count--;
		if (kind == LINE_INSTRUCTION)
			set_pc(summary, block, access->pc);
		if (kind == LINE_FOREIGN && !empty && !counts->foreign_lines++)
			counts->first_foreign_line = counts->lines;
		if (kind == LINE_OTHER_TABLE) {
			counts->ends_at_other_table = true;
			block->size = line.next - block->text;
			break;
		}
	}
	if (!summary->sets_pc)
		summary->events_before_pc = block->events.count;
}

/* Every access in a pause is the agent's or the collector's. Between pauses, the pc tells whose. */
static void find_actors(struct block *block)
{
	const struct index *index = block->sites->index;
	struct range agent = index_run(index)->agent;
	uint32_t epoch = NO_ID, phase = PHASE_PROGRAM;
	VECTOR_FOR_EACH(event, &block->events) {
		if (UNLIKELY(event->epoch != epoch)) {
			epoch = event->epoch;
			phase = index_epoch(index, epoch)->phase;
		}
		if (range_contains(agent, event->access.pc))
			event->actor = PHASE_AGENT;
		else if (phase == PHASE_AGENT || phase == PHASE_COLLECTOR)
			event->actor = phase;
		else if (site_at(block, event->code)->is_collector_code)
			event->actor = PHASE_COLLECTOR;
		if (UNLIKELY(event->actor && event->actor != phase) &&
		    range_contains(block->sites->heap, event->access.address)) {
			struct answer answer =
				answer_for_actor(event->access.address, event->actor);
			event->data = site_of_answer(block->sites, &answer);
			event->object = 0;
		}
	}
}

static void resolve_data(struct site_table *sites, struct event *events, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct event *event = &events[i];
		if (i + 2 * PREFETCH_EVENTS < count &&
		    event[PREFETCH_EVENTS].access.address - event->access.address > NEARBY) {
			uint64_t far = event[2 * PREFETCH_EVENTS].access.address;
			uint64_t near = event[PREFETCH_EVENTS].access.address;
			chunk_prefetch_bitmap(cached_chunk_for(sites, far), far);
			chunk_prefetch_shape(cached_chunk_for(sites, near), near);
		}
		event->data =
			site_of_data(sites, event->access.address, event->epoch, &event->object);
	}
}

static inline enum answer_status status_at(const struct site *site, uint64_t line)
{
	return line < site->validity.since ? site->validity.before : site->validity.after;
}

/* If an access names the thread that owns a stack in the core, the stack was that thread's then. */
static bool is_own_stack(const struct block *block, const struct event *event)
{
	const struct answer *data = &site_at(block, event->data)->answer;
	return data->thread != NO_ID && data->kind != KIND_HEAP &&
	       event->access.traits & ACCESS_HAS_THREAD &&
	       event->access.thread == index_thread(block->sites->index, data->thread)->tid;
}

/* Weakens the sites of the events at whose time the core's answers may not have held. */
static void date_events(struct block *block, struct trace_counts *counts)
{
	VECTOR_FOR_EACH(event, &block->events) {
		uint64_t line = block->first_line + event->line;
		enum answer_status status = status_at(site_at(block, event->data), line);
		if (status && !is_own_stack(block, event)) {
			event->data_status = status;
			event->data = weakened_site(block->sites, event->data, status);
			event->object = status == STATUS_UNKNOWN ? 0 : event->object;
			if (site_at(block, event->data)->answer.kind <= KIND_HEAP)
				++*(status == STATUS_UNKNOWN ? &counts->before_collection
							     : &counts->maybe_before_collection);
		}
		event->code_status = status_at(site_at(block, event->code), line);
		if (event->code_status)
			event->code = weakened_site(block->sites, event->code, event->code_status);
	}
}

/* Each step has a short loop of its own, whose rounds the CPU can overlap. */
void resolve_events(struct block *block, interpreted_events *interpreted,
		    struct trace_counts *counts)
{
	struct site_table *sites = block->sites;
	struct event *events = block->events.items;
	size_t count = block->events.count;
	resolve_data(sites, events, count);
	for (size_t i = 0; i < count; i++)
		if (events[i].access.traits & ACCESS_HAS_PC)
			events[i].code =
				site_of_address(sites, events[i].access.pc, events[i].epoch);
	if (sites->history)
		date_events(block, counts);

	struct trace_counts sums = *counts;
	interpreted->count = 0;
	sums.accesses += count;
	for (size_t i = 0; i < count; i++) {
		const struct event *event = &events[i];
		sums.unmapped_data += site_at(block, event->data)->answer.kind == KIND_UNMAPPED;
		sums.with_thread += !!(event->access.traits & ACCESS_HAS_THREAD);
		if (!(event->access.traits & ACCESS_HAS_PC))
			continue;
		enum answer_kind kind = site_at(block, event->code)->answer.kind;
		sums.with_pc++;
		sums.unmapped_pcs += kind == KIND_UNMAPPED;
		if (kind == KIND_INTERPRETER)
			VECTOR_PUSH(interpreted, { i, NO_ID, 0 });
	}
	*counts = sums;
	if (index_run(sites->index))
		find_actors(block);
}

static struct followed_thread *follow_thread(struct bytecode_follower *follower, uint64_t thread)
{
	uint32_t id = id_map_get(&follower->thread_ids, thread);
	if (id != NO_ID)
		return &follower->threads.items[id];
	if (follower->threads.count == MAX_FOLLOWED_THREADS ||
	    !VECTOR_PUSH(&follower->threads, { NO_ID, 0 }))
		return NULL;
	id_map_put(&follower->thread_ids, thread, follower->threads.count - 1);
	return &follower->threads.items[follower->threads.count - 1];
}

/*
 * The interpreter runs a piece of machine code, a template, for each bytecode. A template ends by
 * fetching the next bytecode, which shows where the thread is. Before that it may read its own
 * operands, which must not be taken for that fetch.
 */
void follow_bytecodes(struct bytecode_follower *follower, const struct block *block,
		      interpreted_events *interpreted)
{
	VECTOR_FOR_EACH(item, interpreted) {
		const struct event *event = &block->events.items[item->event];
		struct followed_thread *thread = follow_thread(follower, event->access.thread);
		if (!thread)
			continue;
		const struct site *template = site_at(block, event->code);
		if (template->answer.bytecode) {
			item->method = thread->method;
			item->bci = thread->bci;
		}
		const struct answer *data = &site_at(block, event->data)->answer;
		if (data->kind != KIND_METADATA || data->bci < 0 ||
		    (event->access.traits & ACCESS_WRITES))
			continue;
		bool is_operand = data->method == thread->method && data->bci > thread->bci &&
				  data->bci < thread->bci + template->bytecode_length;
		if (!is_operand)
			*thread = (struct followed_thread){ data->method, data->bci };
	}
}

static bool is_member(const struct id_map *ids, uint32_t id)
{
	return id != NO_ID && id_map_get(ids, id) != NO_ID;
}

static bool code_passes(const struct index *index, const struct answer *code,
			const struct id_map *methods)
{
	if (code->kind == KIND_INTERPRETER)
		return is_member(methods, code->method);
	if (code->code == NO_ID)
		return false;
	FOR_EACH_SCOPE(scope, index, code->scope)
		if (is_member(methods, index_scope(index, scope)->method))
			return true;
	return is_member(methods, index_code(index, code->code)->method);
}

static bool passes(const struct block *block, const struct event *event,
		   const struct trace_filter *filter)
{
	const struct answer *data = &site_at(block, event->data)->answer;
	if (filter->kinds && !(filter->kinds >> data->kind & 1))
		return false;
	if (filter->by_class &&
	    (data->kind != KIND_OBJECT || !(is_member(&filter->classes, data->class_id) ||
					    is_member(&filter->classes, data->declared_in))))
		return false;
	return !filter->by_method ||
	       code_passes(block->sites->index, &site_at(block, event->code)->answer,
			   &filter->methods);
}

void finish_events(struct block *block, const interpreted_events *interpreted,
		   const struct trace_filter *filter)
{
	VECTOR_FOR_EACH(item, interpreted) {
		struct event *event = &block->events.items[item->event];
		if (item->method != NO_ID)
			event->code = site_of_interpreted(block->sites, event->code, item->method,
							  item->bci);
	}
	if (!filter_is_active(filter))
		return;
	size_t kept = 0;
	VECTOR_FOR_EACH(event, &block->events) {
		if (!passes(block, event, filter))
			continue;
		event->passed_by_guess =
			((filter->kinds || filter->by_class) &&
			 data_is_approximate(&site_at(block, event->data)->answer)) ||
			(filter->by_method &&
			 site_at(block, event->code)->answer.status == STATUS_APPROXIMATE);
		block->events.items[kept++] = *event;
	}
	block->events.count = kept;
}
