/* Instances and bytes per class. */
#pragma once

#include "emit/output.h"
#include "query/histogram.h"

void histo_write(struct output *output, const struct histogram *histogram);

/* Adds the members of one class's record. */
void emit_class_total(struct emitter *out, const struct class_total *total);

/* A text table of the largest classes, with no total. */
void histo_top_text(struct text *text, const struct histogram *histogram, size_t limit);
