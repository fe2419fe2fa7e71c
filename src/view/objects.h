/* A line or a record for each instance of a class. */
#pragma once

#include "emit/output.h"
#include "query/instances.h"

void objects_write_heading(struct output *output);

/* An instance_visitor whose context is a struct output. */
bool object_write(const struct instance *object, void *context);
