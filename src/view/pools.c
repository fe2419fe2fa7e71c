#include "view/pools.h"

#include "query/pools.h"

void pool_use_text(struct text *text, const struct index *index, const struct pool_record *pool)
{
	if (pool->measure == MEASURE_UNKNOWN) {
		text_name(text, "unknown: ", index_string(index, pool->reason));
		return;
	}
	text_size(text, pool->measure == MEASURE_EXACT ? "" : "~", pool->used);
	text_size(text, " used, ", pool->committed);
	text_add(text, " committed, ");
	if (pool->limit)
		text_size(text, pool->kind == POOL_CODE_HEAP ? "size " : "limit ", pool->limit);
	else
		text_add(text, "no limit");
	if (pool->reason)
		text_name(text, "; ", index_string(index, pool->reason));
}

static void add_line(struct text *text, const struct index *index, const char *title,
		     unsigned title_width, const struct pool_record *pool)
{
	size_t start = text->count;
	text_name(text, "", title);
	text_end_column(text, start, title_width - 2);
	pool_use_text(text, index, pool);
	text_char(text, '\n');
}

/* "CodeHeap 'non-profiled nmethods'" is shown as "non-profiled". */
static void add_code_heap(struct text *text, const struct index *index,
			  const struct pool_record *heap)
{
	const char *name = index_string(index, heap->name), *quote = strchr(name, '\'');
	name = quote ? quote + 1 : name;
	AUTO_FREE char *word = strndup(name, strcspn(name, " '"));
	text->failed |= !word;
	text_name(text, "", word ?: "");
	text_size(text, heap->measure == MEASURE_EXACT ? " " : " ~", heap->used);
	text_size(text, " of ", heap->limit);
}

/* One line, if the code cache has several heaps. */
static void add_code_heaps(struct text *text, const struct index *index, uint64_t total_size)
{
	size_t count = 0;
	for (size_t i = 0; i < index_count(index, SECTION_POOLS); i++) {
		const struct pool_record *pool = index_pool(index, i);
		if (pool->kind != POOL_CODE_HEAP || pool->reserved == total_size)
			continue;
		text_add(text, count++ ? ", " : "  ");
		add_code_heap(text, index, pool);
	}
	text_add(text, count ? "\n" : "");
}

void pools_text(struct text *text, const struct index *index, unsigned title_width)
{
	struct pool_record total;
	if (pool_total(index, POOL_METASPACE, &total))
		add_line(text, index, "Metaspace", title_width, &total);
	if (pool_total(index, POOL_CLASS_SPACE, &total) && total.measure != MEASURE_UNKNOWN)
		add_line(text, index, "  classes", title_width, &total);
	if (!pool_total(index, POOL_CODE_HEAP, &total))
		return;
	add_line(text, index, "Code cache", title_width, &total);
	add_code_heaps(text, index, total.reserved);
}

static void emit_use(struct emitter *out, const struct index *index, const struct pool_record *pool)
{
	emit_word(out, "status", measure_name(pool->measure));
	emit_string_if_set(out, "reason", index_string(index, pool->reason));
	if (pool->measure != MEASURE_UNKNOWN) {
		emit_number(out, "used", pool->used);
		emit_number(out, "committed", pool->committed);
		emit_number(out, "reserved", pool->reserved);
	}
	emit_number_if_set(out, pool->kind == POOL_CODE_HEAP ? "size" : "limit", pool->limit);
}

static void emit_code_heaps(struct emitter *out, const struct index *index)
{
	emit_array(out, "heaps");
	for (size_t i = 0; i < index_count(index, SECTION_POOLS); i++) {
		const struct pool_record *pool = index_pool(index, i);
		if (pool->kind != POOL_CODE_HEAP)
			continue;
		emit_object(out, NULL);
		emit_string(out, "name", index_string(index, pool->name));
		emit_use(out, index, pool);
		emit_object_end(out);
	}
	emit_array_end(out);
}

void emit_pools(struct emitter *out, const struct index *index)
{
	struct pool_record total;
	if (pool_total(index, POOL_METASPACE, &total)) {
		emit_object(out, "metaspace");
		emit_use(out, index, &total);
		if (pool_total(index, POOL_CLASS_SPACE, &total))
			EMIT_OBJECT(out, "class_space", emit_use, index, &total);
		emit_object_end(out);
	}
	if (pool_total(index, POOL_CODE_HEAP, &total)) {
		emit_object(out, "code_cache");
		emit_use(out, index, &total);
		emit_code_heaps(out, index);
		emit_object_end(out);
	}
}
