/* The classes that the VM has loaded. A superclass always has a lower id than its subclasses. */
#pragma once

#include "hotspot/vm/vm.h"

#define MAX_METHODS_PER_CLASS (1 << 17)

/* Adds every loaded class that the model does not hold yet. */
void read_classes(struct vm *vm);

/* The number of loaders and Klasses in the VM's lists, or 0 if the release exports none. */
size_t count_listed_classes(const struct vm *vm);

/*
 * The id of the class with this Klass, or NO_ID. A class of the CDS archive is added when first
 * asked for: archived objects exist before their class is loaded.
 */
uint32_t class_id_of(struct vm *vm, uint64_t klass);

/* Whether this looks like a Klass, listed or not. An unloaded one stays readable for a while. */
bool looks_like_klass(const struct vm *vm, uint64_t klass);

/* Sets `size` and `element_size` from a Klass's layout helper. False if that is not valid. */
bool read_class_size(const struct vm *vm, uint64_t klass, struct class_record *class);

/* False for a class that the model keeps from earlier in the run, and that has been unloaded. */
bool class_is_present(const struct vm *vm, uint32_t id);

/* The class itself or the superclass that has this name, or NO_ID. */
uint32_t ancestor_named(const struct vm *vm, uint32_t class_id, const char *name);

/* A field of the class or of a superclass, or NULL. Valid until the next class is added. */
const struct field_record *find_field(const struct vm *vm, uint32_t class_id, const char *name);

/* The address of the boot loader's own ClassLoaderData, or 0. */
uint64_t boot_loader_data(const struct vm *vm);
