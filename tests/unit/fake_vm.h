/*
 * A `struct vm` without a JVM. A test fills its memory, and sets the entries that its decoder
 * reads. Each run of memory is a heap block of exactly its size, so ASan sees a read past the end.
 */
#pragma once

#include "base/cleanup.h"
#include "bytes.h"
#include "hotspot/vm/vm.h"

/* The entries that VMStructs would give for a member of a struct, and for a constant or a size. */
#define MEMBER(type, member)                                                                       \
	((struct vm_entry){ offsetof(type, member), sizeof(((type *)0)->member), true, false })
#define CONSTANT(value) ((struct vm_entry){ value, 0, true, false })

#define AUTO_VM AUTO(fake_vm_free) struct vm

/* Has compressed references, an empty model, and no memory. */
struct vm *fake_vm(unsigned release);
void fake_vm_free(struct vm **vm);

/* Adds a run of memory at an address. */
void fake_map(struct vm *vm, uint64_t address, const void *bytes, size_t size);

/* Adds a run at an address of the fake's choice, with nothing readable on either side. */
uint64_t fake_place(struct vm *vm, const void *bytes, size_t size);

/* The same as two adjacent runs, of which the first has `split` bytes. */
uint64_t fake_place_split(struct vm *vm, const void *bytes, size_t size, size_t split);

void fake_flag(struct vm *vm, const char *name, uint32_t value);

/* An array of pointers to Symbols with these texts. A NULL text gives a null pointer. */
uint64_t fake_symbols(struct vm *vm, const char *const *texts, size_t count);

/* A ConstantPool with such an array as its slots. It belongs to the class with the id 0. */
uint64_t fake_pool(struct vm *vm, const char *const *texts, size_t count);
