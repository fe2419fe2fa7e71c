#include "view/memory.h"

#define NAME_WIDTH 24
#define MAX_SIZES_SHOWN 5

/* Every JVM has a few Inflaters, for its jars. */
#define MANY_HOLDERS 100

static const char *const memory_columns[] = { "category", "reserved", "committed", "used",
					      "count",    "cached",   "status",    "reason" };
static const char *const tracking_columns[] = { "category", "reserved", "committed",
						"malloc",   "status",   "reason" };

static const struct {
	const char *counted; /* what its count is of */
	const char *meaning;
} wording[MEMORY_CATEGORY_COUNT] = {
	[MEMORY_JAVA_HEAP] = { "object", NULL },
	[MEMORY_HEAP_VIEWS] = { NULL, "the heap again, at other addresses" },
	[MEMORY_METASPACE] = { NULL, "classes and their methods" },
	[MEMORY_CODE_CACHE] = { NULL, "compiled code" },
	[MEMORY_GC] = { NULL, "the collector's tables" },
	[MEMORY_STACKS] = { "thread", NULL },
	[MEMORY_DIRECT_BUFFERS] = { "buffer", NULL },
	[MEMORY_MAPPED_BUFFERS] = { "buffer", NULL },
	[MEMORY_MALLOC_USED] = { "chunk", NULL },
	[MEMORY_MALLOC_FREE] = { "chunk", NULL },
	[MEMORY_MALLOC_RESERVE] = { NULL, "room for malloc's arenas to grow" },
	[MEMORY_MAPPED_FILES] = { NULL, "libraries, the JDK's classes and other files" },
	[MEMORY_OTHER] = { NULL, "mappings that nothing claims" },
};

static void add_count(struct text *text, const char *before, uint64_t count, const char *noun)
{
	text_number(text, before, count);
	text_format(text, " %s%s", noun, count == 1 ? "" : "s");
}

static bool has_count(const struct memory_total *total)
{
	return wording[total->category].counted && total->count != UNKNOWN_AMOUNT;
}

static void add_cell(struct text *text, uint64_t bytes)
{
	AUTO_TEXT cell = { 0 };
	if (bytes == UNKNOWN_AMOUNT)
		text_char(&cell, '-');
	else
		text_size(&cell, "", bytes);
	text_format(text, "%12s", text_string(&cell));
}

static void add_row(struct text *text, enum answer_status status, const char *name,
		    uint64_t reserved, uint64_t committed, uint64_t last)
{
	size_t start = text->count;
	text_name(text, status == STATUS_EXACT ? "" : status == STATUS_UNKNOWN ? "?" : "~", name);
	text_end_column(text, start, NAME_WIDTH);
	add_cell(text, reserved);
	add_cell(text, committed);
	add_cell(text, last);
}

static void add_titles(struct text *text, const char *name, const char *last)
{
	text_format(text, "%-*s  %12s%12s%12s\n", NAME_WIDTH, name, "reserved", "committed", last);
}

static void add_chunks(struct text *text, const char *before, const struct chunk_size_total *size)
{
	text_size(text, before, size->bytes);
	add_count(text, " in ", size->count, "chunk");
	add_count(text, " of ", size->size, "byte");
}

static void add_malloc_clues(struct text *text, const struct memory_use *use)
{
	if (use->sizes.count) {
		add_chunks(text, "The size that takes most: ", use->sizes.items);
		text_add(text, ".\n");
	}
	VECTOR_FOR_EACH(holder, &use->holders) {
		if (holder->instances < MANY_HOLDERS)
			continue;
		text_number(text, "The heap has ", holder->instances);
		text_name(text, " ", holder->class_name);
		text_add(text, ", each of which holds chunks until end() is called.\n");
	}
}

static void add_heap_summary(struct text *text, const struct memory_use *use)
{
	const struct memory_total *heap = memory_total_of(use, MEMORY_JAVA_HEAP);
	if (heap->used == UNKNOWN_AMOUNT)
		return;
	text_size(text, "Objects take ", heap->used);
	text_size(text, " of the ", heap->committed);
	text_size(text, " that the Java heap has committed; its collector adds ",
		  memory_total_of(use, MEMORY_GC)->committed);
	text_add(text, ".\n");
}

/*
 * Files are left out, since the kernel can drop their pages and every JVM maps 150 MiB of them.
 * The collector's tables go with the heap, whose size decides theirs.
 */
static void add_summary(struct text *text, const struct memory_use *use)
{
	const struct memory_total *largest = NULL, *heap = memory_total_of(use, MEMORY_JAVA_HEAP);
	uint64_t committed = 0;
	VECTOR_FOR_EACH(total, &use->totals) {
		if (total->category == MEMORY_MAPPED_FILES || total->category == MEMORY_GC ||
		    total == heap)
			continue;
		largest = largest ?: total;
		committed += total->committed;
	}
	if (!committed)
		return;
	bool heap_leads = heap->used > largest->committed;
	if (heap_leads)
		add_heap_summary(text, use);
	text_size(text, "", largest->committed);
	text_name(text, " is ", largest->name);
	if (has_count(largest))
		add_count(text, ", in ", largest->count, wording[largest->category].counted);
	text_format(text, ": %.0f%%", 100.0 * (double)largest->committed / (double)committed);
	text_size(text, " of the ", committed);
	text_add(text, " committed besides heap, collector and files.\n");
	if (largest->category == MEMORY_MALLOC_USED)
		add_malloc_clues(text, use);
	if (!heap_leads)
		add_heap_summary(text, use);
	text_add(text, "A core does not show which committed pages were resident.\n\n");
}

