/* The instances and arrays of a heap dump, which several workers write in the order of the heap. */
#pragma once

#include "export/hprof_writer.h"

void dump_objects(struct hprof_writer *writer);
