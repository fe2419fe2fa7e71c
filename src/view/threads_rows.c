#include "view/row.h"
#include "view/threads.h"

/* CSV has the columns up to `missing_callers`, and so repeats a thread for each of its frames. */
/* clang-format off */
#define THREAD_COLUMNS(X) \
	X(name) X(tid) X(id) X(state) X(detail) X(virtual) X(crashed) X(deadlocked) X(daemon) \
	X(priority) X(incomplete) X(count) X(depth) \
	X(kind) X(pc) X(class) X(method) X(descriptor) X(bci) X(file) X(line) X(module) X(symbol) \
	X(offset) X(native_method) X(signal) X(approximate) X(missing_callers) \
	X(frames) X(locks) X(group) X(relation) X(object) X(mirror_of) X(frame) X(owner)
/* clang-format on */

enum {
	THREAD_COLUMNS(COLUMN_NUMBER)
};
static const char *const thread_columns[] = { THREAD_COLUMNS(COLUMN_NAME) };
static const struct columns csv_columns = { thread_columns, COLUMN_frames };

static void add_if_set(struct row *row, unsigned column, uint64_t number)
{
	if (number)
		row_number(row, column, (int64_t)number);
}

static void add_if_true(struct row *row, unsigned column, bool value)
{
	if (value)
		row_bool(row, column, true);
}

static void add_identity(struct row *row, const struct index *index,
			 const struct stack_record *stack)
{
	row_string(row, COLUMN_name, index_string(index, stack->name));
	add_if_set(row, COLUMN_tid, stack->tid);
	add_if_set(row, COLUMN_id, stack->java_id);
}

static void add_thread(struct row *row, const struct index *index,
		       const struct listed_stack *listed)
{
	const struct stack_record *stack = index_stack(index, listed->id);
	add_identity(row, index, stack);
	row_string(row, COLUMN_state, index_string(index, stack->state));
	row_string(row, COLUMN_detail, index_string(index, stack->detail));
	row_bool(row, COLUMN_virtual, stack->traits & STACK_VIRTUAL);
	row_bool(row, COLUMN_crashed, stack->traits & STACK_CRASHED);
	row_bool(row, COLUMN_deadlocked, stack->traits & STACK_DEADLOCKED);
	if (stack->state)
		row_bool(row, COLUMN_daemon, stack->traits & STACK_DAEMON);
	add_if_set(row, COLUMN_priority, stack->priority);
	row_string(row, COLUMN_incomplete, index_string(index, stack->cut_reason));
	add_if_set(row, COLUMN_count, listed->group_size > 1 ? listed->group_size : 0);
}

static void add_frame(struct row *row, const struct index *index, const struct stack_record *stack,
		      uint32_t depth)
{
	AUTO_NAMED_FRAME frame = name_frame(index, stack, depth);
	const struct frame_record *record = frame.record;
	row_string(row, COLUMN_kind, frame.kind);
	row_address(row, COLUMN_pc, record->pc);
	row_string(row, COLUMN_class, frame.names.class_name);
	row_string(row, COLUMN_method, frame.names.name);
	row_string(row, COLUMN_descriptor, frame.names.descriptor);
	if (record->bci != NO_BCI)
		row_number(row, COLUMN_bci, record->bci);
	row_string(row, COLUMN_file, frame.names.file);
	add_if_set(row, COLUMN_line, frame.line);
	row_string(row, COLUMN_module, frame.module);
	row_string(row, COLUMN_symbol, frame.symbol);
	if (frame.module || frame.symbol)
		row_number(row, COLUMN_offset, (int64_t)frame.offset);
	add_if_true(row, COLUMN_native_method, record->traits & FRAME_NATIVE_METHOD);
	add_if_true(row, COLUMN_signal, record->kind == FRAME_SIGNAL);
	add_if_true(row, COLUMN_approximate, record->traits & FRAME_APPROXIMATE);
	add_if_true(row, COLUMN_missing_callers, record->traits & FRAME_CALLERS_MISSING);
}

static void add_lock(struct row *row, const struct index *index, const struct lock_record *lock)
{
	static const char *const relations[] = {
		[LOCK_HELD] = "held",
		[LOCK_ENTERING] = "entering",
		[LOCK_WAITING] = "waiting",
		[LOCK_PARKED] = "parked",
	};
	row_string(row, COLUMN_relation, relations[lock->relation % COUNT_OF(relations)]);
	row_address(row, COLUMN_object, lock->object);
	row_string(row, COLUMN_class, class_name(index, lock->class_id));
	row_string(row, COLUMN_mirror_of, class_name(index, lock->mirror_of));
	row_number(row, COLUMN_frame, lock->frame);
	if (lock->owner == NO_ID)
		return;
	row_column(row, COLUMN_owner);
	struct row owner = row_begin(row->text, FORMAT_JSON, row->columns);
	add_identity(&owner, index, index_stack(index, lock->owner));
	row_end(&owner);
}

/* Adds the array of frames, locks or group members. */
static void add_array(struct row *row, unsigned column, uint32_t count, const struct index *index,
		      const struct listed_stack *listed)
{
	const struct stack_record *stack = index_stack(index, listed->id);
	row_column(row, column);
	text_char(row->text, '[');
	for (uint32_t i = 0; i < count; i++) {
		text_add(row->text, i ? "," : "");
		struct row item = row_begin(row->text, FORMAT_JSON, row->columns);
		if (column == COLUMN_frames)
			add_frame(&item, index, stack, i);
		else if (column == COLUMN_locks)
			add_lock(&item, index, index_lock(index, stack->first_lock + i));
		else
			add_identity(&item, index, index_stack(index, listed[i].id));
		row_end(&item);
	}
	text_char(row->text, ']');
}

void thread_json(struct text *text, const struct index *index, const struct listed_stack *listed)
{
	const struct stack_record *stack = index_stack(index, listed->id);
	struct row row = row_begin(text, FORMAT_JSON, COLUMNS(thread_columns));
	add_thread(&row, index, listed);
	add_array(&row, COLUMN_frames, frame_count_of(index, stack), index, listed);
	if (listed->group_size > 1)
		add_array(&row, COLUMN_group, listed->group_size, index, listed);
	else if (stack->lock_count)
		add_array(&row, COLUMN_locks, lock_count_of(index, stack), index, listed);
	row_end(&row);
}

static void thread_csv(struct text *text, const struct index *index,
		       const struct listed_stack *listed)
{
	const struct stack_record *stack = index_stack(index, listed->id);
	uint32_t count = frame_count_of(index, stack);
	for (uint32_t depth = 0; depth < MAX(count, 1); depth++) {
		text_add(text, depth ? "\n" : "");
		struct row row = row_begin(text, FORMAT_CSV, csv_columns);
		add_thread(&row, index, listed);
		if (count) {
			row_number(&row, COLUMN_depth, depth);
			add_frame(&row, index, stack, depth);
		}
		row_end(&row);
	}
}

void threads_write_rows(struct output *output, const struct stack_list *list)
{
	output->text.failed |= list->failed;
	output_heading(output, csv_columns, NULL);
	for (size_t i = 0; i < list->count; i += list->items[i].group_size) {
		if (output->format == FORMAT_JSON)
			thread_json(&output->text, output->index, &list->items[i]);
		else
			thread_csv(&output->text, output->index, &list->items[i]);
		if (!output_end_line(output))
			return;
	}
}
