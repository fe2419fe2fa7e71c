#include "hotspot/gc/identify.h"

#include "hotspot/gc/collector.h"
#include "hotspot/vm/flags.h"

static const struct collector *const collectors[] = {
	&g1_collector,         &parallel_collector, &epsilon_collector, &cms_collector,
	&shenandoah_collector, &z_collector,        &serial_collector,
};

/* G1's barrier set, which no table describes, is smaller than this. */
#define MAX_BARRIER_SET_SIZE (2 * KIB)

/* The cards of the whole heap, or an empty range if the table's two addresses disagree. */
static struct range cards_of(const struct vm *vm, uint64_t table)
{
	const struct vm_record *facts = &vm->model->vm;
	uint64_t bias = vm_get(vm, table, vm->entries.card_bias);
	struct range cards = { bias + (facts->heap_start >> facts->card_shift),
			       bias + (facts->heap_end >> facts->card_shift) };
	return cards.start == vm_get(vm, table, vm->entries.card_map) ? cards : (struct range){ 0 };
}

/*
 * From JDK 26, G1 sweeps one card table while the program marks another, and then swaps them. The
 * barrier set points to both: objects of one class and size, each of which covers the heap.
 */
static void add_refinement_table(struct vm *vm, uint64_t first)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t barriers = vm_static(vm, entries->barrier_set);
	for (uint64_t i = 0; barriers && i < MAX_BARRIER_SET_SIZE / POINTER_SIZE; i++) {
		uint64_t table = vm_pointer_at(vm, barriers, i);
		if (memory_u64(vm->memory, table) != memory_u64(vm->memory, first) ||
		    vm_get(vm, table, entries->card_table_size) !=
			    vm_get(vm, first, entries->card_table_size))
			continue;
		struct range cards = cards_of(vm, table);
		if (cards.start && cards.start != cards_of(vm, first).start) {
			add_named_region(vm, REGION_CARD_TABLE, cards, REFINEMENT_TABLE);
			return;
		}
	}
}

static void add_card_table(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	struct vm_record *facts = &vm->model->vm;
	/* Up to JDK 10 the barrier set is the card table. */
	uint64_t table =
		entries->barrier_card_table.present
			? vm_get(vm, vm_static(vm, entries->barrier_set),
				 entries->barrier_card_table)
			: vm_get(vm, vm_static(vm, entries->heap), entries->heap_barrier_set);
	uint32_t card_size = vm_flag(vm, "GCCardSizeInBytes");
	facts->card_shift =
		(card_size ? (uint64_t)__builtin_ctz(card_size) : entries->card_shift.value) % 32;
	facts->card_table_bias = vm_get(vm, table, entries->card_bias);
	model_region(vm->model, REGION_CARD_TABLE, cards_of(vm, table), 0, NO_ID);
	if (vm->collector == &g1_collector && cards_of(vm, table).start)
		add_refinement_table(vm, table);
}

void identify_collector(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	struct vm_record *facts = &vm->model->vm;
	uint64_t heap = vm_static(vm, entries->heap);
	uint64_t reserved = heap + entries->heap_reserved.value;
	uint64_t start = vm_get(vm, reserved, entries->mem_region_start);
	uint64_t words = vm_get(vm, reserved, entries->mem_region_words);
	if (!entries->missing[CAP_OBJECTS]) {
		facts->heap_start = start;
		facts->heap_end = start + words * HEAP_WORD;
	}
	facts->collections = vm_get(vm, heap, entries->heap_collections);
	if (vm_get(vm, heap, entries->heap_in_pause))
		facts->traits |= VM_IN_COLLECTION;

	for (size_t i = 0; !vm->collector && i < COUNT_OF(collectors); i++)
		if (vm_flag(vm, collectors[i]->flag))
			vm->collector = collectors[i];
	/* On a small machine, JDK 8 runs Serial and sets no flag. */
	if (!vm->collector && vm->release.serial_is_implied)
		vm->collector = &serial_collector;
	facts->gc = model_string(vm->model, vm->collector ? vm->collector->name : "unknown");
	if (!vm->collector)
		return;
	if (vm->collector->frees_only_in_pauses)
		facts->traits |= VM_FREES_ONLY_IN_PAUSES;
	if (vm->collector->has_card_table && !entries->missing[CAP_CARDS] && facts->heap_end)
		add_card_table(vm);
	if (vm->collector->open && !vm->image.live && !entries->missing[vm->collector->capability])
		vm->collector->open(vm);
	/* Under such a collector, no reference can be followed without its tables. */
	if (vm->collector->current_object && entries->missing[vm->collector->capability])
		note_lacking(vm->model, NOTE_PARTIAL, PART_STACKS,
			     "the names, states and locks of threads may be unknown",
			     entries->missing[vm->collector->capability]);
}
