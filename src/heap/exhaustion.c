#include "heap/exhaustion.h"

#include "index/by_name.h"
#include "query/stacks.h"
#include "target/objects.h"

#define MAX_NATIVE_FRAMES 16

struct errors {
	const struct index *index;
	const struct memory *memory;
	struct reference_format format;
	uint32_t class_id;
	uint32_t array_class;
	uint32_t message_offset;
	uint32_t backtrace_offset;
};

/* 0 if the class declares no such field. */
static uint32_t offset_of_field(const struct index *index, uint32_t class_id, const char *name)
{
	uint32_t field = declared_field(index, class_id, name, 0);
	return field == NO_ID ? 0 : index_field(index, field)->offset;
}

static void find_classes_and_fields(struct errors *errors)
{
	const struct index *index = errors->index;
	for (uint32_t id = 0; id < index_count(index, SECTION_CLASSES); id++) {
		const char *name = index_string(index, index_class(index, id)->name);
		if (!strcmp(name, "java.lang.OutOfMemoryError"))
			errors->class_id = id;
		if (!strcmp(name, "java.lang.OutOfMemoryError[]"))
			errors->array_class = id;
		if (!strcmp(name, "java.lang.Throwable")) {
			errors->message_offset = offset_of_field(index, id, "detailMessage");
			errors->backtrace_offset = offset_of_field(index, id, "backtrace");
		}
	}
}

static bool is_null(const struct errors *errors, uint64_t slot)
{
	return memory_readable(errors->memory, slot) &&
	       !(memory_unsigned(errors->memory, slot, errors->format.size) >>
		 errors->format.colour_bits);
}

static bool is_set(const struct errors *errors, uint64_t object, uint32_t offset)
{
	return offset && memory_readable(errors->memory, object + offset) &&
	       !is_null(errors, object + offset);
}

/*
 * The VM makes its errors in advance: some with a message alone, and an array of others with only
 * room for a backtrace. It takes those out from the array's end, and gives each a message as it
 * throws it. An error that Java code throws has both too.
 */
static bool shows_a_throw(const struct errors *errors, const struct heap_item *item)
{
	if (shape_kind(item->shape) != ITEM_OBJECT)
		return false;
	if (shape_class(item->shape) == errors->class_id)
		return is_set(errors, item->range.start, errors->message_offset) &&
		       is_set(errors, item->range.start, errors->backtrace_offset);
	if (shape_class(item->shape) != errors->array_class)
		return false;
	uint64_t last = item->range.end - shape_detail(item->shape) - errors->format.size;
	return last >= item->range.start + index_class(errors->index, errors->array_class)->size &&
	       is_null(errors, last);
}

static bool holds_errors(const struct errors *errors, const struct chunk *chunk)
{
	for (size_t i = 0; i < chunk->header.palette_count; i++) {
		uint64_t shape = chunk->palette[i].shape;
		if (shape_is_object(shape) && (shape_class(shape) == errors->class_id ||
					       shape_class(shape) == errors->array_class))
			return true;
	}
	return false;
}

static bool has_thrown(const struct target *target)
{
	struct errors errors = { target_index(target), target_memory(target), .class_id = NO_ID,
				 .array_class = NO_ID };
	if (!target_reference_format(target, &errors.format))
		return false;
	find_classes_and_fields(&errors);
	const struct epoch_record *heap = index_epoch(errors.index, LAST_EPOCH);
	for (uint32_t i = 0; i < heap->chunk_count; i++) {
		struct chunk chunk;
		if (!index_chunk_data(errors.index,
				      index_chunk(errors.index, heap->first_chunk + i), &chunk) ||
		    !holds_errors(&errors, &chunk))
			continue;
		for (struct heap_item item = { 0 }; chunk_next(&chunk, &item);)
			if (shows_a_throw(&errors, &item))
				return true;
	}
	return false;
}

static bool contains(const char *name, const char *part)
{
	return name && strstr(name, part);
}

/*
 * The VM runs the command of -XX:OnOutOfMemoryError before it throws. A stripped libjvm shows only
 * that it waits for a child process, which it does for no other reason while it is healthy.
 */
static bool is_reporting(const struct index *index, const struct stack_record *stack)
{
	bool waits = false;
	for (uint32_t i = 0; i < MIN(frame_count_of(index, stack), MAX_NATIVE_FRAMES); i++) {
		if (index_frame(index, stack->first_frame + i)->kind != FRAME_NATIVE)
			break;
		AUTO_NAMED_FRAME frame = name_frame(index, stack, i);
		bool is_in_jvm = contains(frame.module, "/libjvm.so");
		if (is_in_jvm && (waits || contains(frame.symbol, "report_java_out_of_memory")))
			return true;
		waits |= !is_in_jvm &&
			 (contains(frame.symbol, "waitpid") || contains(frame.symbol, "wait4"));
	}
	return false;
}

bool ran_out_of_memory(const struct target *target)
{
	const struct index *index = target_index(target);
	bool has_command = index_flag_value(index, "OnOutOfMemoryError");
	for (size_t id = 0; has_command && id < index_count(index, SECTION_STACKS); id++)
		if (is_reporting(index, index_stack(index, id)))
			return true;
	return has_thrown(target);
}
