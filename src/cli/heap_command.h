/* What the commands that follow references share. */
#pragma once

#include "cli/session.h"
#include "heap/graph.h"

/* The parts of a core that roots are found in. */
#define PARTS_FOR_ROOTS (PART_HEAP | PART_CODE | PART_STACKS)

/* Opens the session and fills a zeroed graph. Finds roots only if the command reads stacks. */
struct error *open_heap(struct session *session, struct graph *graph);

/* For a command whose first argument is any address inside an object. */
struct error *check_object_argument(const struct request *request);

/* As open_heap(), then finds that object. */
struct error *open_object(struct session *session, struct graph *graph, struct heap_item *object);

void report_lost_references(struct session *session, uint64_t count, const char *consequence);
