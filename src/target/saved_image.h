/* A core's JVM, with the constants of libjvm that a sidecar saved standing in for its file. */
#pragma once

#include "model/model.h"
#include "model/process_map.h"
#include "model/vm_image.h"

/* A saved image borrows all that it is made from, and must not move. */
struct saved_image {
	struct memory memory;
	const struct memory *core;
	const struct process_map *process;
	const struct model *model;
	struct vm_image image;
};

void saved_image_init(struct saved_image *saved, const struct memory *core,
		      const struct process_map *process, const struct model *model);
