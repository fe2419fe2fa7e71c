#include "view/trace/annotate.h"

#include "trace/engine.h"
#include "trace/spans.h"
#include "view/label.h"

#define CACHED_PIECES 16384
#define MAX_CACHED_TEXT (16 * MIB)

/* A piece of JSON or CSV that many records share, and the two numbers that it follows from. */
struct cached_piece {
	uint64_t key[2];
	uint32_t start; /* in `piece_texts` */
	uint32_t size;  /* 0 until the piece is written */
};

/* What all threads share. */
struct annotation {
	struct output *output;
	bool filtered;
};

/* One for each thread. */
struct annotator {
	struct text text; /* the output of the current block */
	struct text scratch;
	spanned_parts spans;

	struct text names;   /* of sites, each written once; a site's memos say where */
	uint64_t generation; /* of the site table that these names belong to */

	struct text piece_texts;
	struct cached_piece code_records[CACHED_PIECES];
	struct cached_piece access_parts[CACHED_PIECES / 64];
};

enum {
	MEMO_NAME_START,
	MEMO_NAME_SIZE,
};

ALWAYS_INLINE void add_site_name(struct annotator *annotator, const struct block *block,
				 uint32_t id)
{
	struct site *site = site_at(block, id);
	struct text *names = &annotator->names;
	uint32_t *start = &site->memos[MEMO_NAME_START], *size = &site->memos[MEMO_NAME_SIZE];
	if (UNLIKELY(!*size)) {
		*start = names->count;
		label_name(names, block->sites->index, &site->answer);
		*size = text_room(names, 0) ? names->count - *start : 0;
	}
	if (*size)
		text_padded_bytes(&annotator->text, names->items + *start, *size);
}

/* Fills `spans`, and gives whether there are any to show. */
ALWAYS_INLINE bool find_spans(struct annotator *annotator, const struct block *block,
			      const struct event *event)
{
	if (!event_spans_parts(event, site_at(block, event->data)))
		return false;
	list_spanned_parts(block, event, &annotator->spans);
	return annotator->spans.count;
}

/* "header", "x" or "[3..6]". It is not escaped, and is valid until the next call. */
static const char *span_name(struct annotator *annotator, const struct index *index,
			     const struct spanned_part *span)
{
	if (span->field != NO_ID)
		return index_string(index, index_field(index, span->field)->name);
	if (span->part != AT_ELEMENT)
		return answer_part_name(span->part);
	struct text *name = &annotator->scratch;
	name->count = 0;
	text_char(name, '[');
	if (span->first_element < span->last_element) {
		text_number(name, "", span->first_element);
		text_add(name, "..");
	}
	text_number(name, "", span->last_element);
	text_char(name, ']');
	return text_string(name);
}

static void add_span_names(struct annotator *annotator, const struct index *index,
			   const char *before, const char *separator)
{
	VECTOR_FOR_EACH(span, &annotator->spans)
		text_name(&annotator->text, span == annotator->spans.items ? before : separator,
			  span_name(annotator, index, span));
}

/* " @0xfc020180", which needs no more room than a text's padding. */
ALWAYS_INLINE char *put_object(char *end, uint64_t object)
{
	end[0] = ' ';
	end[1] = '@';
	return put_address(end + 2, object);
}

ALWAYS_INLINE void add_data_label(struct annotator *annotator, const struct block *block,
				  const struct event *event)
{
	struct text *text = &annotator->text;
	const struct site *data = site_at(block, event->data);
	if (UNLIKELY(event->actor) && !range_contains(block->sites->heap, event->access.address)) {
		text_add(text, actor_name(event->actor));
		text_add(text, ": ");
	}
	add_site_name(annotator, block, event->data);
	if (UNLIKELY(data->answer.is_buffer))
		text_number(text, " +", event->access.address - data->answer.allocation.start);
	if (data->answer.kind != KIND_OBJECT)
		return;
	if (data->answer.part == AT_ELEMENT)
		text_number(text, " ", event_element(event, data));
	char *end = text_room(text, 0);
	if (LIKELY(end))
		text->count = put_object(end, event->object) - text->items;
	if (UNLIKELY(data->answer.label))
		watch_label_text(text, &data->answer);
	if (find_spans(annotator, block, event))
		add_span_names(annotator, block->sites->index, " spans ", ", ");
}

ALWAYS_INLINE void add_labels(struct annotator *annotator, const struct block *block,
			      const struct event *event)
{
	struct text *text = &annotator->text;
	text_char(text, '\t');
	if (UNLIKELY(block->any_hex)) {
		text_address(text, "", event->access.address);
		text_add(text, " = ");
	}
	add_data_label(annotator, block, event);
	if (event->access.traits & ACCESS_HAS_PC) {
		text_char(text, '\t');
		add_site_name(annotator, block, event->code);
	}
}

/* Free text is full of numbers that are no addresses. */
static bool is_worth_a_label(const struct block *block, const struct event *event)
{
	return !block->any_hex || site_at(block, event->data)->answer.kind != KIND_UNMAPPED;
}

