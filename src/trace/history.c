#include "trace/history.h"

#include "arch/arch.h"
#include "base/cleanup.h"

/* The last accesses of a thread that stands still lie this near to its stack pointer and its pc. */
#define NEAR_REST 256

#define FIRST_WITHOUT_SWEEPER 20

static void watch(struct history *history, uint64_t address)
{
	if (address && id_map_get(&history->places, address) == NO_ID &&
	    VECTOR_APPEND(&history->stores, NULL, 1))
		id_map_put(&history->places, address, history->stores.count - 1);
}

static struct last_store store_to(const struct history *history, uint64_t address)
{
	uint32_t place = id_map_get(&history->places, address);
	return place == NO_ID ? (struct last_store){ 0 } : history->stores.items[place];
}

static uint64_t object_before(const struct index *index, uint64_t top)
{
	struct answer answer;
	resolve(index, top - 1, LAST_EPOCH, &answer);
	return answer.extent.start;
}

static bool may_have_collected(const struct vm_record *vm)
{
	return vm->collections || vm->traits & VM_IN_COLLECTION;
}

/* A process goes on after gcore has dumped it, so its trace may be longer than its core knows. */
static bool may_have_run_on(const struct vm_record *vm)
{
	return !is_fatal_signal(vm->signal);
}

/* The VM numbers its compilations, so a method that was freed leaves a gap. */
static bool find_missing_compile_id(struct history *history)
{
	const struct index *index = history->index;
	const struct vm_record *vm = index_vm(index);
	history->first_missing_compile_id = NO_ID;
	if (!strcmp(index_flag_value(index, "MethodFlushing") ?: "", "false") ||
	    (vm->feature >= FIRST_WITHOUT_SWEEPER && !may_have_collected(vm)))
		return true;
	AUTO(id_map_free) struct id_map ids = { 0 };
	for (size_t id = 0; id < index_count(index, SECTION_CODES); id++)
		id_map_visit(&ids, index_code(index, id)->compile_id);
	uint32_t missing = 1;
	while (id_map_get(&ids, missing) != NO_ID)
		missing++;
	if (missing <= ids.count)
		history->first_missing_compile_id = missing;
	return !ids.failed;
}

uint32_t first_started_tid(const struct index *index)
{
	/* The kernel's ids rise from the pid, and may wrap around. */
	uint32_t pid = index_vm(index)->pid, first = pid - 1;
	for (size_t id = 0; id < index_count(index, SECTION_THREADS); id++) {
		uint32_t tid = index_thread(index, id)->tid;
		if (tid != pid && tid - pid < first - pid)
			first = tid;
	}
	return first;
}

bool history_begin(struct history *history, const struct index *index)
{
	history->index = index;
	history->first_tid = first_started_tid(index);
	history->heap = (struct range){ index_vm(index)->heap_start, index_vm(index)->heap_end };
	for (size_t id = 0; id < index_count(index, SECTION_LANDMARKS); id++) {
		const struct landmark_record *landmark = index_landmark(index, id);
		if (landmark->kind == LANDMARK_TLAB_TOP)
			watch(history, object_before(index, landmark->address));
		if (landmark->kind != LANDMARK_STACK_POINTER)
			watch(history, landmark->address);
	}
	/* The first word of a blob or a thread is written only as it is built. */
	for (size_t id = 0; id < index_count(index, SECTION_REGIONS); id++) {
		const struct region_record *region = index_region(index, id);
		if (region->type == REGION_COMPILED || region->type == REGION_BLOB ||
		    region->type == REGION_JAVA_THREAD)
			watch(history, region->start);
		else if (region->type == REGION_METADATA_AREA &&
			 !strcmp(index_string(index, region->name), "cds_archive"))
			history->archive = (struct range){ region->start, region->end };
	}
	return find_missing_compile_id(history) && !history->places.failed &&
	       !history->stores.failed;
}

void history_free(struct history *history)
{
	id_map_free(&history->places);
	vector_free(&history->stores);
}

