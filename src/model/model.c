#include "model/model.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/cleanup.h"

string_id model_string(struct model *model, const char *text)
{
	return text ? string_pool_intern(&model->strings, text, SIZE_MAX >> 1) : 0;
}

string_id model_masked_string(struct model *model, const char *text, size_t length)
{
	AUTO_FREE char *copy = strndup(text, length);
	model->failed |= !copy;
	if (!copy)
		return 0;
	mask_text(&model->masker, copy);
	return model_string(model, copy);
}

__attribute__((format(printf, 2, 0))) static string_id
intern_formatted(struct model *model, const char *format, va_list args)
{
	char *text;
	if (vasprintf(&text, format, args) < 0) {
		model->failed = true;
		return 0;
	}
	string_id id = model_string(model, text);
	free(text);
	return id;
}

string_id model_format(struct model *model, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	string_id id = intern_formatted(model, format, args);
	va_end(args);
	return id;
}

struct error *check_recorded_cpu(const char *name)
{
	if (arch_named(name))
		return NULL;
	return error_new(ERROR_UNSUPPORTED,
			 "it is of a CPU that this jcoreaddr does not know, '%.40s'; upgrade "
			 "jcoreaddr",
			 name);
}

void model_note(struct model *model, enum note_severity severity, unsigned parts,
		const char *format, ...)
{
	va_list args;
	va_start(args, format);
	string_id text = intern_formatted(model, format, args);
	va_end(args);
	VECTOR_FOR_EACH(note, &model->notes)
		if (note->text == text)
			return;
	VECTOR_PUSH(&model->notes, { text, severity, parts });
}

void model_region(struct model *model, enum region_type type, struct range range, string_id name,
		  uint32_t owner)
{
	if (range.start < range.end)
		VECTOR_PUSH(&model->regions,
			    { range.start, range.end, name, owner, NO_ID, type, 0, LAST_EPOCH });
}

/* Outer regions come first. Of equal ranges, the higher type is the more specific. */
static int compare_regions(const void *left, const void *right)
{
	const struct region_record *a = left, *b = right;
	if (a->start != b->start)
		return COMPARE(a->start, b->start);
	if (a->end != b->end)
		return COMPARE(b->end, a->end);
	return a->type != b->type ? COMPARE(a->type, b->type) : COMPARE(a->owner, b->owner);
}

static void link_regions(struct model *model)
{
	struct region_record *regions = model->regions.items;
	for (uint32_t i = 0; i < model->regions.count; i++) {
		uint32_t outer = i - 1;
		while (outer != NO_ID && regions[outer].end <= regions[i].end)
			outer = regions[outer].outer;
		regions[i].outer = outer;
	}
}

static int compare_members(const void *left, const void *right)
{
	const struct member_record *a = left, *b = right;
	if (a->structure != b->structure)
		return COMPARE(a->structure, b->structure);
	return a->offset != b->offset ? COMPARE(a->offset, b->offset) : COMPARE(b->size, a->size);
}

static int compare_watches(const void *left, const void *right)
{
	const struct watch_record *a = left, *b = right;
	return COMPARE(a->number, b->number) ?: COMPARE(a->address, b->address) ?: COMPARE(a->label, b->label);
}

bool model_failed(const struct model *model)
{
	bool failed = model->failed || model->strings.text.failed || masker_failed(&model->masker);
#define CHECK_TABLE(section, member, type) failed |= model->member.failed;
	MODEL_TABLES(CHECK_TABLE)
#undef CHECK_TABLE
	return failed;
}

struct error *model_finish(struct model *model)
{
	if (model_failed(model))
		return error_out_of_memory();
	VECTOR_SORT(&model->regions, compare_regions);
	link_regions(model);
	VECTOR_SORT(&model->members, compare_members);
	VECTOR_SORT(&model->watches, compare_watches);
	model->finished = true;
	return NULL;
}

void model_free(struct model *model)
{
	string_pool_free(&model->strings);
	masker_free(&model->masker);
#define FREE_TABLE(section, member, type) vector_free(&model->member);
	MODEL_TABLES(FREE_TABLE)
#undef FREE_TABLE
}

bool model_chunk(const struct model *model, const struct chunk_record *record, struct chunk *chunk)
{
	return chunk_parse(chunk, (struct range){ record->start, record->end },
			   model->chunk_data.items + record->data, record->data_size);
}
