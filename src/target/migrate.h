/* Brings what an earlier release stored up to what is stored now. */
#pragma once

#include "index/index.h"

/*
 * Turns a stored log's text into records, masks the log, flags and the names of threads, names the
 * CPU and widens the fault. The tables that change go into an empty model, which must outlive the
 * index. Fails for an unknown CPU.
 */
struct error *migrate_index(struct index *index, struct model *model);

/* Masks the same in a sidecar's records. Call it before any other source adds to the model. */
void migrate_recorded_names(struct model *model);