bool history_needs_trace(const struct history *history)
{
	const struct vm_record *vm = index_vm(history->index);
	return may_have_collected(vm) || may_have_run_on(vm) ||
	       !(vm->traits & VM_KEPT_ALL_THREADS) || history->first_missing_compile_id != NO_ID;
}

void history_add(struct history *history, const struct access *access, uint64_t line)
{
	history->has_used_heap |= range_contains(history->heap, access->address);
	history->tail[history->accesses++ % HISTORY_TAIL] = *access;
	if (!history_watches(history, access))
		return;
	struct last_store *store =
		&history->stores.items[id_map_get(&history->places, access->address)];
	store->line = line;
	store->precedes_heap |= !history->has_used_heap;
	if (history->has_used_heap && !store->count++)
		store->first_counted_line = line;
}

static bool tail_rests_at(const struct history *history, const struct landmark_record *thread)
{
	const struct arch *arch = index_arch(history->index);
	if (!arch || history->accesses < HISTORY_TAIL)
		return false;
	const unsigned red_zone = arch->red_zone_size;
	bool at_sp = false, at_pc = false;
	for (size_t i = 0; i < HISTORY_TAIL; i++) {
		const struct access *access = &history->tail[i];
		at_sp |= access->address + red_zone - thread->address < red_zone + NEAR_REST;
		at_pc |= access->traits & ACCESS_HAS_PC && thread->pc - access->pc < NEAR_REST;
	}
	return at_sp && at_pc;
}

/*
 * Whether, since a line, the trace has built the last object in each thread's allocation buffer
 * (TLAB), and none beyond that object.
 */
static bool has_filled_tlabs(const struct history *history, uint64_t since)
{
	const struct index *index = history->index;
	for (size_t id = 0; id < index_count(index, SECTION_LANDMARKS); id++) {
		const struct landmark_record *top = index_landmark(index, id);
		if (top->kind == LANDMARK_TLAB_TOP &&
		    (store_to(history, object_before(index, top->address)).line <= since ||
		     store_to(history, top->address).line > since))
			return false;
	}
	return true;
}

static void add_pauses(struct history *history, struct last_store store)
{
	history->last_pause = MAX(history->last_pause, store.line);
	if (store.count)
		history->first_pause =
			MIN(history->first_pause ?: UINT64_MAX, store.first_counted_line);
}

void history_finish(struct history *history)
{
	const struct index *index = history->index;
	struct last_store counted = { 0 };
	for (size_t id = 0; id < index_count(index, SECTION_LANDMARKS); id++) {
		const struct landmark_record *landmark = index_landmark(index, id);
		struct last_store store = store_to(history, landmark->address);
		if (landmark->kind == LANDMARK_COLLECTION_COUNTER)
			counted = store;
		if (landmark->kind == LANDMARK_COLLECTION_COUNTER ||
		    landmark->kind == LANDMARK_PAUSE_FLAG)
			add_pauses(history, store);
		if (landmark->kind == LANDMARK_STACK_POINTER)
			history->reaches_core |= tail_rests_at(history, landmark);
	}
	const struct vm_record *vm = index_vm(index);
	history->outlives_core =
		may_have_run_on(vm) && (may_have_collected(vm) ? counted.count > vm->collections
							       : history->first_pause != 0);
	/* A trace that starts late and ends after the core may have the right count by chance. */
	bool has_each_collection =
		counted.count == vm->collections && (counted.precedes_heap || !may_have_run_on(vm));
	/* A trace that stops early ends in the epoch of an earlier collection. */
	history->has_all_pauses =
		counted.line && (has_each_collection || (history->reaches_core &&
							 has_filled_tlabs(history, counted.line)));
}

static struct validity heap_validity(const struct history *history)
{
	const struct vm_record *vm = index_vm(history->index);
	if (history->outlives_core)
		return (struct validity){ may_have_collected(vm) ? 0 : history->first_pause,
					  STATUS_EXACT, STATUS_UNKNOWN };
	if (!may_have_collected(vm))
		return (struct validity){ 0 };
	bool has_stood_still = history->has_all_pauses && vm->traits & VM_FREES_ONLY_IN_PAUSES &&
			       !(vm->traits & VM_IN_COLLECTION);
	return (struct validity){ history->last_pause, STATUS_UNKNOWN,
				  has_stood_still ? STATUS_EXACT : STATUS_APPROXIMATE };
}

