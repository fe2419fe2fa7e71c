/*
 * Reads a HotSpot VM through its VMStructs tables and writes what it finds into a model.
 * Once the VM is open nothing fails: what cannot be read becomes a note or a gap.
 */
#pragma once

#include "model/model.h"
#include "model/vm_image.h"

struct vm;

/*
 * Adds the VM's facts, flags, classes and threads. What the model already holds of the same process
 * keeps its id. The image and the model outlive the VM.
 */
struct error *hotspot_open(const struct vm_image *image, struct model *model, struct vm **out);
void hotspot_close(struct vm *vm);

/* In a live VM: drops what is cached by address, since classes and symbols may have been freed. */
void hotspot_forget_addresses(struct vm *vm);
