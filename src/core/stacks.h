/* The threads of a core that the VM does not list, such as collector workers. */
#pragma once

#include "core/dump.h"
#include "model/model.h"

/* Adds each thread that the model lacks, with as much of its stack as is certain. */
void describe_native_threads(const struct dump *dump, struct model *model);
