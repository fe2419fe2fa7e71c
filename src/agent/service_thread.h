/*
 * Keeps a race in HotSpot from killing the JVM. Its service thread takes reports of compiled code
 * from a queue, even during a pause. A collector that looks at that thread before, and at the queue
 * after, misses the report and frees its code. The VM then stops with an internal error.
 */
#pragma once

/* The calling thread is the service thread. */
void note_service_thread(void);

/* For the start of a pause. Once that thread sleeps, it takes no report until the pause is over. */
void await_service_thread(void);
