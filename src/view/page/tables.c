/* The data of the page's tables. */
#include "view/page/data.h"

#include "view/frames.h"
#include "view/threads.h"
#include "view/trace/profile.h"

#define TIERS 5
#define TRACE_TABLE_ROWS 200
#define MAX_SHOWN_FIELDS 256
#define MAX_SHOWN_ROWS 96

/* Rows: offset, size, type, name. */
static void add_layout(struct text *text, const struct index *index, uint32_t id)
{
	unsigned count = 0;
	text_add(text, ",[");
	for (uint32_t below = NO_ID; id < below; below = id, id = index_class(index, id)->super) {
		const struct class_record *class = index_class(index, id);
		for (uint32_t i = 0;
		     i < class->field_count && count < MAX_SHOWN_FIELDS && !index_is_damaged(index);
		     i++) {
			const struct field_record *field =
				index_field(index, class->first_field + i);
			if (field->traits & FIELD_STATIC)
				continue;
			text_number(text, count++ ? ",[" : "[", field->offset);
			text_number(text, ",", field->size);
			cell_text(text, index_string(index, field->type));
			cell_text(text, index_string(index, field->name));
			text_char(text, ']');
		}
	}
	text_add(text, count == MAX_SHOWN_FIELDS ? "],true" : "],false");
}

/*
 * Rows: name, instances, bytes, size or offset of the elements, element size, layout, whether cut.
 */
void add_classes(struct text *text, const struct index *index, const struct histogram *histogram)
{
	struct page_list list = list_begin(text, "classes");
	VECTOR_FOR_EACH(total, &histogram->classes) {
		if (!list_row(&list))
			break;
		cell_text(text, total->name);
		text_number(text, ",", total->instances);
		text_number(text, ",", total->bytes);
		text_number(text, ",", index_class(index, total->id)->size);
		text_number(text, ",", index_class(index, total->id)->element_size);
		add_layout(text, index, total->id);
		text_char(text, ']');
	}
	list_end(&list, "classes", histogram->classes.count);
	text_number(text, ",\"header_size\":", index_vm(index)->header_size);
}

/* 0 if it is not known. */
static uint64_t size_of_code(const struct code_record *code)
{
	return code_is_from_frame(code) ? 0 : code->end - code->start;
}

static int compare_sizes(const void *left, const void *right)
{
	const struct code_record *a = *(const struct code_record *const *)left,
				 *b = *(const struct code_record *const *)right;
	return COMPARE(size_of_code(b), size_of_code(a)) ?: COMPARE(a->compile_id, b->compile_id);
}

/*
 * Rows: method, tier, compile id, size, start, state, whether OSR. Then methods and bytes by tier.
 * The tier is null for an unknown one of C1's, and the size 0 if it is unknown.
 */
void add_compiled(struct text *text, const struct index *index)
{
	AUTO(vector_free) VECTOR(const struct code_record *) codes = { 0 };
	uint64_t methods[TIERS] = { 0 }, bytes[TIERS] = { 0 };
	for (size_t id = 0; id < index_count(index, SECTION_CODES); id++) {
		const struct code_record *code = index_code(index, id);
		VECTOR_PUSH(&codes, code);
		methods[code->tier % TIERS] += code->freed == NO_ID;
		bytes[code->tier % TIERS] += code->freed == NO_ID ? size_of_code(code) : 0;
	}
	VECTOR_SORT(&codes, compare_sizes);
	text->failed |= codes.failed;
	struct page_list list = list_begin(text, "compiled");
	for (size_t i = 0; i < codes.count && list_row(&list); i++) {
		const struct code_record *code = codes.items[i];
		AUTO_TEXT name = { 0 };
		method_text(&name, index, code->method);
		cell_lines(text, &name);
		if (code_has_tier(code))
			text_number(text, ",", code->tier % TIERS);
		else
			text_add(text, ",null");
		text_number(text, ",", code->compile_id);
		text_number(text, ",", size_of_code(code));
		text_address(text, ",\"", code->start);
		text_format(text, "\",\"%s\",%s]",
			    code->freed == NO_ID ? code_state_name(code) : "freed",
			    code->osr_entry ? "true" : "false");
	}
	list_end(&list, "compiled", codes.count);
	list = list_begin(text, "tiers");
	for (size_t tier = 0; tier < TIERS && list_row(&list); tier++) {
		text_number(text, "", methods[tier]);
		text_number(text, ",", bytes[tier]);
		text_char(text, ']');
	}
	list_end(&list, "tiers", TIERS);
	text_add(text, ",\"top_compiler\":");
	text_json(text, top_compiler_name(index));
}

static void add_top_frame(struct text *text, const struct index *index,
			  const struct stack_record *stack)
{
	AUTO_TEXT name = { 0 };
	for (uint32_t depth = 0; !name.count && depth < frame_count_of(index, stack); depth++)
		if (index_frame(index, stack->first_frame + depth)->method != NO_ID)
			method_text(&name, index,
				    index_frame(index, stack->first_frame + depth)->method);
	cell_lines(text, &name);
}

/* Rows: name, tid, state, top Java frame, and the stack or the number of a row that has it. */
static void add_thread(struct text *text, const struct index *index,
		       const struct stack_record *stack, uint32_t same_as)
{
	AUTO_TEXT frames = { 0 };
	cell_text(text, index_string(index, stack->name));
	text_number(text, ",", stack->tid);
	cell_text(text, stack->traits & STACK_CRASHED      ? "CRASHED"
			: stack->traits & STACK_DEADLOCKED ? "DEADLOCKED"
							   : index_string(index, stack->state));
	add_top_frame(text, index, stack);
	if (same_as == NO_ID) {
		thread_text(&frames, index, stack);
		cell_lines(text, &frames);
	} else {
		text_number(text, ",", same_as);
	}
	text_char(text, ']');
}

