/* Turns the process-wide facts of a core into records. */
#include "core/core.h"
#include "core/stacks.h"
#include "core/state.h"
#include "model/sweep.h"

/* Adds the range to the module's last region if they touch, since a module may have holes. */
static void extend_module(struct model *model, const struct module *module, struct range *pending,
			  struct range next)
{
	if (next.start >= pending->start && next.start <= pending->end) {
		pending->end = MAX(pending->end, next.end);
		return;
	}
	model_region(model, REGION_MODULE, *pending, 0, module->id);
	*pending = next;
}

static void describe_module(struct module *module, uint64_t page, struct model *model)
{
	module->id = model->modules.count;
	VECTOR_PUSH(&model->modules,
		    { .base = module->range.start, .path = model_string(model, module->path) });
	struct range pending = { 0 };
	VECTOR_FOR_EACH(part, &module->headers) {
		uint64_t start = module->bias + part->p_vaddr;
		if (part->p_type == PT_LOAD)
			extend_module(model, module, &pending,
				      (struct range){ start & ~(page - 1),
						      align_up(start + part->p_memsz, page) });
	}
	model_region(model, REGION_MODULE, pending, 0, module->id);
}

/* Without the VM's own records, any memory but a plain file may be its heap or its code. */
static void add_unclaimed(const struct dump *dump, struct model *model, struct range range,
			  const char *path)
{
	bool may_be_heap = !path || is_cds_archive_name(path) || strstr(path, "java_heap");
	const struct segment *segment = dump_segment_at(dump, range.start);
	/* A sidecar does not know where ZGC's heap is, but the name of its file tells. */
	bool is_heap = !dump->file.bytes && path && strstr(path, "java_heap");
	if (!is_heap && (model->vm.feature || !model->epochs.count || !may_be_heap))
		model_region(model, path ? REGION_FILE : REGION_ANONYMOUS, range,
			     path ? model_string(model, path) : 0, NO_ID);
	else if (!is_heap && segment && segment->flags & PF_X)
		model_region(model, REGION_UNKNOWN_CODE, range, model->epochs.items->unknown_reason,
			     NO_ID);
	else
		model_region(model, REGION_HEAP_VIEW, range, 0, NO_ID);
}

/* Merges the two ascending lists: gcore writes no segment for a file mapping that it omits. */
static void describe_mappings(const struct dump *dump, struct model *model)
{
	struct sweep sweep;
	sweep_begin(&sweep, model);
	uint64_t done = 0;
	for (size_t s = 0, m = 0; s < dump->segments.count || m < dump->mappings.count;) {
		bool is_file =
			m < dump->mappings.count &&
			(s == dump->segments.count || dump->mappings.items[m].range.start <=
							      dump->segments.items[s].range.start);
		const char *path = is_file ? dump->mappings.items[m].path : NULL;
		struct range range =
			is_file ? dump->mappings.items[m++].range : dump->segments.items[s++].range;
		range.start = MAX(range.start, done);
		add_unclaimed(dump, model, past_known(&sweep, range), path);
		done = MAX(done, range.end);
	}
	/* Without the NT_FILE note, any gap may be a file that gcore left out. */
	if (dump->notes_cut && dump->mappings_recovered)
		add_unclaimed(dump, model,
			      (struct range){ dump->page_size, arch_address_limit(dump->arch) },
			      NULL);
	sweep_end(&sweep, model);
}

static void note_file(const struct core *core, struct mapped_file *file, struct model *model)
{
	/* The absence of a library costs only symbols, which is noted where they are read. */
	bool is_libjvm = core->libjvm.module && core->libjvm.module->file == file;
	if (is_libjvm && file->refusal)
		model_note(model, NOTE_WARNING, PART_ALL, "%s %s; that file is not used",
			   file->path, file->refusal);
	if (!file->wanted || (file->is_module && !is_libjvm))
		return;
	if (!mapped_file_open(file))
		model_note(model, NOTE_PARTIAL, PART_HEAP | PART_CODE,
			   "the core omits pages of %s, and that file %s", file->path,
			   mapped_file_problem(file));
	else if (file->state == FILE_UNVERIFIED)
		model_note(model, NOTE_WARNING, PART_ALL,
			   "pages that the core omits were read from %s, and the core cannot show "
			   "that this file is unchanged",
			   file->path);
}

static void note_losses(const struct core *core, struct model *model)
{
	if (dump_is_truncated(&core->dump)) {
		struct error *truncation = dump_truncation(&core->dump);
		model_note(model, NOTE_PARTIAL, PART_ALL, "%s", error_message(truncation));
		error_free(truncation);
	}
	if (core->dump.damaged)
		model_note(model, NOTE_PARTIAL, PART_ALL,
			   "some of the core's headers or notes are damaged and were left out");
	VECTOR_FOR_EACH(file, &core->files.files)
		note_file(core, file, model);
}

void core_describe_modules(struct core *core, struct model *model)
{
	VECTOR_FOR_EACH(module, &core->modules)
		describe_module(module, core->dump.page_size, model);
}

void core_describe(struct core *core, struct model *model)
{
	model->vm.pid = core->dump.pid;
	model->vm.signal = core->dump.signal;
	describe_native_threads(&core->dump, model);
	VECTOR_FOR_EACH(thread, &core->dump.threads)
		VECTOR_PUSH(&model->landmarks,
			    { thread->sp, thread->registers.value[core->dump.arch->pc],
			      LANDMARK_STACK_POINTER, 0 });
	core_describe_modules(core, model);
	describe_mappings(&core->dump, model);
	note_losses(core, model);
}
