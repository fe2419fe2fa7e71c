#include "hserr/describe.h"

#include "hserr/words.h"
#include "model/sweep.h"

#define DEFAULT_CARD_SIZE 512
#define MIN_PAGE_SIZE (4 * KIB)

/* How far a library is taken to reach where the log gives only its start. */
#define GUESSED_MODULE_SIZE (64 * MIB)

static void describe_vm(const struct crash_log *log, struct model *model)
{
	const char *command = log->facts[FACT_JAVA_COMMAND].text;
	model->vm = (struct vm_record){
		.oop_base = log->oop_base,
		.oop_shift = log->oop_shift % 32,
		.heap_start = log->heap.start,
		.heap_end = log->heap.end,
		.card_table_bias = log->card_table_bias,
		.card_shift = __builtin_ctz(log->card_size ?: DEFAULT_CARD_SIZE),
		.version = model_string(model, log->version),
		.build = model_string(model, log->facts[FACT_VM_INFO].text),
		.gc = model_string(model, log->gc),
		.main_class = command && *command != '<'
				      ? string_pool_intern(&model->strings, command,
							   strcspn(command, " "))
				      : 0,
		.feature = log->feature,
		.pid = log->pid,
		.traits = VM_FROM_LOG | VM_SECRETS_DECIDED | (log->uses_jvmci ? VM_USES_JVMCI : 0) |
			  (log->knows_oop_encoding ? VM_COMPRESSED_OOPS : 0) |
			  (log->lists_all_mappings ? 0 : VM_MAPPINGS_MISSING),
	};
	VECTOR_FOR_EACH(flag, &log->flags)
		VECTOR_PUSH(&model->flags,
			    { model_string(model, flag->name), model_string(model, flag->value),
			      model_string(model, flag->origin) });
}

static enum region_type type_of_table(const struct vm_record *vm, const struct log_area *table)
{
	/* Its cards are counted from the heap's start, so it must have one for each of the heap's.
	 */
	if (!strcmp(table->name, REFINEMENT_TABLE))
		return table->range.end - table->range.start ==
				       align_up((vm->heap_end - vm->heap_start) >> vm->card_shift,
						MIN_PAGE_SIZE)
			       ? REGION_CARD_TABLE
			       : REGION_GC_TABLE;
	return skip(table->name, "card")   ? REGION_CARD_TABLE
	       : skip(table->name, "mark") ? REGION_GC_TABLE
					   : REGION_METADATA_AREA;
}

static void describe_heap(const struct crash_log *log, struct model *model)
{
	VECTOR_FOR_EACH(space, &log->spaces)
		if (space->range.start <= space->top && space->top <= space->range.end)
			VECTOR_PUSH(&model->spaces,
				    { space->range.start, space->top, space->range.end,
				      model_string(model, space->name), 0 });
	VECTOR_SORT(&model->spaces, compare_by_start);
	VECTOR_PUSH(&model->epochs,
		    { .space_count = model->spaces.count,
		      .unknown_reason =
			      model_string(model, "a crash log lists no objects; give the core") });
	VECTOR_FOR_EACH(table, &log->tables)
		model_region(model, type_of_table(&model->vm, table), table->range,
			     model_string(model, table->name), NO_ID);
}

static void add_code(struct model *model, const struct log_compilation *compiled,
		     const char *descriptor)
{
	VECTOR_PUSH(&model->classes,
		    { .name = model_string(model, compiled->class_name), .super = NO_ID });
	VECTOR_PUSH(&model->methods, { .class_id = model->classes.count - 1,
				       .name = model_string(model, compiled->method),
				       .descriptor = model_string(model, descriptor) });
	VECTOR_PUSH(&model->codes, { .blob = compiled->blob,
				     .start = compiled->code.start,
				     .stubs = compiled->code.end,
				     .end = compiled->code.end,
				     .osr_entry = compiled->osr ? compiled->code.start : 0,
				     .method = model->methods.count - 1,
				     .compile_id = compiled->id,
				     .osr_bci = -1,
				     .tier = compiled->tier,
				     .reported = NO_ID,
				     .freed = NO_ID });
	model_region(model, REGION_COMPILED,
		     (struct range){ compiled->blob ?: compiled->code.start, compiled->code.end },
		     0, model->codes.count - 1);
}

/* For each compiled method, the frame that is furthest into its code. */
struct furthest_frames {
	VECTOR(const struct log_frame *);
	struct id_map places; /* by the code's start */
};

static void note_frame(struct furthest_frames *furthest, const struct log_frame *frame)
{
	if (!frame->code_start || frame->pc < frame->code_start)
		return;
	uint32_t place = id_map_get(&furthest->places, frame->code_start);
	if (place == NO_ID && VECTOR_PUSH(furthest, frame))
		id_map_put(&furthest->places, frame->code_start, furthest->count - 1);
	else if (place != NO_ID && frame->pc > furthest->items[place]->pc)
		furthest->items[place] = frame;
}

/* A frame proves that its method's code runs from the entry to the pc. `known` has compile ids. */
static void add_code_of_frames(const struct crash_log *log, struct model *model,
			       const struct id_map *known)
{
	struct furthest_frames furthest = { 0 };
	note_frame(&furthest, &log->frame);
	VECTOR_FOR_EACH(frame, &log->native_frames)
		note_frame(&furthest, frame);
	VECTOR_FOR_EACH(frame, &log->java_frames)
		note_frame(&furthest, frame);
	for (size_t i = 0; i < furthest.count; i++) {
		const struct log_frame *frame = furthest.items[i];
		struct log_compilation compiled = {
			frame->compile_id, frame->tier,
			frame->osr,        frame->class_name,
			frame->method,     .code = { frame->code_start, frame->pc + 1 }
		};
		if (id_map_get(known, frame->compile_id) == NO_ID)
			add_code(model, &compiled, frame->descriptor);
	}
	model->failed |= furthest.failed || furthest.places.failed;
	id_map_free(&furthest.places);
	vector_free(&furthest);
}

