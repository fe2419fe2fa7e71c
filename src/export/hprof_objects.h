/* The instances and arrays of a heap dump, which several workers write in the order of the heap. */
#ifndef JCOREADDR_EXPORT_HPROF_OBJECTS_H
#define JCOREADDR_EXPORT_HPROF_OBJECTS_H

#include "export/hprof_writer.h"

void dump_objects(struct hprof_writer *writer);

#endif
