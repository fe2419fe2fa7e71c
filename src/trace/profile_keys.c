#include "trace/profile_keys.h"

#include "base/string_pool.h"
#include "query/chains.h"
#include "query/names.h"
#include "trace/scan.h"

#define MAX_CALLERS 512

static const char *const key_names[] = { "kind",   "class", "field",  "object",
					 "method", "line",  "thread", "cacheline" };

struct error *parse_profile_keys(const char *names, unsigned *keys)
{
	for (const char *name = names;; name++) {
		size_t length = strcspn(name, ","), key = 0;
		while (key < COUNT_OF(key_names) &&
		       !word_is((struct scan){ name, name + length }, key_names[key]))
			key++;
		if (key == COUNT_OF(key_names))
			return error_new(ERROR_USAGE,
					 "--by takes kind, class, field, object, method, line, "
					 "thread or cacheline, "
					 "or several with commas; not '%.*s'",
					 (int)length, name);
		*keys |= 1U << key;
		name += length;
		if (!*name)
			return NULL;
	}
}

static uint32_t intern(struct raw_vector *known, struct id_map *ids, const void *key, size_t size)
{
	/* The first place stands for NO_KEY. */
	if (!known->count)
		raw_vector_append(known, NULL, 1, size);
	/* Keys whose hashes collide take the next free hash. */
	uint64_t hash = hash_bytes(key, size);
	for (uint32_t id; (id = id_map_get(ids, hash)) != NO_ID; hash++)
		if (!memcmp((const char *)known->items + id * size, key, size))
			return id;
	if (!raw_vector_push(known, key, size))
		return NO_KEY;
	id_map_put(ids, hash, known->count - 1);
	return known->count - 1;
}

uint32_t data_key_id(struct key_table *table, unsigned keys, const struct answer *data)
{
	struct data_key key = { .kind = data->kind,
				.unknown = data->status == STATUS_UNKNOWN,
				.class_id = NO_ID,
				.field = NO_ID,
				.declared_in = NO_ID };
	/* People think of a static field as its class's, though it lies in a java.lang.Class. */
	bool is_static = data->part == AT_STATIC && data->field != NO_ID && !(keys & BY_OBJECT);
	if ((keys & CLASS_KEYS) && data->kind == KIND_OBJECT)
		key.class_id = is_static ? data->declared_in : data->class_id;
	else if ((keys & BY_FIELD) || ((keys & CLASS_KEYS) && data->kind == KIND_GC))
		key.what = data->what;
	if (keys & BY_OBJECT)
		key.label = data->label;
	if ((keys & BY_FIELD) && data->kind == KIND_OBJECT) {
		key.part = data->part;
		key.field = data->field;
		key.declared_in = data->field == NO_ID ? NO_ID : data->declared_in;
	}
	return intern(&table->data.raw, &table->data_ids, &key, sizeof(key));
}

/* The key of one frame of the code: that of an inlined scope, or with NO_ID the code's own. */
static struct code_key frame_key(unsigned keys, const struct index *index,
				 const struct answer *code, uint32_t scope)
{
	struct code_key key = { .method = NO_ID, .module = code->module };
	uint32_t line = 0;
	if (scope != NO_ID) {
		key.method = index_scope(index, scope)->method;
		line = method_line(index, key.method, index_scope(index, scope)->bci);
	} else if (code->code != NO_ID) {
		key.method = index_code(index, code->code)->method;
	} else if (code->kind == KIND_INTERPRETER) {
		key.method = code->method;
		line = method_line(index, code->method, code->bci);
	} else if (code->kind == KIND_NATIVE) {
		line = code->line;
	}
	if ((keys & BY_LINE) && line) {
		key.line = line;
		key.file = code->kind == KIND_NATIVE ? code->file
						     : method_names(index, key.method).file;
	}
	if (key.method == NO_ID) {
		key.kind = code->kind;
		key.unknown = code->status == STATUS_UNKNOWN;
	}
	if (code->kind == KIND_NATIVE || (code->kind == KIND_STUB && !code->what))
		key.symbol = code->name;
	return key;
}

uint32_t code_key_id(struct key_table *table, unsigned keys, const struct index *index,
		     const struct answer *code)
{
	uint32_t scopes[1 + MAX_CALLERS] = { code->scope }, id = NO_KEY;
	size_t depth = 1;
	if ((keys & BY_CHAIN) && code->scope != NO_ID)
		FOR_EACH_SCOPE(scope, index, caller_scope(index, code->scope)) {
			if (depth == COUNT_OF(scopes))
				break;
			scopes[depth++] = scope;
		}
	while (depth--) {
		struct code_key key = frame_key(keys, index, code, scopes[depth]);
		key.caller = id;
		id = intern(&table->code.raw, &table->code_ids, &key, sizeof(key));
	}
	return id;
}

bool key_table_failed(const struct key_table *table)
{
	return table->data.failed || table->code.failed || table->data_ids.failed ||
	       table->code_ids.failed;
}

void key_table_free(struct key_table *table)
{
	vector_free(&table->data);
	vector_free(&table->code);
	id_map_free(&table->data_ids);
	id_map_free(&table->code_ids);
}
