/* Replays a sidecar into a model. */
#pragma once

#include "sidecar/frames.h"
#include "sidecar/heap_store.h"

struct sidecar {
	struct frame_reader frames;
	struct run_start start;
	char cpu[MAX_CPU_NAME + 1];
	struct process_map process;
	struct heap_store heaps;
	uint32_t collections; /* by the VM's count, as the last epoch began */
	bool ended;           /* at the VM's exit, or where recording stopped */
	bool stopped_early;
};

/* Reads up to `cpu`, into a zeroed sidecar that is to be closed even after an error. */
struct error *sidecar_open(struct sidecar *sidecar, int fd);
void sidecar_close(struct sidecar *sidecar);

/*
 * Fills an empty model with all that was recorded up to the end of `last_epoch`, and adds one
 * unrecorded epoch. The heaps go into the sidecar's store. Damage ends the replay, with a note.
 */
struct error *sidecar_replay(struct sidecar *sidecar, struct model *model, uint32_t last_epoch);