static void add_table(struct text *text, const struct memory_use *use)
{
	uint64_t reserved = 0, committed = 0;
	add_titles(text, "category", "used");
	VECTOR_FOR_EACH(total, &use->totals) {
		add_row(text, total->status, total->name, total->reserved, total->committed,
			total->used);
		if (has_count(total))
			add_count(text, "  ", total->count, wording[total->category].counted);
		else if (wording[total->category].meaning && !total->reason)
			text_name(text, "  ", wording[total->category].meaning);
		if (total->reason)
			text_name(text, has_count(total) ? "; " : "  ", total->reason);
		text_char(text, '\n');
		reserved += total->reserved;
		committed += total->committed;
	}
	add_row(text, STATUS_EXACT, "(total)", reserved, committed, UNKNOWN_AMOUNT);
	text_char(text, '\n');
	if (use->sizes.count)
		text_add(text, "\nmalloc_used, by the sizes that take most:\n");
	for (size_t i = 0; i < MIN(use->sizes.count, MAX_SIZES_SHOWN); i++) {
		add_chunks(text, "  ", &use->sizes.items[i]);
		text_char(text, '\n');
	}
}

static void emit_sizes(struct emitter *out, const struct memory_use *use)
{
	emit_array(out, "sizes");
	for (size_t i = 0; i < MIN(use->sizes.count, MAX_SIZES_SHOWN); i++) {
		emit_object(out, NULL);
		emit_number(out, "size", use->sizes.items[i].size);
		emit_number(out, "count", use->sizes.items[i].count);
		emit_number(out, "bytes", use->sizes.items[i].bytes);
		emit_object_end(out);
	}
	emit_array_end(out);
}

static void emit_total(struct emitter *out, const struct memory_use *use,
		       const struct memory_total *total)
{
	emit_word(out, "category", total->name);
	emit_number(out, "reserved", total->reserved);
	emit_number(out, "committed", total->committed);
	if (total->used != UNKNOWN_AMOUNT) {
		emit_number(out, "used", total->used);
	} else if (out->json) {
		emit_key(out, "used");
		text_add(out->text, "null");
	}
	if (total->count != UNKNOWN_AMOUNT)
		emit_number(out, "count", total->count);
	if (total->category == MEMORY_MALLOC_FREE && total->status != STATUS_UNKNOWN)
		emit_number(out, "cached", use->cached_bytes);
	emit_word(out, "status", answer_status_name(total->status));
	emit_string_if_set(out, "reason", total->reason);
	if (total->category == MEMORY_MALLOC_USED && out->json)
		emit_sizes(out, use);
}

void memory_write(struct output *output, const struct memory_use *use)
{
	if (output->format == FORMAT_TEXT) {
		add_summary(&output->text, use);
		add_table(&output->text, use);
		if (use->has_tracking) {
			text_add(&output->text,
				 "\nThe VM's native memory tracking counts some of the "
				 "same memory again:\n");
			tracking_write(output);
		}
		return;
	}
	output_heading(output, COLUMNS(memory_columns), NULL);
	VECTOR_FOR_EACH(total, &use->totals) {
		struct emitter out =
			emit_row(&output->text, output->format, COLUMNS(memory_columns));
		emit_total(&out, use, total);
		emit_end(&out);
		output_end_line(output);
	}
}

void tracking_write(struct output *output)
{
	const struct index *index = output->index;
	struct text *text = &output->text;
	output_heading(output, COLUMNS(tracking_columns), NULL);
	if (output->format == FORMAT_TEXT)
		add_titles(text, "category", "by malloc");
	for (size_t id = 0; id < index_count(index, SECTION_TRACKED); id++) {
		const struct tracked_record *tag = index_tracked(index, id);
		const char *name = index_string(index, tag->name);
		enum answer_status status = tag->reason ? STATUS_APPROXIMATE : STATUS_EXACT;
		if (output->format == FORMAT_TEXT) {
			add_row(text, status, name, tag->reserved, tag->committed, tag->malloced);
			text_name(text, tag->reason ? "  " : "", index_string(index, tag->reason));
		} else {
			struct emitter out =
				emit_row(text, output->format, COLUMNS(tracking_columns));
			emit_string(&out, "category", name);
			emit_number(&out, "reserved", tag->reserved);
			emit_number(&out, "committed", tag->committed);
			emit_number(&out, "malloc", tag->malloced);
			emit_word(&out, "status", answer_status_name(status));
			emit_string_if_set(&out, "reason", index_string(index, tag->reason));
			emit_end(&out);
		}
		output_end_line(output);
	}
}
