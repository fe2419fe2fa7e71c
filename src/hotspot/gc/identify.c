#include "hotspot/gc/identify.h"

#include "hotspot/gc/collector.h"
#include "hotspot/vm/flags.h"

static const struct collector *const collectors[] = {
	&g1_collector,         &parallel_collector, &epsilon_collector, &cms_collector,
	&shenandoah_collector, &z_collector,        &serial_collector,
};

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
	struct range cards = { facts->card_table_bias + (facts->heap_start >> facts->card_shift),
			       facts->card_table_bias + (facts->heap_end >> facts->card_shift) };
	if (cards.start == vm_get(vm, table, entries->card_map))
		model_region(vm->model, REGION_CARD_TABLE, cards, 0, NO_ID);
}

void identify_collector(struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	struct vm_record *facts = &vm->model->vm;
	uint64_t heap = vm_static(vm, entries->heap);
	uint64_t reserved = heap + entries->heap_reserved.value;
	facts->heap_start = vm_get(vm, reserved, entries->mem_region_start);
	facts->heap_end =
		facts->heap_start + vm_get(vm, reserved, entries->mem_region_words) * HEAP_WORD;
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
	if (vm->collector->has_card_table)
		add_card_table(vm);
	if (vm->collector->open && !vm->image.live && !entries->missing[vm->collector->capability])
		vm->collector->open(vm);
}
