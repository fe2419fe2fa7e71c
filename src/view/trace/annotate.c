#include "view/trace/annotate.h"

#include "trace/spans.h"
#include "view/label.h"
#include "view/row.h"

#define CODE_RECORD_CACHE_BITS 14
#define MAX_CODE_RECORD_TEXT (16 * MIB)

/* Unlike a label, an address record holds offsets, so it is kept for a pc and not for a site. */
struct cached_record {
	uint64_t pc;
	uint64_t meaning; /* the epoch and its status, or for an interpreted access its bytecode */
	uint32_t start;
	uint32_t size;
};

struct annotator {
	enum format format;
	bool filtered;
	struct text record_texts;
	struct cached_record records[1 << CODE_RECORD_CACHE_BITS];
};

static void *begin(void *context)
{
	const struct trace_job *job = context;
	struct annotator *annotator = calloc(1, sizeof(*annotator));
	if (annotator) {
		annotator->format = job->output->format;
		annotator->filtered = filter_is_active(&job->filter);
	}
	return annotator;
}

static bool end(void *context, void *state)
{
	(void)context;
	struct annotator *annotator = state;
	bool complete = !annotator->record_texts.failed;
	vector_free(&annotator->record_texts);
	free(annotator);
	return complete;
}

ALWAYS_INLINE void add_site_name(struct block *block, uint32_t id)
{
	struct site *site = site_at(block, id);
	struct text *texts = &block->sites->texts;
	if (UNLIKELY(!site->text_size)) {
		site->text_start = texts->count;
		label_name(texts, block->sites->index, &site->answer);
		site->text_size = texts->count - site->text_start;
		if (!text_room(texts, 0))
			site->text_size = 0;
	}
	if (site->text_size)
		text_padded_bytes(&block->output, texts->items + site->text_start, site->text_size);
}

static void add_plain_name(struct text *text, const char *raw)
{
	text_name(text, "", raw);
}

/* Writes the parts after `before`, unless there is only one. */
static bool add_spans(struct block *block, const struct event *event, const char *before,
		      const char *separator, void (*add_name)(struct text *, const char *))
{
	struct text *text = &block->output;
	size_t start = text->count;
	if (!event_spans_parts(event, site_at(block, event->data)))
		return false;
	text_add(text, before);
	unsigned count = add_spanned_parts(text, block->sites->index, event, separator, add_name);
	const struct answer *first = &site_at(block, event->data)->answer;
	if (count > 1 || (count && (first->part == AT_ELEMENT || first->part == AT_PADDING)))
		return true;
	text->count = start;
	return false;
}

ALWAYS_INLINE void add_data_label(struct block *block, const struct event *event)
{
	struct text *text = &block->output;
	const struct site *data = site_at(block, event->data);
	if (UNLIKELY(event->actor) && !range_contains(block->sites->heap, event->access.address)) {
		text_add(text, actor_name(event->actor));
		text_add(text, ": ");
	}
	add_site_name(block, event->data);
	if (data->answer.kind != KIND_OBJECT)
		return;
	if (data->answer.part == AT_ELEMENT)
		text_number(text, " ", event_element(event, data));
	text_address(text, " @", event->object);
	if (UNLIKELY(data->answer.label))
		watch_label_text(text, &data->answer);
	if (event->access.size)
		add_spans(block, event, " spans ", ", ", add_plain_name);
}

ALWAYS_INLINE void add_labels(struct block *block, const struct event *event)
{
	struct text *text = &block->output;
	text_char(text, '\t');
	if (UNLIKELY(block->any_hex)) {
		text_address(text, "", event->access.address);
		text_add(text, " = ");
	}
	add_data_label(block, event);
	if (event->access.traits & ACCESS_HAS_PC) {
		text_char(text, '\t');
		add_site_name(block, event->code);
	}
}

/* Free text is full of numbers that are no addresses. */
static bool is_worth_a_label(const struct block *block, const struct event *event)
{
	return !block->any_hex || site_at(block, event->data)->answer.kind != KIND_UNMAPPED;
}

/* Most lines need only two names that are known already; these are written in one go. */
ALWAYS_INLINE bool add_plain_line(struct block *block, const struct event *event, size_t start)
{
	const struct site *data = site_at(block, event->data), *code = site_at(block, event->code);
	const uint32_t data_start = data->text_start, data_size = data->text_size;
	const uint32_t code_start = code->text_start, code_size = code->text_size;
	const bool in_object = data->answer.kind == KIND_OBJECT;
	const uint64_t object = event->object;
	const char *names = block->sites->texts.items, *line = block->text + start;
	size_t length = event->line_end - start;
	if (!data_size || !code_size || !(event->access.traits & ACCESS_HAS_PC) || event->actor ||
	    (in_object &&
	     (data->answer.part == AT_ELEMENT || data->answer.label || event->access.size)))
		return false;
	char *end = text_room(&block->output, length + data_size + code_size + TEXT_PADDING);
	if (UNLIKELY(!end))
		return false;
	end = put_padded_bytes(end, line, length);
	*end++ = '\t';
	end = put_padded_bytes(end, names + data_start, data_size);
	if (in_object) {
		*end++ = ' ';
		*end++ = '@';
		end = put_address(end, object);
	}
	*end++ = '\t';
	block->output.count =
		put_padded_bytes(end, names + code_start, code_size) - block->output.items;
	return true;
}

