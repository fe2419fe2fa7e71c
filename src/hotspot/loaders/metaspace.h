/* How much metaspace each loader has, and the VM as a whole. */
#pragma once

#include "hotspot/loaders/loader_data.h"
#include "hotspot/vm/vm.h"

/* Completes the model's loaders, and adds the pools of metaspace with their reservations. */
void read_metaspace(struct vm *vm, const struct loader_data_list *data);
