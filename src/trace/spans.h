/* Accesses that cover more than one field or element. */
#pragma once

#include "trace/block.h"

/* The element that an event's address lies in. */
static inline uint64_t event_element(const struct event *event, const struct site *data)
{
	return (event->access.address - event->object - data->part_offset) >>
	       __builtin_ctz(data->part_size);
}

/* A quick test: false means that list_spanned_parts() would find nothing. */
static inline bool event_spans_parts(const struct event *event, const struct site *data)
{
	if (LIKELY(event->access.size <= 1) || data->answer.kind != KIND_OBJECT)
		return false;
	uint64_t offset = event->access.address - event->object - data->part_offset;
	if (data->answer.part == AT_ELEMENT)
		offset &= data->part_size - 1;
	return offset + event->access.size > data->part_size;
}

/* A field, a run of elements, the header or the length of an array. */
struct spanned_part {
	enum answer_part part;
	uint32_t field; /* or NO_ID */
	uint64_t first_element;
	uint64_t last_element;
};

typedef VECTOR(struct spanned_part) spanned_parts;

/*
 * Lists the parts of its object that an event covers, without padding. The list is empty if it
 * would say no more than the event's site does.
 */
void list_spanned_parts(const struct block *block, const struct event *event, spanned_parts *parts);