/* Most lines need only two names that are known already; these are written in one go. */
ALWAYS_INLINE bool add_plain_line(struct annotator *annotator, const struct block *block,
				  const struct event *event, size_t start)
{
	const struct site *data = site_at(block, event->data), *code = site_at(block, event->code);
	const uint32_t data_start = data->memos[MEMO_NAME_START],
		       data_size = data->memos[MEMO_NAME_SIZE];
	const uint32_t code_start = code->memos[MEMO_NAME_START],
		       code_size = code->memos[MEMO_NAME_SIZE];
	const bool in_object = data->answer.kind == KIND_OBJECT;
	const uint64_t object = event->object;
	const char *names = annotator->names.items, *line = block->text + start;
	size_t length = event->line_end - start;
	if (!data_size || !code_size || !(event->access.traits & ACCESS_HAS_PC) || event->actor ||
	    (in_object ? data->answer.part == AT_ELEMENT || data->answer.label ||
				 event_spans_parts(event, data)
		       : data->answer.is_buffer))
		return false;
	char *end = text_room(&annotator->text, length + data_size + code_size + TEXT_PADDING);
	if (UNLIKELY(!end))
		return false;
	end = put_padded_bytes(end, line, length);
	*end++ = '\t';
	end = put_padded_bytes(end, names + data_start, data_size);
	if (in_object)
		end = put_object(end, object);
	*end++ = '\t';
	annotator->text.count =
		put_padded_bytes(end, names + code_start, code_size) - annotator->text.items;
	return true;
}

static void write_lines(struct annotator *annotator, const struct block *block)
{
	size_t copied = 0;
	VECTOR_FOR_EACH(event, &block->events) {
		size_t start = copied;
		copied = event->line_end;
		if (add_plain_line(annotator, block, event, start))
			continue;
		text_padded_bytes(&annotator->text, block->text + start, copied - start);
		if (is_worth_a_label(block, event))
			add_labels(annotator, block, event);
	}
	text_bytes(&annotator->text, block->text + copied, block->size - copied);
}

static void write_matching_lines(struct annotator *annotator, const struct block *block)
{
	const struct event *events = block->events.items;
	for (size_t i = 0; i < block->events.count;) {
		const struct event *first = &events[i];
		struct scan rest = { block->text + first->line_end, block->text + block->size },
			    ending;
		text_bytes(&annotator->text, block->text + first->line_start,
			   first->line_end - first->line_start);
		for (; i < block->events.count && events[i].line == first->line; i++)
			add_labels(annotator, block, &events[i]);
		if (scan_line(&rest, &ending))
			text_bytes(&annotator->text, ending.next, rest.next - ending.next);
	}
}

/* Gives the slot for a key. If its size is 0, the caller appends the piece and sets the size. */
static struct cached_piece *find_piece(struct annotator *annotator, struct cached_piece *slots,
				       size_t count, uint64_t first, uint64_t second)
{
	struct cached_piece *slot = &slots[hash_u64(first + hash_u64(second)) & (count - 1)];
	if (slot->key[0] != first || slot->key[1] != second || !slot->size)
		*slot = (struct cached_piece){ { first, second }, annotator->piece_texts.count, 0 };
	return slot;
}

/* Unlike a label, an address record holds offsets, so it is cached for a pc and not for a site. */
static void add_code_record(struct annotator *annotator, enum format format,
			    const struct block *block, const struct event *event)
{
	const struct answer *shared = &site_at(block, event->code)->answer;
	uint64_t meaning = shared->kind == KIND_INTERPRETER
				   ? (uint64_t)shared->method << 32 | (uint32_t)shared->bci
				   : (uint64_t)event->code_status << 32 | event->epoch;
	struct cached_piece *slot =
		find_piece(annotator, annotator->code_records, COUNT_OF(annotator->code_records),
			   event->access.pc, meaning);
	struct text *texts = &annotator->piece_texts;
	if (!slot->size) {
		struct label label = { 0 };
		resolve_event_code(block, event, &label.answer);
		label_row(texts, format, block->sites->index, &label);
		slot->size = texts->count - slot->start;
	}
	if (slot->size)
		text_bytes(&annotator->text, texts->items + slot->start, slot->size);
}

/* In CSV, `data` and `code` each stand for all the columns of an address record. */
static const char *const event_columns[] = { "line",  "access", "size", "thread", "epoch",
					     "actor", "spans",  "data", "code" };
#define ADDRESS_RECORDS 2

