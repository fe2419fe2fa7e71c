/* What the commands that follow references share. */
#pragma once

#include "cli/session.h"
#include "heap/field_path.h"
#include "heap/live.h"

/* The parts of a core that roots are found in. */
#define PARTS_FOR_ROOTS (PART_HEAP | PART_CODE | PART_STACKS)

/* Opens the session and fills a zeroed graph. Finds roots only if the command reads stacks. */
struct error *open_heap(struct session *session, struct graph *graph);

/* The same for a session that is open, and whose target has its values. */
struct error *open_graph(struct session *session, struct graph *graph);

/*
 * For a command whose first argument names an object: any address inside it, or a class for its
 * java.lang.Class. Either may be followed by fields, as in Server.instance.sessions.
 */
struct error *check_object_argument(const struct request *request);

/* As open_heap(), then finds that object. */
struct error *open_object(struct session *session, struct graph *graph, struct heap_item *object);

/* The same, but a word that names only a class fills the zeroed `classes`, and not the object. */
struct error *open_object_or_classes(struct session *session, struct graph *graph,
				     struct heap_item *object, struct class_matches *classes);

/* The same, but the last field may hold null or a primitive. */
struct error *open_value(struct session *session, struct graph *graph, struct named_value *place);

void report_lost_references(struct session *session, uint64_t count, const char *consequence);

/* For a command that counts the live objects. */
void report_live_doubts(struct session *session, const struct live_doubts *doubts);
