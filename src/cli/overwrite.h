/*
 * Keeps an output from replacing a file that the run reads. Some inputs are only found while others
 * are read, so the outputs are named first and the verdict is asked for again before publishing.
 */
#pragma once

#include <sys/stat.h>

#include "base/error.h"

/* Names an output, before any input is noted. */
void watch_output(const char *path);

/* May be called from several threads. */
void note_input(const struct stat *input);

/* Fails if one of the inputs noted so far is the file at an output's path. */
struct error *refuse_overwrite(void);

void forget_outputs(void);
