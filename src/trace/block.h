/* The resolved accesses of a piece of a trace, as the engine hands them to a consumer. */
#pragma once

#include "trace/sites.h"

/* An access, placed and resolved. */
struct event {
	struct access access;
	uint64_t object; /* the start of the object that holds the address, or 0 */
	uint32_t data;   /* the id of the address's site */
	uint32_t code;   /* the id of the pc's site, if there is a pc */
	uint32_t epoch;
	uint32_t line; /* from 0, within the block */
	uint32_t line_start;
	uint32_t line_end; /* before the line ending */
	uint8_t actor;     /* enum phase: PHASE_AGENT and PHASE_COLLECTOR are not the program */
	/* enum answer_status: how far a core's answers hold at the time of the access */
	uint8_t data_status;
	uint8_t code_status;
	bool passed_by_guess; /* the filter went by an approximate answer */
};

/* Whole lines of a trace, and an event for each access in them. */
struct block {
	const char *text;
	size_t size;
	uint32_t epoch;
	uint64_t first_line; /* from 1 */
	VECTOR(struct event) events;
	struct site_table *sites;
	bool any_hex;
};

static inline struct site *site_at(const struct block *block, uint32_t id)
{
	return &block->sites->sites.items[id];
}

/* For compiled code only the source line is approximate, which does not matter to data. */
static inline bool data_is_approximate(const struct answer *data)
{
	return data->status == STATUS_APPROXIMATE && data->kind != KIND_COMPILED;
}

/* "agent" or "collector", or NULL for the program. */
const char *actor_name(uint32_t actor);

/* The full answer for an event's data. */
void resolve_event_data(const struct block *block, const struct event *event,
			struct answer *answer);

/* The full answer for an event's pc. */
void resolve_event_code(const struct block *block, const struct event *event,
			struct answer *answer);