/* Either the crashed and deadlocked threads, or all others. */
static void add_stacks(struct page_list *list, const struct index *index,
		       const struct stack_list *stacks, bool in_trouble)
{
	uint32_t group = NO_ID, shared_row = NO_ID;
	VECTOR_FOR_EACH(listed, stacks) {
		const struct stack_record *stack = index_stack(index, listed->id);
		if (!!(stack->traits & (STACK_CRASHED | STACK_DEADLOCKED)) != in_trouble)
			continue;
		if (!list_row(list))
			return;
		if (listed->leader != group)
			shared_row = NO_ID;
		group = listed->leader;
		/* A group has equal frames, but each member has its own locks. */
		add_thread(list->text, index, stack, stack->lock_count ? NO_ID : shared_row);
		if (!stack->lock_count && shared_row == NO_ID)
			shared_row = list->count - 1;
	}
}

void add_threads(struct text *text, const struct index *index)
{
	AUTO(vector_free) struct stack_list stacks = { 0 };
	list_stacks(index, (struct stack_choice){ .grouped = true }, &stacks);
	text->failed |= stacks.failed;
	size_t deadlocked = 0;
	VECTOR_FOR_EACH(listed, &stacks)
		deadlocked += !!(index_stack(index, listed->id)->traits & STACK_DEADLOCKED);
	text_number(text, ",\"deadlocked\":", deadlocked);
	text_number(text, ",\"threads_left_out\":", stacks.left_out);
	struct page_list list = list_begin(text, "threads");
	add_stacks(&list, index, &stacks, true);
	add_stacks(&list, index, &stacks, false);
	/* A log and a sidecar know threads, but not their stacks. */
	size_t total = stacks.count ?: index_count(index, SECTION_THREADS);
	for (size_t id = 0; !stacks.count && id < total && list_row(&list); id++) {
		cell_text(text, index_string(index, index_thread(index, id)->name));
		text_number(text, ",", index_thread(index, id)->tid);
		text_add(text, ",\"\",\"\",\"\"]");
	}
	list_end(&list, "threads", total);
}

static void add_records(struct text *text, const char *key, const struct overview *trace,
			enum overview_table table)
{
	struct output records = { .format = FORMAT_JSON, .fd = IN_MEMORY };
	size_t total = profile_write(&records, trace->tables[table], TRACE_TABLE_ROWS);
	struct text *lines = &records.text;
	text_format(text, ",\"%s\":[", key);
	size_t count = lines->count <= LIST_BUDGET / 4 ? lines->count : LIST_BUDGET / 4;
	while (count && lines->items[count - 1] != '\n')
		count--;
	for (size_t i = 0; i + 1 < count; i++)
		text_char(text, (char)(lines->items[i] == '\n' ? ',' : lines->items[i]));
	text_format(text, "],\"%s_total\":%zu", key, total);
	text->failed |= lines->failed;
	vector_free(lines);
}

static bool is_touched(const struct overview *trace, size_t row)
{
	for (size_t column = 0; column < trace->columns; column++)
		if (trace->heat->columns[column].counts[row])
			return true;
	return false;
}

/* Rows: label, counts. */
static void add_heat_row(struct page_list *list, const struct overview *trace, const size_t *rows,
			 size_t count)
{
	const struct heat *heat = trace->heat;
	struct text *text = list->text;
	if (!list_row(list))
		return;
	if (*rows < HEAT_HEAP_ROWS)
		text_address(text, "\"", heat->heap_start + *rows * heat->row_size);
	else
		text_format(text, "\"%s", answer_kind_name(*rows - HEAT_HEAP_ROWS));
	for (size_t column = 0; column < trace->columns; column++) {
		uint64_t sum = 0;
		for (size_t i = 0; i < count; i++)
			sum += heat->columns[column].counts[rows[i]];
		text_number(text, column ? "," : "\",[", sum);
	}
	text_add(text, "]]");
}

void add_trace(struct text *text, const struct overview *trace)
{
	if (!trace->heat)
		return;
	text_number(text, ",\"accesses\":", trace->accesses);
	text_number(text, ",\"column_lines\":", UINT64_C(1) << trace->heat->line_shift);
	text_format(text,
		    ",\"names_threads\":%s,\"filter\":", trace->names_threads ? "true" : "false");
	cell_text(text, trace->filter);
	text_add(text, ",\"trace_notes\":[");
	VECTOR_FOR_EACH(item, &trace->remarks)
		cell_text(text, item->text);
	text_char(text, ']');
	add_records(text, "fields", trace, TOP_FIELDS);
	add_records(text, "lines", trace, TOP_LINES);
	add_records(text, "sharing", trace, TOP_SHARED_LINES);
	text_add(text, ",\"pauses\":[");
	for (size_t column = 0; column < trace->columns; column++)
		text_number(text, column ? "," : "", trace->heat->columns[column].has_pause);
	text_char(text, ']');

	/* Parts of the heap that no access touched are left out. */
	size_t touched[HEAT_HEAP_ROWS], count = 0;
	for (size_t row = 0; row < HEAT_HEAP_ROWS; row++)
		if (is_touched(trace, row))
			touched[count++] = row;
	struct page_list list = list_begin(text, "heat");
	for (size_t first = 0, step = howmany(count, MAX_SHOWN_ROWS); first < count; first += step)
		add_heat_row(&list, trace, touched + first, MIN(step, count - first));
	for (size_t row = HEAT_HEAP_ROWS; row < HEAT_ROWS; row++)
		if (is_touched(trace, row))
			add_heat_row(&list, trace, &row, 1);
	list_end(&list, "heat", list.count);
}
