#include "view/trace/key_names.h"

#include "view/frames.h"
#include "view/label.h"

/* What stands for an address that the key does not apply to: "(stack)", "(heap: tlab)". */
static void add_bucket(struct text *text, enum answer_kind kind, bool unknown, const char *detail)
{
	text_name(text, unknown ? "(unknown " : "(", answer_kind_name(kind));
	if (detail)
		text_name(text, ": ", detail);
	text_char(text, ')');
}

static const char *key_field_name(const struct index *index, const struct data_key *key)
{
	return key->field == NO_ID ? NULL
				   : index_string(index, index_field(index, key->field)->name);
}

static void add_object_label(struct text *text, const struct index *index,
			     const struct data_key *key)
{
	text_name(text, "", class_name(index, key->class_id));
	watch_label_text(text, &(struct answer){ .label = key->label });
	if (key->field != NO_ID)
		text_name(text, ".", key_field_name(index, key));
	else if (key->part != AT_NOTHING)
		text_name(text, " ", answer_part_name(key->part));
	if (key->field != NO_ID && key->declared_in != key->class_id) {
		text_name(text, " (of ", class_name(index, key->declared_in));
		text_char(text, ')');
	}
}

static void add_data_name(struct text *text, const struct profile *profile,
			  const struct key_names *names, const struct data_key *key)
{
	const struct index *index = profile->index;
	if (names->format != FORMAT_TEXT) {
		struct emitter out = emit_part(text, names->format, names->data_columns);
		emit_string(&out, "kind", answer_kind_name(key->kind));
		emit_string_if_set(&out, "status", key->unknown ? "unknown" : NULL);
		emit_string_if_set(&out, "class", class_name(index, key->class_id));
		emit_string_if_set(&out, "label", key->label);
		emit_string_if_set(&out, "part", answer_part_name(key->part));
		emit_string_if_set(&out, "field", key_field_name(index, key));
		emit_string_if_set(&out, "declared_in", class_name(index, key->declared_in));
		emit_string_if_set(&out, "what", key->what);
		emit_part_end(&out);
	} else if (!(profile->keys & CLASS_KEYS)) {
		text_name(text, key->unknown ? "unknown " : "", answer_kind_name(key->kind));
	} else if (key->kind != KIND_OBJECT) {
		add_bucket(text, key->kind, key->unknown, key->what);
	} else {
		add_object_label(text, index, key);
	}
}

void seal_folded_frame(struct text *text, size_t start)
{
	for (size_t i = start; i < text->count; i++)
		if (text->items[i] == ';')
			text->items[i] = ':';
	text_char(text, ';');
}

static void add_code_label(struct text *text, const struct index *index, const struct code_key *key,
			   const char *symbol)
{
	if (key->method != NO_ID)
		method_text(text, index, key->method);
	else if (key->kind == KIND_NATIVE && symbol)
		text_name(text, "", symbol);
	else
		add_bucket(text, key->kind, key->unknown, symbol ?: key->module);
	if (key->line) {
		text_name(text, "(", key->file ?: "");
		text_number(text, ":", key->line);
		text_char(text, ')');
	}
}

static void emit_code_key(struct emitter *out, const struct profile *profile,
			  const struct code_key *key, const char *symbol)
{
	struct method_names method = method_names(profile->index, key->method);
	emit_string(out, "code_kind", key->method != NO_ID ? "java" : answer_kind_name(key->kind));
	if (!(profile->keys & CLASS_KEYS))
		emit_string_if_set(out, "class", method.class_name);
	emit_string_if_set(out, "method_class", method.class_name);
	emit_string_if_set(out, "method", method.name);
	emit_string_if_set(out, "descriptor", method.descriptor);
	emit_string_if_set(out, "module", key->module);
	emit_string_if_set(out, "symbol", symbol);
	emit_string_if_set(out, "file", key->file);
	emit_number_if_set(out, "line", key->line);
}

/* The key is NULL for no pc. A caller has a lower id than its callees, so it has a name already. */
static void add_code_name(struct text *text, const struct profile *profile,
			  const struct key_names *names, const struct code_key *key)
{
	const char *mangled = key ? key->symbol : NULL;
	AUTO_FREE char *demangled = mangled ? demangle(mangled) : NULL;
	if (names->format != FORMAT_TEXT) {
		struct emitter out = emit_part(text, names->format, names->code_columns);
		if (key)
			emit_code_key(&out, profile, key, demangled ?: mangled);
		emit_part_end(&out);
		return;
	}
	if (key && key->caller != NO_KEY)
		text_add(text, key_name(names, key->caller));
	size_t start = text->count;
	if (key)
		add_code_label(text, profile->index, key, demangled ?: mangled);
	else
		text_add(text, "(no pc)");
	if (profile->keys & BY_CHAIN)
		seal_folded_frame(text, start);
}

static int compare_names(const struct tally_key *a, const struct tally_key *b, void *names)
{
	return a->data != b->data ? strcmp(key_name(names, a->data), key_name(names, b->data))
				  : strcmp(key_name(names, a->code), key_name(names, b->code));
}

bool name_and_sort_rows(struct profile *profile, struct key_names *names)
{
	size_t count = profile->table.keys.count;
	AUTO_FREE uint32_t *same = calloc(count, sizeof(*same));
	AUTO(id_map_free) struct id_map first_by_name = { 0 };
	AUTO_TEXT text = { 0 };
	if (!same || !VECTOR_APPEND(&names->ids, NULL, count))
		return false;
	for (uint32_t id = NO_PC_KEY; id < count; id++) {
		const struct typed_key *key = &profile->table.keys.items[id];
		bool is_code = id == NO_PC_KEY || key->is_code;
		text.count = 0;
		if (is_code)
			add_code_name(&text, profile, names, key->is_code ? &key->code : NULL);
		else
			add_data_name(&text, profile, names, &key->data);
		const char *written = text_string(&text);
		names->ids.items[id] = string_pool_intern(&names->pool, written, text.count);

		/* Data and code may read the same, as "(stack)" does, and must still stay apart. */
		uint64_t name = 2 * (uint64_t)names->ids.items[id] + is_code;
		if (id_map_get(&first_by_name, name) == NO_ID)
			id_map_put(&first_by_name, name, id);
		same[id] = id_map_get(&first_by_name, name);
	}
	return !(text.failed || first_by_name.failed || names->pool.text.failed ||
		 names->pool.by_hash.failed) &&
	       profile_sort(profile, same, compare_names, names);
}

void key_names_free(struct key_names *names)
{
	string_pool_free(&names->pool);
	vector_free(&names->ids);
}