/* The values from `access` to `actor`, of which a trace has few combinations. */
static void emit_access(struct annotator *annotator, struct emitter *row, enum format format,
			const struct index *index, const struct event *event)
{
	static const char *const letters[] = { NULL, "R", "W", "M" };
	const struct columns columns = { event_columns + 1, 5 };
	const struct access *access = &event->access;
	uint64_t rest = (uint64_t)event->epoch << 32 | access->size << 16 | event->actor << 8 |
			access->traits;
	struct cached_piece *slot =
		find_piece(annotator, annotator->access_parts, COUNT_OF(annotator->access_parts),
			   access->thread, rest);
	struct text *texts = &annotator->piece_texts;
	if (!slot->size) {
		struct emitter out = emit_part(texts, format, columns);
		emit_string_if_set(&out, "access", letters[access->traits & ACCESS_MODIFIES]);
		emit_number_if_set(&out, "size", access->size);
		if (access->traits & ACCESS_HAS_THREAD)
			emit_number(&out, "thread", access->thread);
		emit_number(&out, "epoch", epoch_number(index, event->epoch));
		emit_string_if_set(&out, "actor", actor_name(event->actor));
		emit_part_end(&out);
		text_char(texts, '\0');
		slot->size = texts->count - slot->start;
	}
	if (!texts->failed)
		emit_finished_part(row, texts->items + slot->start, columns);
}

static void emit_spans(struct annotator *annotator, struct emitter *out, const struct index *index)
{
	if (out->json) {
		emit_array(out, "spans");
		VECTOR_FOR_EACH(span, &annotator->spans)
			emit_string(out, NULL, span_name(annotator, index, span));
		emit_array_end(out);
	} else {
		size_t start = emit_key(out, "spans");
		add_span_names(annotator, index, "", " ");
		text_seal_csv(out->text, start);
	}
}

static void write_record(struct annotator *annotator, enum format format, const struct block *block,
			 const struct event *event)
{
	const struct index *index = block->sites->index;
	const struct access *access = &event->access;
	struct text *text = &annotator->text;
	if (annotator->piece_texts.count > MAX_CACHED_TEXT) {
		annotator->piece_texts.count = 0;
		memset(annotator->code_records, 0, sizeof(annotator->code_records));
		memset(annotator->access_parts, 0, sizeof(annotator->access_parts));
	}
	struct emitter out = emit_row(text, format, COLUMNS(event_columns));
	emit_number(&out, "line", block->first_line + event->line);
	emit_access(annotator, &out, format, index, event);
	if (find_spans(annotator, block, event))
		emit_spans(annotator, &out, index);

	struct label data = { 0 };
	resolve_event_data(block, event, &data.answer);
	emit_key(&out, "data");
	label_row(text, format, index, &data);
	if (access->traits & ACCESS_HAS_PC) {
		emit_key(&out, "code");
		add_code_record(annotator, format, block, event);
	} else if (format == FORMAT_CSV) {
		emit_key(&out, "code");
		struct emitter blank = emit_row(text, format, label_columns());
		emit_end(&blank);
	}
	emit_end(&out);
	text_char(text, '\n');
}

static void write_csv_header(struct text *text)
{
	struct emitter out = emit_row(text, FORMAT_CSV, COLUMNS(event_columns));
	for (size_t i = 0; i < COUNT_OF(event_columns) - ADDRESS_RECORDS; i++)
		emit_string(&out, event_columns[i], event_columns[i]);
	emit_key(&out, "data");
	columns_header(text, label_columns(), "data_");
	emit_key(&out, "code");
	columns_header(text, label_columns(), "code_");
	text_char(text, '\n');
}

static void start(void *context)
{
	const struct annotation *annotation = context;
	output_flush(annotation->output);
}

static void consume(void *context, void *state, const struct block *block)
{
	const struct annotation *annotation = context;
	struct annotator *annotator = state;
	enum format format = annotation->output->format;
	if (annotator->generation != block->sites->generation)
		annotator->names.count = 0;
	annotator->generation = block->sites->generation;

	if (format != FORMAT_TEXT) {
		VECTOR_FOR_EACH(event, &block->events)
			if (annotation->filtered || is_worth_a_label(block, event))
				write_record(annotator, format, block, event);
	} else if (annotation->filtered) {
		write_matching_lines(annotator, block);
	} else {
		write_lines(annotator, block);
	}
	annotator->text.failed |= annotator->names.failed || annotator->scratch.failed ||
				  annotator->spans.failed || annotator->piece_texts.failed;
	if (annotator->names.count >= MAX_CACHED_TEXT)
		site_table_clear(block->sites);
}

static bool deliver(void *context, void *state, const struct block *block)
{
	(void)block;
	const struct annotation *annotation = context;
	struct annotator *annotator = state;
	return output_write(annotation->output, &annotator->text);
}

static bool end(void *context, void *state)
{
	(void)context;
	struct annotator *annotator = state;
	bool complete = !annotator->text.failed;
	vector_free(&annotator->text);
	vector_free(&annotator->scratch);
	vector_free(&annotator->spans);
	vector_free(&annotator->names);
	vector_free(&annotator->piece_texts);
	return complete;
}

struct error *annotate_trace(const struct trace_job *job, struct output *output,
			     struct trace_counts *counts)
{
	struct annotation annotation = { output, filter_is_active(&job->filter) };
	const struct consumer consumer = {
		&annotation, sizeof(struct annotator), start, consume, deliver, end,
	};
	if (output->format == FORMAT_CSV)
		write_csv_header(&output->text);
	return run_trace(job, &consumer, counts);
}
