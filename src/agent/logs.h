/* The parts of a recording. Each has a file, and is called with the recorder entered. */
#pragma once

#include "agent/recorder.h"

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_SECOND (1000 * NS_PER_MS)

/* timeline.c */
uint64_t monotonic_time(void);
struct error *open_markers(struct recorder *recorder, struct range *range);
void mark_epoch(struct recorder *recorder);
void begin_epoch(struct recorder *recorder, enum phase phase);
void repeat_marker(struct recorder *recorder);

/* process_log.c */
uint64_t exported_symbol(void *context, const char *name);
void log_mappings(struct recorder *recorder);
void log_pages(struct recorder *recorder);

/* class_log.c, while the lists of classes stand still */
void log_classes(struct recorder *recorder);
void log_late_metadata(struct recorder *recorder);

/* thread_log.c */
void log_listed_threads(struct recorder *recorder);
void log_starting_thread(struct recorder *recorder, const void *jni_env, const char *name);
void find_jni_env_offset(struct recorder *recorder, const void *jni_env);

/* occupants.c */
bool open_occupants(struct recorder *recorder);
struct occupant *occupant_at(const struct recorder *recorder, uint64_t address);
void end_method(struct recorder *recorder, struct occupant *method);

/* Ends the blobs that were in a new blob's place, and gives the first epoch after them. */
uint32_t evict_occupants(struct recorder *recorder, struct range blob);
void add_occupant(struct recorder *recorder, struct occupant occupant);

/* Now and then these check which methods still exist, which limits the harm of a late report. */
void scan_code_in_pause(struct recorder *recorder);
void scan_code_between_pauses(struct recorder *recorder);

/* code_log.c */
void open_code_log(struct recorder *recorder);
void log_compiled_method(struct recorder *recorder, uint64_t address);
void log_freed_method(struct recorder *recorder, uint64_t address);
void log_stub(struct recorder *recorder, const char *name, struct range range);
void log_all_blobs(struct recorder *recorder);

/* watch_log.c */
void add_watch(struct recorder *recorder, const void *weak_reference, const char *label);
void log_watches(struct recorder *recorder);

/* The object that a JNI reference names, or 0. Not while a collector is moving objects. */
uint64_t referenced_address(const void *reference);
