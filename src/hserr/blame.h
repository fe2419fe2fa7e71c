/* Whose code a frame is, and the signature that two logs of one fault share. */
#pragma once

#include "hserr/log.h"

/* The C library and its like, which mostly fault on what their callers pass them. */
bool is_system_frame(const struct log_frame *frame);

/* Native code that is neither the system's nor the JDK's. */
bool is_foreign_frame(const struct log_frame *frame);

/* The innermost frame that is not the system's, nor a stub or a bare address. May be NULL. */
const struct log_frame *first_telling_frame(const struct crash_log *log);

/* May be NULL. */
const struct log_frame *first_java_frame(const struct crash_log *log);

/* A signature holds no address, id or size. The caller frees it; NULL if out of memory. */
char *crash_signature(const struct crash_log *log);
