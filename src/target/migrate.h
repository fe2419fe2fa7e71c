/* Brings what an earlier release stored up to what is stored now. */
#ifndef JCOREADDR_TARGET_MIGRATE_H
#define JCOREADDR_TARGET_MIGRATE_H

#include "index/index.h"

/* Turns a log's text into records, and masks it and the names of threads. Keeps all else. */
struct error *migrate_index(struct index *index, bool show_secrets);

/* For the records of a sidecar, before any other source adds to the model. */
void migrate_recorded_names(struct model *model);

#endif