/* A collection may unload a class, and the next class is then given its memory. */
static struct validity metadata_validity(const struct history *history, const struct answer *answer)
{
	const struct index *index = history->index;
	if (answer->class_id == NO_ID || index_vm(index)->traits & VM_KEPT_ALL_CLASSES ||
	    range_contains(history->archive, index_class(index, answer->class_id)->address))
		return (struct validity){ 0 };
	struct validity validity = heap_validity(history);
	validity.before = MIN(validity.before, STATUS_APPROXIMATE);
	validity.after = MIN(validity.after, STATUS_APPROXIMATE);
	return validity;
}

static struct validity since_built(const struct history *history, uint64_t header, bool may_be_heir)
{
	return (struct validity){ store_to(history, header).line, STATUS_UNKNOWN,
				  may_be_heir && !history->reaches_core ? STATUS_APPROXIMATE
									: STATUS_EXACT };
}

static struct validity thread_validity(const struct history *history,
				       const struct thread_record *thread)
{
	return since_built(history, thread->address,
			   !(index_vm(history->index)->traits & VM_KEPT_ALL_THREADS) &&
				   thread->tid != history->first_tid);
}

struct validity validity_of(const struct history *history, const struct answer *answer)
{
	const struct index *index = history->index;
	switch (answer->kind) {
	case KIND_OBJECT:
	case KIND_HEAP:
		return heap_validity(history);
	case KIND_COMPILED:
		return since_built(history, answer->blob,
				   index_code(index, answer->code)->compile_id >
					   history->first_missing_compile_id);
	case KIND_STUB:
		/* What is free in the core held other code when the trace used it. */
		return answer->blob ? since_built(history, answer->blob, false)
				    : (struct validity){ .after = STATUS_UNKNOWN };
	case KIND_STACK:
	case KIND_METADATA:
		if (answer->thread == NO_ID)
			return metadata_validity(history, answer);
		return thread_validity(history, index_thread(index, answer->thread));
	default:
		return (struct validity){ 0 };
	}
}

#define USE_THE_AGENT "; record the run with the agent"

static const char *reason_for(const struct answer *answer, bool is_unknown)
{
	if (answer->kind == KIND_OBJECT || answer->kind == KIND_HEAP)
		return is_unknown
			       ? "a collection lies between this access and the core" USE_THE_AGENT
			       : "the VM has collected, and the trace does not show that it stood "
				 "still from this access on" USE_THE_AGENT;
	if (answer->kind == KIND_COMPILED || answer->kind == KIND_STUB)
		return is_unknown ? "the code here was freed or replaced later" USE_THE_AGENT
				  : "other code may have lain here at the time" USE_THE_AGENT;
	if (answer->thread == NO_ID)
		return "a class that was unloaded since may have lain here" USE_THE_AGENT;
	return is_unknown ? "the thread that has this memory now was started later" USE_THE_AGENT
			  : "a thread that has ended may have had this memory" USE_THE_AGENT;
}

void weaken_answer(struct answer *answer, enum answer_status status)
{
	if (status == STATUS_EXACT || answer->status == STATUS_UNKNOWN)
		return;
	const char *reason = reason_for(answer, status == STATUS_UNKNOWN);
	if (status == STATUS_UNKNOWN) {
		struct answer known = *answer;
		*answer = unmapped_answer(known.address);
		answer->kind = known.kind == KIND_OBJECT     ? KIND_HEAP
			       : known.kind == KIND_COMPILED ? KIND_STUB
			       : known.kind == KIND_METADATA ? KIND_NATIVE
							     : known.kind;
		answer->what = answer->kind == KIND_STUB ? "replaced" : NULL;
		answer->extent = (struct range){ known.address, known.address + 1 };
	}
	answer_unsure(answer, status, reason);
}
