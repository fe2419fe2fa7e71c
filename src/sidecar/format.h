/* The sidecar's framing and records, shared by its writer and reader. See formats/sidecar.md. */
#pragma once

#include "model/process_map.h"

#define SIDECAR_VERSION 2

/* A skippable LZ4 frame of 16 bytes, of which the last four are the version. */
#define SIDECAR_MAGIC "\x5c\x2a\x4d\x18\x10\0\0\0jcoreaddr-sc"
#define SIDECAR_MAGIC_SIZE 20
#define SIDECAR_HEADER_SIZE 24

#define MAX_FRAME_CONTENT (512 * MIB)
#define MAX_CPU_NAME 31

/* The markers of these eight million epochs fill a mapping of 16 MiB. */
#define MAX_MARKED_EPOCHS (UINT32_C(1) << 23)

static inline bool starts_as_sidecar(const void *bytes, size_t size)
{
	return size >= SIDECAR_MAGIC_SIZE && !memcmp(bytes, SIDECAR_MAGIC, SIDECAR_MAGIC_SIZE);
}

/* X(NAME, member of the model, whether the agent drops the rows once they are written) */
#define SIDECAR_TABLES(X)                                                                          \
	X(FLAGS, flags, true)                                                                      \
	X(MEMBERS, members, true)                                                                  \
	X(FIELDS, fields, false)                                                                   \
	X(CLASSES, classes, false)                                                                 \
	X(METHODS, methods, false)                                                                 \
	X(LINES, lines, true)                                                                      \
	X(CODES, codes, false)                                                                     \
	X(PCS, pcs, true)                                                                          \
	X(SCOPES, scopes, true)                                                                    \
	X(THREADS, threads, false)                                                                 \
	X(WATCHES, watches, true)                                                                  \
	X(LANDMARKS, landmarks, true)

enum entry_type {
	ENTRY_START,   /* struct run_start */
	ENTRY_VM,      /* struct vm_record */
	ENTRY_STRINGS, /* more of the pool */
	ENTRY_EPOCH,   /* struct epoch_start */
	ENTRY_GROUP,   /* region records, which are the next group */
	ENTRY_CLOSE,   /* struct ending: the last epoch of a group's regions */
	ENTRY_FREED,   /* struct ending: the first epoch without a compiled method */
	ENTRY_CHUNK_DATA,
	ENTRY_CHUNKS,
	ENTRY_SPACES,
	ENTRY_SNAPSHOT, /* struct snapshot: of the chunks and spaces since the last */
	ENTRY_MAPPINGS, /* replaces the earlier ones */
	ENTRY_PAGE,
	ENTRY_SYMBOL,
	ENTRY_END, /* text: why recording stopped early, or nothing */
#define NAME_ENTRY(name, member, dropped) ENTRY_##name,
	SIDECAR_TABLES(NAME_ENTRY)
#undef NAME_ENTRY
	ENTRY_CPU, /* text: its name; follows ENTRY_START */
};

/* The payload follows, padded to a multiple of 8 bytes. */
struct entry_header {
	uint32_t type;
	uint32_t size;
};

/* Lies in the agent's own memory, so that a core tells which run and epoch it was taken in. */
struct run_stamp {
	uint64_t id[2];
	uint64_t epoch;
};

struct run_start {
	uint64_t id[2];
	uint64_t stamp_address;
	struct range markers;
	struct range agent;
};

struct epoch_start {
	uint64_t time;
	uint32_t number;
	uint32_t phase;       /* enum phase */
	uint32_t collections; /* by the VM's own count */
	uint32_t reserved;
};

struct ending {
	uint32_t id;
	uint32_t epoch;
};

struct snapshot {
	uint32_t number;
	string_id unknown_reason;
};
