/* From the text of an hs_err log to its record. */
#pragma once

#include "base/error.h"
#include "hserr/log.h"
#include "model/masking.h"

enum log_option {
	LOG_THREAD_ONLY = 1 << 0, /* stops before the process's part, which no signature needs */
};

/*
 * Fills a zeroed log, which is to be freed even after an error. The log takes over the buffer,
 * which is from malloc() and has room for one more byte.
 */
struct error *log_parse(struct crash_log *log, char *buffer, size_t size, unsigned options);

/* To be called before any record is shown or stored. The masker learns the log's secrets. */
struct error *mask_log(struct crash_log *log, struct masker *masker);
