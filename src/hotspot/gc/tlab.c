#include "hotspot/gc/tlab.h"

#include "hotspot/gc/collector.h"

static uint64_t tlab_reserve(const struct vm *vm)
{
	const struct vm_entries *entries = &vm->entries;
	const struct vm_record *facts = &vm->model->vm;
	uint64_t filler = align_up(facts->header_size + sizeof(uint32_t), facts->alignment);
	/* A VM that fills small gaps with plain objects reserves no room for a filler array. */
	if (vm->release.fills_tlabs_with_objects)
		filler = facts->alignment >= 2 * HEAP_WORD ? 0 : 2 * HEAP_WORD;
	if (entries->lab_alignment_reserve.present)
		filler = vm_static(vm, entries->lab_alignment_reserve) * HEAP_WORD;
	uint64_t prefetch = vm_static(vm, entries->tlab_prefetch_reserve) * HEAP_WORD;
	return align_up(MAX(filler, prefetch), facts->alignment);
}

bool read_tlab(const struct vm *vm, uint64_t thread, struct tlab *tlab)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t buffer = thread + entries->thread_tlab.value;
	tlab->start = vm_get(vm, buffer, entries->tlab_start);
	tlab->top = vm_get(vm, buffer, entries->tlab_top);
	uint64_t end = vm_get(vm, buffer, entries->tlab_end);
	if (vm->release.tlab_has_allocation_end)
		end = MAX(end, vm_pointer_at(vm, buffer + entries->tlab_end.value, 1));
	if (vm->collector && vm->collector->main_view) {
		tlab->start = vm->collector->main_view(vm, tlab->start);
		tlab->top = vm->collector->main_view(vm, tlab->top);
		end = vm->collector->main_view(vm, end);
	}
	tlab->end = end + tlab_reserve(vm);
	return tlab->start && tlab->start <= tlab->top && tlab->top <= end && end <= tlab->end &&
	       (tlab->start | tlab->top | tlab->end) % HEAP_WORD == 0;
}
