/* Turns a log into the records of an address space. */
#pragma once

#include "hserr/log.h"
#include "model/model.h"

/* The VM, its heap, code and threads. */
void describe_log(const struct crash_log *log, struct model *model);

/* Adds the mappings, after all else. A file that is already a module of the model is left alone. */
void describe_log_mappings(const struct crash_log *log, struct model *model);

/* 0 if the log does not tell. */
uint64_t frame_pc(const struct crash_log *log, const struct log_frame *frame);
