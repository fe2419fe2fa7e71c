#include "trace/profile_keys.h"

#include "base/string_pool.h"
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
					 "thread or cacheline, or several with commas; not '%.*s'",
					 (int)length, name);
		*keys |= 1U << key;
		name += length;
		if (!*name)
			return NULL;
	}
}

static uint32_t intern(struct key_table *table, const struct typed_key *key)
{
	/* Keys whose hashes collide take the next free hash. */
	size_t size = offsetof(struct typed_key, code) +
		      (key->is_code ? sizeof(key->code) : sizeof(key->data));
	uint64_t hash = hash_bytes(key, size);
	for (uint32_t id; (id = id_map_get(&table->by_hash, hash)) != NO_ID; hash++)
		if (!memcmp(&table->keys.items[id], key, size))
			return id;
	if (!VECTOR_PUSH(&table->keys, *key))
		return NO_KEY;
	id_map_put(&table->by_hash, hash, table->keys.count - 1);
	return table->keys.count - 1;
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
	return intern(table, &(struct typed_key){ .data = key });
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
	size_t most = keys & BY_CHAIN ? COUNT_OF(scopes) : 1;
	while (depth < most && code->scope != NO_ID &&
	       (scopes[depth] = caller_scope(index, scopes[depth - 1])) != NO_ID)
		depth++;
	while (depth--) {
		struct code_key key = frame_key(keys, index, code, scopes[depth]);
		key.caller = id;
		id = intern(table, &(struct typed_key){ .is_code = true, .code = key });
	}
	return id;
}
