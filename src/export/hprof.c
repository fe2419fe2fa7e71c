/* The order of a dump's parts, and its threads and roots. */
#include "export/hprof.h"

#include "export/hprof_classes.h"
#include "export/hprof_objects.h"
#include "heap/reach.h"
#include "heap/references.h"
#include "index/resolve.h"
#include "query/names.h"

#define LINE_UNKNOWN (-1)
#define LINE_NATIVE (-3)

/* A frame's id is odd, unlike an object's, and has this bit, unlike a string's. */
#define FRAME_IDS (UINT64_C(1) << 63)

static uint64_t frame_id(uint64_t number)
{
	return FRAME_IDS | number << 1 | 1;
}

static void write_frame(struct hprof_writer *writer, uint64_t number)
{
	const struct index *index = writer->graph->index;
	const struct frame_record *frame = index_frame(index, number);
	struct method_names names = method_names(index, frame->method);
	struct text *out = &writer->output->text;
	const uint64_t ids[] = { frame_id(number), string_id_for(writer, names.name),
				 string_id_for(writer, names.descriptor),
				 string_id_for(writer,
					       *names.file ? names.file : "Unknown Source") };
	int32_t line = (int32_t)method_line(index, frame->method, frame->bci);
	begin_record(out, HPROF_FRAME, sizeof(ids) + 8);
	for (size_t i = 0; i < COUNT_OF(ids); i++)
		add_be(out, ids[i], ID_SIZE);
	add_be(out, index_method(index, frame->method)->class_id + 1, 4);
	add_be(out, (uint32_t)(frame->traits & FRAME_NATIVE_METHOD ? LINE_NATIVE : line ?: LINE_UNKNOWN), 4);
}

/* A root names its frame by the count of Java frames above it. Counting per root is too slow. */
static void number_java_frames(struct hprof_writer *writer)
{
	const struct index *index = writer->graph->index;
	uint32_t count = 0;
	for (size_t id = 0; id < index_count(index, SECTION_FRAMES); id++) {
		VECTOR_PUSH(&writer->java_frames_before, count);
		count += index_frame(index, id)->method != NO_ID;
	}
	VECTOR_PUSH(&writer->java_frames_before, count);
}

/* The Java frames among the first `depth` of a stack. */
static uint32_t count_java_frames(const struct hprof_writer *writer,
				  const struct stack_record *stack, uint32_t depth)
{
	const uint32_t *before = writer->java_frames_before.items + stack->first_frame;
	return before[MIN(depth, stack->frame_count)] - *before;
}

static uint32_t thread_serial(uint32_t stack)
{
	return stack + 1;
}

static uint32_t stack_trace_serial(uint32_t stack)
{
	return stack + EMPTY_STACK_TRACE + 1;
}

static void write_stack_trace(struct hprof_writer *writer, uint32_t id)
{
	const struct index *index = writer->graph->index;
	const struct stack_record *stack = index_stack(index, id);
	struct text *out = &writer->output->text;
	uint64_t end = (uint64_t)stack->first_frame + stack->frame_count;
	uint32_t count = count_java_frames(writer, stack, stack->frame_count);
	for (uint64_t number = stack->first_frame; number < end; number++)
		if (index_frame(index, number)->method != NO_ID)
			write_frame(writer, number);
	begin_record(out, HPROF_STACK_TRACE, 12 + count * ID_SIZE);
	add_be(out, stack_trace_serial(id), 4);
	add_be(out, thread_serial(id), 4);
	add_be(out, count, 4);
	for (uint64_t number = stack->first_frame; number < end; number++)
		if (index_frame(index, number)->method != NO_ID)
			add_be(out, frame_id(number), ID_SIZE);
	output_flush(writer->output);
}

/* Viewers look up a root's Thread object, so a root whose thread has none is written as unknown. */
static void dump_root(struct hprof_writer *writer, const struct root *root,
		      const struct id_map *threads)
{
	static const uint8_t tags[] = {
		[ROOT_CLASS] = HPROF_ROOT_STICKY_CLASS,
		[ROOT_FRAME] = HPROF_ROOT_JAVA_FRAME,
		[ROOT_JNI_GLOBAL] = HPROF_ROOT_JNI_GLOBAL,
		[ROOT_JNI_LOCAL] = HPROF_ROOT_JNI_LOCAL,
		[ROOT_MONITOR] = HPROF_ROOT_MONITOR,
		[ROOT_THREAD] = HPROF_ROOT_THREAD,
		[ROOT_VM] = HPROF_ROOT_UNKNOWN,
	};
	const struct index *index = writer->graph->index;
	struct text *out = &writer->segment;
	bool has_thread = root->stack == NO_ID ? root->kind != ROOT_FRAME
					       : id_map_get(threads, root->stack) != NO_ID;
	uint8_t tag = has_thread ? tags[root->kind] : HPROF_ROOT_UNKNOWN;
	add_be(out, tag, 1);
	add_be(out, root->object, ID_SIZE);
	if (tag == HPROF_ROOT_JNI_GLOBAL)
		add_be(out, 0, ID_SIZE);
	if (tag == HPROF_ROOT_THREAD)
		add_be(out,
		       (uint64_t)thread_serial(root->stack) << 32 | stack_trace_serial(root->stack),
		       8);
	if (tag == HPROF_ROOT_JAVA_FRAME || tag == HPROF_ROOT_JNI_LOCAL) {
		const struct stack_record *stack = index_stack(index, root->stack);
		uint32_t depth = count_java_frames(writer, stack, root->frame);
		add_be(out, thread_serial(root->stack), 4);
		add_be(out,
		       depth < count_java_frames(writer, stack, stack->frame_count) ? depth
										    : UINT32_MAX,
		       4);
	}
	flush_segment(writer, false);
}

