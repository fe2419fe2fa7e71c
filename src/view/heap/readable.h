/* Values as Java would print them. What these append is safe for a terminal. */
#ifndef JCOREADDR_VIEW_HEAP_READABLE_H
#define JCOREADDR_VIEW_HEAP_READABLE_H

#include "heap/graph.h"
#include "view/row.h"

/*
 * False, with nothing appended, if the core lacks it. In JSON a char, NaN or infinity is a string.
 */
bool add_primitive(struct text *text, struct graph_reader *reader, uint64_t address,
		   char descriptor, enum format format);

/*
 * What a string, a box, an enum constant or a class stands for. False, with nothing appended, for
 * any other object. `*cut` is set if a string has more than `most` characters.
 */
bool add_readable(struct text *text, struct graph_reader *reader, const struct heap_item *object,
		  enum format format, uint64_t most, bool *cut);

/* "java.lang.String @0xfd673b50 "main"" */
void add_object_name(struct text *text, struct graph_reader *reader, const struct heap_item *object,
		     uint64_t most);

#endif
