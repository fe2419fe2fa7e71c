/*
 * What the agent knows, and the sidecar that it goes to. Callbacks work between recorder_enter()
 * and recorder_leave(). Whoever is inside calls neither JNI nor JVMTI, which may wait for a
 * safepoint, since the collector's callbacks enter too.
 */
#pragma once

#include "agent/options.h"
#include "agent/own_memory.h"
#include "hotspot/code/code_cache.h"
#include "hotspot/code/metadata.h"
#include "sidecar/writer.h"

/* The blob that holds, or last held, a part of the code cache. */
struct occupant {
	struct range blob;
	uint64_t name; /* the address of the blob's name */
	uint32_t group;
	uint32_t code; /* NO_ID for a stub's blob */
	uint32_t compile_id;
	uint32_t reported;
	uint32_t first_epoch;
	uint32_t last_epoch; /* LAST_EPOCH until it is freed */
	bool closed;
};

struct recorded_thread {
	uint32_t group;       /* NO_ID once it is closed */
	uint32_t last_listed; /* one more than the epoch in which the VM last listed it */
};

struct watch {
	const void *weak_reference;
	string_id label;
};

struct recorder {
	pthread_mutex_t lock;
	struct agent_options options;
	struct sidecar_writer writer;
	struct model model;
	struct own_memory own;
	struct vm *vm; /* NULL until the VM has started */
	bool stopped;
	struct error *failure; /* stops the recording when the callback leaves */
	uint64_t flushed_at;   /* by monotonic_time() */
	uint32_t flushed_epoch;

	/* timeline.c */
	struct run_stamp stamp; /* its epoch may lag until the next flush */
	uint32_t epoch;
	volatile uint8_t *markers;
	volatile uint8_t *signature;
	uint32_t number;
	enum phase phase;
	uint64_t epoch_began_at;
	uint32_t first_of_number; /* the epoch that began this number */

	/* pauses.c */
	uint32_t pause_before_last;
	uint32_t last_pause;   /* the epoch in which the last pause began */
	uint32_t collections;  /* the VM's count at the end of that pause */
	uint32_t silent_until; /* one more than the last epoch with an unreported collection */
	unsigned pause_depth;
	size_t listed_classes; /* the count as that pause began; 0 if not known */

	/* process_log.c */
	void *libjvm;
	uint64_t mappings_hash;

	/* class_log.c */
	struct metadata_reader metadata;
	VECTOR(uint32_t) class_groups; /* NO_ID while a class has no open regions */
	uint32_t last_unloading;       /* the epoch after classes were last unloaded */

	/* thread_log.c */
	VECTOR(struct recorded_thread) threads;
	struct id_map stack_users; /* thread ids, by the end of the stack */
	uint64_t jni_env_offset;   /* in a JavaThread */

	/* code_log.c */
	struct code_cache code_cache;
	struct id_map known_stubs;

	/* occupants.c */
	VECTOR(struct occupant) occupants;
	uint32_t *occupant_numbers; /* one more than the id, for each granule of the code cache */
	VECTOR(uint32_t) living_methods; /* ids of occupants; each code scan drops the ended */
	uint32_t last_sweep; /* the epoch that began with the last burst of freed methods */
	uint32_t last_code_scan;
	uint64_t code_scan_at;
	uint64_t code_scan_took;

	/* watch_log.c */
	VECTOR(struct watch) watches;
};

/* Takes the lock. False if nothing is to be recorded, but recorder_leave() must follow anyway. */
bool recorder_enter(struct recorder *recorder);

/* Keeps the first error, which ends the recording when the callback leaves. Takes NULL. */
void recorder_fail(struct recorder *recorder, struct error *err);

/* Whether a pause stops all moving and freeing, so that the heap and the VM's lists can be read. */
bool recorder_can_walk(const struct recorder *recorder);

/* The names of an entry that the VM's tables lack and that the heap needs, or NULL. */
const char *recorder_heap_lacks(const struct recorder *recorder);

uint32_t count_collections(const struct recorder *recorder);

/* Some collections fire no callback, but the VM counts them. */
void notice_silent_collection(struct recorder *recorder);

void agent_warn(const char *message);

/* Takes the regions that the model has gained as one group. */
static inline uint32_t put_group(struct recorder *recorder, uint32_t first_epoch)
{
	return sidecar_put_group(&recorder->writer, &recorder->model, first_epoch);
}

static inline void put_ending(struct recorder *recorder, enum entry_type type, uint32_t id,
			      uint32_t epoch)
{
	sidecar_put(&recorder->writer, type, &(struct ending){ id, epoch }, sizeof(struct ending));
}
