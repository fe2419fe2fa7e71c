/* The classes of a heap dump. */
#pragma once

#include "export/hprof_writer.h"

/* Fills `writer->classes`, and writes the records that name them. */
void declare_classes(struct hprof_writer *writer);

/* Writes the fields and the static values of each class. */
void dump_classes(struct hprof_writer *writer);
