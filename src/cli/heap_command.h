/* What the commands that follow references share. */
#ifndef JCOREADDR_CLI_HEAP_COMMAND_H
#define JCOREADDR_CLI_HEAP_COMMAND_H

#include "cli/session.h"
#include "heap/roots.h"

/* The parts of a core that roots are found in. */
#define PARTS_FOR_ROOTS (PART_HEAP | PART_CODE | PART_STACKS)

struct open_heap {
	uint64_t argument;
	struct graph graph;
	struct roots roots;
};

#define AUTO_HEAP AUTO(open_heap_free) struct open_heap

/* Opens the session and fills a zeroed heap. Finds roots only if the command reads stacks. */
struct error *open_heap(struct session *session, struct open_heap *heap);
void open_heap_free(struct open_heap *heap);

/* For a command whose first argument is any address inside an object. */
struct error *check_object_argument(const struct request *request);
struct error *find_object_argument(struct session *session, const struct graph *graph,
				   struct heap_item *object);

void report_lost_references(struct session *session, uint64_t count, const char *consequence);

#endif
