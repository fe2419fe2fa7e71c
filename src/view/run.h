/* The epochs and watched objects of a run, as part of the summary of a JVM. */
#ifndef JCOREADDR_VIEW_RUN_H
#define JCOREADDR_VIEW_RUN_H

#include "emit/emit.h"
#include "index/index.h"

/* Both add nothing to an index that was made without a sidecar. */
void run_text(struct text *text, const struct index *index);
void emit_run_members(struct emitter *out, const struct index *index);

/* Says which epoch a report shows, in a sentence; nothing without a sidecar. */
void shown_epoch_text(struct text *text, const struct index *index, uint32_t epoch);

#endif
