/* The life of a recording: opening the sidecar, reading the VM, writing, and stopping. */
#pragma once

#include "agent/recorder.h"

/* Opens the sidecar. `in_libjvm` is any address inside libjvm. */
struct error *recorder_open(struct recorder *recorder, const void *in_libjvm);

/* Writes what was recorded and releases the lock. On any failure, warns once and stops for good. */
void recorder_leave(struct recorder *recorder);

/*
 * Like recorder_leave(), but if the last write was a moment ago, leaves the writing to a later
 * callback. This serves reports of new code, which come in bursts.
 */
void recorder_leave_lazily(struct recorder *recorder);

/* Reads the VM, with the recorder entered. `jni_env` is the calling thread's. */
void recorder_start(struct recorder *recorder, const void *jni_env);

/* Ends the sidecar in good order, with the recorder entered. */
void recorder_finish(struct recorder *recorder);