static void describe_code(const struct crash_log *log, struct model *model)
{
	AUTO(id_map_free) struct id_map seen = { 0 }; /* as keys: compile ids */
	VECTOR_FOR_EACH(heap, &log->code_heaps)
		model_region(model, REGION_UNKNOWN_CODE, heap->range,
			     model_format(model, "the log does not say what lies here in '%s'",
					  heap->name),
			     NO_ID);
	VECTOR_FOR_EACH(compiled, &log->compilations)
		if (compiled->blob && compiled->blob <= compiled->code.start &&
		    id_map_visit(&seen, compiled->id))
			add_code(model, compiled, NULL);
	add_code_of_frames(log, model, &seen);
}

static void add_thread(struct model *model, const struct log_thread *thread, struct id_map *seen)
{
	if (!thread->stack.end || !id_map_visit(seen, thread->stack.end))
		return;
	VECTOR_PUSH(&model->threads,
		    { thread->address, model_string(model, thread->name ?: thread->type),
		      thread->tid });
	model_region(model, REGION_STACK, thread->stack, 0, model->threads.count - 1);
	if (thread->address && skip(thread->type, "JavaThread"))
		model_region(model, REGION_JAVA_THREAD,
			     (struct range){ thread->address, thread->address + 1 },
			     model_string(model, "JavaThread"), model->threads.count - 1);
}

void describe_log(const struct crash_log *log, struct model *model)
{
	AUTO(id_map_free) struct id_map stacks = { 0 };
	describe_vm(log, model);
	describe_heap(log, model);
	describe_code(log, model);
	add_thread(model, &log->thread, &stacks);
	VECTOR_FOR_EACH(thread, &log->threads)
		add_thread(model, thread, &stacks);
}

uint64_t frame_pc(const struct crash_log *log, const struct log_frame *frame)
{
	uint64_t base = frame->module ? module_base(log, frame->module) : 0;
	return base ? base + frame->module_offset : frame->pc;
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol_record *a = left, *b = right;
	return COMPARE(a->offset, b->offset) ?: COMPARE(a->size, b->size);
}

/* A frame proves that its function reaches at least from the symbol to the pc. */
static void add_symbol(struct model *model, const struct log_frame *frame, const char *path)
{
	if (frame->module && frame->symbol && frame->symbol_offset <= frame->module_offset &&
	    frame->module_offset < UINT32_MAX && !strcasecmp(frame->module, file_name_of(path)))
		VECTOR_PUSH(&model->symbols,
			    { frame->module_offset - frame->symbol_offset, frame->symbol_offset + 1,
			      model_string(model, frame->symbol) });
}

static void add_module(const struct crash_log *log, struct model *model,
		       const struct log_mapping *mapping)
{
	size_t first = model->symbols.count;
	add_symbol(model, &log->frame, mapping->path);
	for (size_t i = 0; i < MIN(log->native_frames.count, 128); i++)
		add_symbol(model, &log->native_frames.items[i], mapping->path);
	if (model->symbols.count > first)
		qsort(model->symbols.items + first, model->symbols.count - first,
		      sizeof(*model->symbols.items), compare_symbols);
	VECTOR_PUSH(&model->modules, { mapping->range.start, model_string(model, mapping->path),
				       first, .symbol_count = model->symbols.count - first });
}

static void find_libraries(const struct crash_log *log, struct model *model, struct id_map *paths)
{
	VECTOR_FOR_EACH(mapping, &log->mappings)
		if (mapping->path && (!mapping->permissions || strchr(mapping->permissions, 'x')))
			id_map_visit(paths, model_string(model, mapping->path));
}

void describe_log_mappings(const struct crash_log *log, struct model *model)
{
	AUTO(vector_free) VECTOR(struct log_mapping) sorted = { 0 };
	AUTO(id_map_free) struct id_map libraries = { 0 }; /* as keys: their paths */
	AUTO(id_map_free) struct id_map modules = { 0 };   /* by path */
	struct sweep sweep;
	sweep_begin(&sweep, model);
	VECTOR_APPEND(&sorted, log->mappings.items, log->mappings.count);
	VECTOR_SORT(&sorted, compare_by_start);
	find_libraries(log, model, &libraries);
	for (uint32_t id = 0; id < model->modules.count; id++)
		id_map_put(&modules, model->modules.items[id].path, id);
	for (size_t i = 0; i < sorted.count; i++) {
		const struct log_mapping *mapping = &sorted.items[i];
		struct range range = mapping->range;
		string_id path = skip(mapping->path, "[") ? 0 : model_string(model, mapping->path);
		if (id_map_get(&libraries, path) != NO_ID && id_map_get(&modules, path) == NO_ID &&
		    !mapping->offset) {
			id_map_put(&modules, path, model->modules.count);
			add_module(log, model, mapping);
		}
		uint32_t module = id_map_get(&modules, path);
		enum region_type type = !range.end        ? REGION_MODULE_START
					: module != NO_ID ? REGION_MODULE
					: path            ? REGION_FILE
							  : REGION_ANONYMOUS;
		if (!range.end)
			range.end = MIN(range.start + GUESSED_MODULE_SIZE,
					i + 1 < sorted.count ? mapping[1].range.start : UINT64_MAX);
		if (module != NO_ID || type != REGION_MODULE_START)
			model_region(model, type, past_known(&sweep, range), path, module);
	}
	model->failed |= sorted.failed || libraries.failed || modules.failed;
	sweep_end(&sweep, model);
}
