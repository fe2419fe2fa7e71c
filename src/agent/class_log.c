/* Classes, their methods, and the time for which their metadata holds its addresses. */
#include "agent/logs.h"
#include "hotspot/vm/classes.h"

void log_classes(struct recorder *recorder)
{
	struct vm *vm = recorder->vm;
	read_classes(vm);
	/* With heap=off, methods are left out: they would be a third of the agent's work. */
	if (!recorder->options.heap)
		return;
	recorder->metadata.wanted = METADATA_FIXED;
	for (uint32_t id = 0; id < vm->model->classes.count; id++) {
		if (id == recorder->class_groups.count &&
		    !VECTOR_PUSH(&recorder->class_groups, NO_ID)) {
			recorder_fail(recorder, error_out_of_memory());
			return;
		}
		uint32_t *group = &recorder->class_groups.items[id];
		bool present = class_is_present(vm, id);
		if (present && *group == NO_ID) {
			add_class_metadata(&recorder->metadata, id);
			*group = put_group(recorder, recorder->first_of_number);
		} else if (!present && *group != NO_ID &&
			   !range_contains(vm->cds, vm->model->classes.items[id].address)) {
			/* The class was unloaded in the last pause. */
			put_ending(recorder, ENTRY_CLOSE, *group,
				   MAX(recorder->first_of_number, 1) - 1);
			recorder->last_unloading = recorder->first_of_number;
			*group = NO_ID;
		}
	}
}

void log_late_metadata(struct recorder *recorder)
{
	struct vm *vm = recorder->vm;
	recorder->metadata.wanted = METADATA_LATE;
	for (uint32_t id = 0; id < recorder->class_groups.count; id++)
		if (class_is_present(vm, id))
			add_class_metadata(&recorder->metadata, id);
	/* These structures have no known date, but hold at least since the last unloading. */
	put_group(recorder, recorder->last_unloading);
	add_metadata_areas(&recorder->metadata);
	put_group(recorder, 0);
}
