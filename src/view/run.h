/* What the agent recorded of a run: its epochs and its watched objects. */
#ifndef JCOREADDR_VIEW_RUN_H
#define JCOREADDR_VIEW_RUN_H

#include "index/index.h"
#include "view/document.h"

/* Both add nothing to an index that was made without a sidecar. */
void run_text(struct text *text, const struct index *index);
void run_document(struct node root, const struct index *index);

/* Says which epoch a report shows, in a sentence; nothing without a sidecar. */
void shown_epoch_text(struct text *text, const struct index *index, uint32_t epoch);

#endif