static void write_lines(struct block *block)
{
	size_t copied = 0;
	VECTOR_FOR_EACH(event, &block->events) {
		size_t start = copied;
		copied = event->line_end;
		if (add_plain_line(block, event, start))
			continue;
		text_padded_bytes(&block->output, block->text + start, copied - start);
		if (is_worth_a_label(block, event))
			add_labels(block, event);
	}
	text_bytes(&block->output, block->text + copied, block->size - copied);
}

static void write_matching_lines(struct block *block)
{
	const struct event *events = block->events.items;
	for (size_t i = 0; i < block->events.count;) {
		const struct event *first = &events[i];
		struct scan rest = { block->text + first->line_end, block->text + block->size },
			    ending;
		text_bytes(&block->output, block->text + first->line_start,
			   first->line_end - first->line_start);
		for (; i < block->events.count && events[i].line == first->line; i++)
			add_labels(block, &events[i]);
		if (scan_line(&rest, &ending))
			text_bytes(&block->output, ending.next, rest.next - ending.next);
	}
}

static void add_code_record(struct annotator *annotator, struct block *block,
			    const struct event *event)
{
	const struct answer *shared = &site_at(block, event->code)->answer;
	uint64_t pc = event->access.pc, meaning = (uint64_t)event->code_status << 32 | event->epoch;
	if (shared->kind == KIND_INTERPRETER)
		meaning = (uint64_t)shared->method << 32 | (uint32_t)shared->bci;
	struct cached_record *slot =
		&annotator
			 ->records[hash_u64(pc + hash_u64(meaning)) % COUNT_OF(annotator->records)];
	struct text *texts = &annotator->record_texts;
	if (slot->pc != pc || slot->meaning != meaning || !slot->size) {
		if (texts->count > MAX_CODE_RECORD_TEXT) {
			texts->count = 0;
			memset(annotator->records, 0, sizeof(annotator->records));
		}
		struct label label = { 0 };
		resolve_event_code(block, event, &label.answer);
		size_t start = texts->count;
		label_row(texts, annotator->format, block->sites->index, &label);
		*slot = (struct cached_record){ pc, meaning, start, texts->count - start };
	}
	if (slot->size)
		text_bytes(&block->output, texts->items + slot->start, slot->size);
}

#define EVENT_COLUMNS(X) X(line) X(access) X(size) X(thread) X(epoch) X(actor) X(spans) X(data)
enum {
	EVENT_COLUMNS(COLUMN_NUMBER)
};
static const char *const event_columns[] = { EVENT_COLUMNS(COLUMN_NAME) };

static void add_spans_cell(struct row *row, struct block *block, const struct event *event)
{
	struct text *text = &block->output;
	if (row->json) {
		if (add_spans(block, event, ",\"spans\":[", ",", text_json))
			text_char(text, ']');
		return;
	}
	row_column(row, COLUMN_spans);
	size_t start = text->count;
	if (add_spans(block, event, "", " ", add_plain_name))
		text_seal_csv(text, start);
}

static void write_record(struct annotator *annotator, struct block *block,
			 const struct event *event)
{
	static const char *const letters[] = { NULL, "R", "W", "M" };
	const struct index *index = block->sites->index;
	const struct access *access = &event->access;
	struct text *text = &block->output;
	struct row row = row_begin(text, annotator->format, COLUMNS(event_columns));
	row_number(&row, COLUMN_line, (int64_t)(block->first_line + event->line));
	row_string(&row, COLUMN_access, letters[access->traits & ACCESS_MODIFIES]);
	if (access->size)
		row_number(&row, COLUMN_size, access->size);
	if (access->traits & ACCESS_HAS_THREAD) {
		row_column(&row, COLUMN_thread);
		text_number(text, "", access->thread);
	}
	row_number(&row, COLUMN_epoch, epoch_number(index, event->epoch));
	row_string(&row, COLUMN_actor, actor_name(event->actor));
	add_spans_cell(&row, block, event);

	struct label data = { 0 };
	resolve_event_data(block, event, &data.answer);
	row_column(&row, COLUMN_data);
	label_row(text, annotator->format, index, &data);
	if (access->traits & ACCESS_HAS_PC) {
		text_add(text, row.json ? ",\"code\":" : ",");
		add_code_record(annotator, block, event);
	} else {
		for (unsigned i = 0; !row.json && i < label_columns().count; i++)
			text_char(text, ',');
	}
	text_add(text, row.json ? "}\n" : "\n");
}

static void consume(void *state, struct block *block)
{
	struct annotator *annotator = state;
	if (annotator->format != FORMAT_TEXT) {
		VECTOR_FOR_EACH(event, &block->events)
			if (annotator->filtered || is_worth_a_label(block, event))
				write_record(annotator, block, event);
	} else if (annotator->filtered) {
		write_matching_lines(block);
	} else {
		write_lines(block);
	}
}

struct error *annotate_trace(const struct trace_job *job, struct trace_counts *counts)
{
	struct text *text = &job->output->text;
	if (job->output->format == FORMAT_CSV) {
		columns_header(text, (struct columns){ event_columns, COLUMN_data }, "");
		text_char(text, ',');
		columns_header(text, label_columns(), "data_");
		text_char(text, ',');
		columns_header(text, label_columns(), "code_");
		text_char(text, '\n');
	}
	const struct consumer consumer = { (void *)job, begin, consume, end };
	return run_trace(job, &consumer, counts);
}
