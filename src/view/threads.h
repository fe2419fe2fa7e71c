/* Thread dumps: text in jstack's layout, a JSON object per thread, or a CSV row per frame. */
#ifndef JCOREADDR_VIEW_THREADS_H
#define JCOREADDR_VIEW_THREADS_H

#include "emit/output.h"
#include "query/stacks.h"

void threads_write_text(struct output *output, const struct stack_list *list);
void threads_write_rows(struct output *output, const struct stack_list *list);

/* One thread's lines: its heading, state, frames and locks. */
void thread_text(struct text *text, const struct index *index, const struct stack_record *stack);

/* The record of a thread, or of the group that it leads. */
void thread_json(struct text *text, const struct index *index, const struct listed_stack *listed);

#endif