static void dump_roots(struct hprof_writer *writer)
{
	const struct roots *roots = &writer->graph->roots;
	AUTO(id_map_free) struct id_map threads = { 0 }; /* as keys: stacks */
	VECTOR_FOR_EACH(root, roots)
		if (root->kind == ROOT_THREAD && id_map_visit(&threads, root->stack))
			dump_root(writer, root, &threads);
	VECTOR_FOR_EACH(root, roots)
		if (root->kind != ROOT_THREAD)
			dump_root(writer, root, &threads);
	writer->segment.failed |= threads.failed;
}

/*
 * Where roots are missing, any object may be alive, and viewers drop those that no root leads to.
 */
static struct error *root_the_rest(struct hprof_writer *writer, struct reach *reach)
{
	const struct graph *graph = writer->graph;
	struct error *err = NULL;
	for (size_t i = 0; i < graph->chunks.count && !err; i++) {
		for (struct heap_item item = { 0 };
		     chunk_next(&graph->chunks.items[i], &item) && !err;) {
			if (!shape_is_object(item.shape) || reach_has_item(reach, i, &item))
				continue;
			const struct root root = { item.range.start, ROOT_VM, .stack = NO_ID };
			dump_root(writer, &root, NULL);
			reach_add(reach, item.range.start);
			err = reach_spread(reach);
		}
	}
	return err;
}

static void note_reference(void *found, const struct reference *reference)
{
	*(bool *)found |= reference->value.target != 0;
}

/* A loader without classes has no place for its dependencies. On JDK 8 all have an empty list. */
static bool is_undumped(struct hprof_writer *writer, const struct dependency *dependency)
{
	struct heap_item target;
	bool leads_on = false;
	if (id_map_get(&writer->dumped_keepers, dependency->keeper) == NO_ID &&
	    graph_object(&writer->reader, dependency->target, &target))
		visit_references(&writer->reader, &target, STORED_REFERENCES, note_reference,
				 &leads_on);
	return leads_on;
}

/* Roots what a viewer would drop although it is, or may be, alive. */
static struct error *dump_extra_roots(struct hprof_writer *writer)
{
	const struct graph *graph = writer->graph;
	AUTO_REACH reach = { 0 };
	struct error *err = reach_begin(&reach, graph, WEAKEST_ALIVE);
	if (err)
		return err;
	/* The usual loader without classes is the platform's. It is a root, so it needs no search.
	 */
	VECTOR_FOR_EACH(root, &graph->roots)
		reach_add(&reach, root->object);
	bool needs_search = writer->unfollowed || graph->roots.missing;
	VECTOR_FOR_EACH(dependency, &graph->dependencies)
		needs_search |=
			is_undumped(writer, dependency) && !reach_holds(&reach, dependency->keeper);
	if (needs_search)
		err = reach_from_roots(&reach, ALL_ROOTS);
	VECTOR_FOR_EACH(dependency, &graph->dependencies)
		if (is_undumped(writer, dependency) && reach_holds(&reach, dependency->keeper))
			dump_root(writer,
				  &(struct root){ dependency->target, ROOT_VM, .stack = NO_ID },
				  NULL);
	/* Even in a healthy heap, dead objects may refer to anything, so only live ones count. */
	writer->losses.references = graph->format.in_flux ? writer->unfollowed : reach.lost;
	bool lacks_roots = graph->roots.missing || writer->losses.references;
	return !err && lacks_roots ? root_the_rest(writer, &reach) : err;
}

static void writer_free(struct hprof_writer *writer)
{
	VECTOR_FOR_EACH(class, &writer->classes)
		vector_free(&class->fields);
	vector_free(&writer->classes);
	vector_free(&writer->java_frames_before);
	vector_free(&writer->segment);
	id_map_free(&writer->strings);
	id_map_free(&writer->dumped_keepers);
}

struct error *write_hprof(struct output *output, const struct graph *graph,
			  const struct hprof_options *options, struct hprof_losses *losses)
{
	static const char magic[] = "JAVA PROFILE 1.0.2";
	AUTO(writer_free)
	struct hprof_writer writer = { output, graph, { .graph = graph }, .options = options };
	struct text *out = &output->text;
	number_java_frames(&writer);
	if (writer.java_frames_before.failed)
		return error_out_of_memory();
	text_bytes(out, magic, sizeof(magic));
	add_be(out, ID_SIZE, 4);
	add_be(out, options->time, 8);
	declare_classes(&writer);
	begin_record(out, HPROF_STACK_TRACE, 12);
	add_be(out, EMPTY_STACK_TRACE, 4);
	add_be(out, 0, 8);
	VECTOR_FOR_EACH(root, &graph->roots)
		if (root->kind == ROOT_THREAD)
			write_stack_trace(&writer, root->stack);

	if (writer.classes.failed)
		return error_out_of_memory();
	dump_classes(&writer);
	dump_objects(&writer);
	dump_roots(&writer);
	struct error *err = dump_extra_roots(&writer);
	flush_segment(&writer, true);
	begin_record(out, HPROF_END, 0);
	*losses = writer.losses;
	for (size_t id = 0; id < index_count(graph->index, SECTION_STACKS); id++)
		losses->cut_stacks += index_stack(graph->index, id)->object &&
				      index_stack(graph->index, id)->cut_reason;
	out->failed |= writer.strings.failed || writer.dumped_keepers.failed;
	return err;
}
