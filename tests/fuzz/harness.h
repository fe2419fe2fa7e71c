/*
 * What the fuzz targets share. A target makes a file from its input and runs whole commands on it,
 * so that whatever a reader lets through also meets the code that uses it.
 */
#pragma once

#include "base/cursor.h"
#include "base/memory.h"

/* Each target defines these two; libFuzzer or seeded.c calls them. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the run if the harness itself cannot go on. */
void require(bool condition, const char *what);

/* Maps a file of the current folder, which tests/fuzz/run has put there. Writes reach the file. */
uint8_t *map_sample(const char *name, size_t *size);

/* Replaces the file `input`. */
void write_input(const void *bytes, size_t size);

/* Runs a command line, given as words with one space between. Returns its exit status. */
int run_command(const char *line);

/* Runs one of the commands that an index can answer, on `input`. */
void run_index_command(uint8_t choice);

/*
 * Changes a word in one of the ways that break readers. `other` is a value of the same kind, which
 * turns a list into a cycle.
 */
void damage_word(uint8_t *word, size_t width, uint64_t other, struct cursor *choices);

/* Remembers up to MAX_PATCHES words, to put them back after a run. */
#define MAX_PATCHES 16
void save_word(uint8_t *word, size_t width);
void restore_words(void);
