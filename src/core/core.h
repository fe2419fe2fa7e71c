/*
 * A Linux ELF core as an address space. Bytes in the core win; pages that it omits come
 * from the mapped files. An open core may be read from several threads at once.
 */
#pragma once

#include "base/error.h"
#include "core/options.h"
#include "model/model.h"
#include "model/process_map.h"
#include "model/vm_image.h"

struct core;

/* Borrows the descriptor of a regular file. Errors name the cause; the caller adds the path. */
struct error *core_open(int fd, const struct core_options *options, struct core **out);

/* The same for a process of which only the mappings are known. Borrows the map's pages. */
struct error *core_open_map(const struct process_map *map, const struct model *model,
			    const struct core_options *options, struct core **out);

void core_close(struct core *core);

const struct arch *core_arch(const struct core *core);
const struct memory *core_memory(const struct core *core);

/* Fails if the process held no HotSpot. The image lives as long as the core. */
struct error *core_find_vm(struct core *core, struct vm_image *image);

bool core_is_vm_code(const struct core *core, uint64_t pc);

struct known_thread {
	struct range stack;
	uint32_t tid;
};

/* Gives the threads and the process the ids that the JVM knew them by. False if out of memory. */
bool core_adopt_thread_ids(struct core *core, struct known_thread *known, size_t count);

/* Whether the core is cut and may have held a JVM, so that the cut explains a failure to read. */
bool core_may_have_lost_vm(const struct core *core);

/* Fails if the cut took any of the variables of the JVM that was found. */
struct error *core_check_vm_data(const struct core *core);

/*
 * Adds the pid, the signal, a region for every mapping, a record for every module, and notes on
 * what the core lacks. Call it after the hotspot module has read the core: threads that the model
 * does not hold yet (by tid) are added with their stacks. If the model holds no VM, memory
 * that may be the JVM's is marked unknown, for the reason that its one epoch gives.
 */
void core_describe(struct core *core, struct model *model);

/* The part of core_describe() that adds the modules. */
void core_describe_modules(struct core *core, struct model *model);

/*
 * Reading symbols and lines is slow, so it has two steps, and the first can run beside other work.
 * With `addresses`, only the modules that hold one of them are read.
 */
void core_load_symbols(struct core *core, const uint64_t *addresses, size_t address_count);
void core_describe_symbols(struct core *core, struct model *model);
