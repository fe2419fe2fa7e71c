#include "heap/stack_trace.h"

#include "query/names.h"

#define MAX_NAME_LENGTH 65535
#define NATIVE_LINE (-2)
#define UNREADABLE "a part of the stack trace cannot be read"

/* The bits of StackTraceElement.format. */
enum {
	HIDES_LOADER = 1 << 0,
	HIDES_VERSION = 1 << 1,
};

/*
 * A backtrace is a chain of chunks. Each is an Object[] that starts with these parallel arrays.
 * Releases differ in what follows them, and so in where the next chunk is.
 */
enum {
	CHUNK_METHODS,
	CHUNK_BCIS,
	CHUNK_MIRRORS,
	CHUNK_NAMES,
	CHUNK_ARRAYS,
};

struct tracer {
	struct collection_reader *reader;
	struct field_reader *fields;
	const struct graph *graph;
	struct stack_traces *traces;
	const char *fault;
};

void stack_traces_free(struct stack_traces *traces)
{
	vector_free(&traces->elements);
	string_pool_free(&traces->strings);
}

static string_id keep_text(struct tracer *tracer, const char *text)
{
	return string_pool_intern(&tracer->traces->strings, text, strlen(text));
}

/* 0 for null, and for a field that this release lacks. */
static string_id string_field(struct tracer *tracer, struct value object, const char *name)
{
	struct value string = field_value(tracer->fields, object, name);
	if (string.kind == VALUE_NULL || !has_field(tracer->fields, object, name))
		return 0;
	AUTO_MEANING meaning = { 0 };
	if (string.kind == VALUE_OBJECT)
		meaning = read_meaning(&tracer->fields->reader, &string.object, MAX_NAME_LENGTH);
	if (meaning.kind != MEANING_STRING)
		tracer->fault = UNREADABLE;
	tracer->traces->failed |= meaning.characters.failed;
	return keep_text(tracer, text_string(&meaning.characters));
}

static void add_element(struct tracer *tracer, struct value element)
{
	struct value line = field_value(tracer->fields, element, "lineNumber");
	if (line.kind != VALUE_INTEGER) {
		tracer->fault = UNREADABLE;
		return;
	}
	int64_t format = MAX(field_count(tracer->fields, element, "format"), 0);
	struct trace_element frame = {
		.module = string_field(tracer, element, "moduleName"),
		.class_name = string_field(tracer, element, "declaringClass"),
		.method = string_field(tracer, element, "methodName"),
		.file = string_field(tracer, element, "fileName"),
		.line = (int32_t)line.integer,
		.is_native = line.integer == NATIVE_LINE,
	};
	if (!(format & HIDES_LOADER))
		frame.loader = string_field(tracer, element, "classLoaderName");
	if (frame.module && !(format & HIDES_VERSION))
		frame.module_version = string_field(tracer, element, "moduleVersion");
	VECTOR_PUSH(&tracer->traces->elements, frame);
}

struct key_search {
	struct tracer *tracer;
	const char *key;
	struct value found;
};

static bool compare_key(void *context, const struct collection_entry *entry)
{
	struct key_search *search = context;
	if (entry->key.kind != VALUE_OBJECT)
		return true;
	AUTO_MEANING key =
		read_meaning(&search->tracer->fields->reader, &entry->key.object, MAX_NAME_LENGTH);
	if (!strcmp(text_string(&key.characters), search->key))
		search->found = entry->value;
	return search->found.kind == VALUE_MISSING;
}

static struct value map_value(struct tracer *tracer, struct value map, const char *key)
{
	struct key_search search = { tracer, key, { .kind = VALUE_MISSING } };
	struct collection collection;
	if (map.kind == VALUE_OBJECT && collection_open(tracer->reader, &map.object, &collection))
		collection_visit(tracer->reader, &collection, compare_key, &search);
	return search.found;
}

/* Java leaves out the version of a module that cannot be upgraded: java.base has its hash. */
static bool is_tied_to_jdk(struct tracer *tracer, struct value module, const char *name)
{
	struct field_reader *fields = tracer->fields;
	struct value layer = jdk_static_value(fields, "java.lang.System", "bootLayer");
	/* java.base is older than the boot layer, and so has none in its field. */
	bool is_base = !strcmp(name, "java.base");
	if (!is_base && !is_same_object(layer, field_value(fields, module, "layer")))
		return layer.kind == VALUE_NULL;
	struct value modules =
		field_value(fields, field_value(fields, layer, "cf"), "nameToModule");
	struct value base = field_value(fields, map_value(tracer, modules, "java.base"), "mref");
	struct value hashes =
		field_value(fields, field_value(fields, base, "recordedHashes"), "nameToHash");
	return hashes.kind == VALUE_OBJECT &&
	       (is_base || map_value(tracer, hashes, name).kind == VALUE_OBJECT);
}

static void add_origin(struct tracer *tracer, struct value mirror, struct trace_element *frame)
{
	struct field_reader *fields = tracer->fields;
	struct value loader = field_value(fields, mirror, "classLoader");
	if (!is_instance(tracer->graph, loader, "jdk.internal.loader.BuiltinClassLoader"))
		frame->loader = string_field(
			tracer, cast_value(tracer->graph, loader, "java.lang.ClassLoader"), "name");
	struct value module = field_value(fields, mirror, "module");
	frame->module = string_field(tracer, module, "name");
	if (!frame->module ||
	    is_tied_to_jdk(tracer, module,
			   string_pool_get(&tracer->traces->strings, frame->module)))
		return;
	struct value descriptor = field_value(fields, module, "descriptor");
	frame->module_version =
		string_field(tracer, field_value(fields, descriptor, "version"), "version");
}

/* False after the last frame of a chunk. */
static bool add_recorded_frame(struct tracer *tracer, const struct value *arrays, uint64_t i)
{
	struct field_reader *fields = tracer->fields;
	const struct index *index = tracer->graph->index;
	struct value mirror = element_value(fields, arrays[CHUNK_MIRRORS], i);
	if (mirror.kind == VALUE_NULL)
		return false;
	struct value number = element_value(fields, arrays[CHUNK_METHODS], i);
	struct value place = element_value(fields, arrays[CHUNK_BCIS], i);
	struct value name = element_value(fields, arrays[CHUNK_NAMES], i);
	uint32_t id =
		mirror.kind == VALUE_OBJECT ? mirrored_class(tracer->graph, &mirror.object) : NO_ID;
	if (id == NO_ID || number.kind != VALUE_INTEGER || place.kind != VALUE_INTEGER ||
	    name.kind != VALUE_INTEGER) {
		tracer->fault = UNREADABLE;
		return false;
	}
	const struct class_record *class = index_class(index, id);
	bool has_symbols =
		index_class(index, shape_class(arrays[CHUNK_NAMES].object.shape))->element_size ==
		sizeof(uint64_t);
	const struct backtrace_frame recorded = {
		.klass = class->address,
		.method_number = number.integer,
		.bci = (uint32_t)place.integer >> 16,
		.version = place.integer,
		.was_redefined = field_count(fields, mirror, "classRedefinedCount") != 0,
		.name_symbol = has_symbols ? name.integer : 0,
		.name_slot = has_symbols ? 0 : name.integer,
	};
	struct backtrace_method method = target_backtrace_method(tracer->graph->target, &recorded);
	struct trace_element frame = {
		.class_name = keep_text(tracer, class_name(index, id)),
		.method = keep_text(tracer, text_string(&method.name)),
		.file = keep_text(tracer, index_string(index, class->source_file)),
		.line = method.line ? (int32_t)method.line : -1,
		.is_native = method.is_native,
		.fault = method.fault,
	};
	tracer->traces->failed |= method.name.failed;
	vector_free(&method.name);
	add_origin(tracer, mirror, &frame);
	VECTOR_PUSH(&tracer->traces->elements, frame);
	return true;
}

/* Of the arrays that may follow the parallel ones, only the next chunk is like this one. */
static struct value next_chunk(struct tracer *tracer, struct value chunk)
{
	uint64_t length = element_count(tracer->graph, chunk);
	for (uint64_t i = CHUNK_ARRAYS; i < length; i++) {
		struct value next = element_value(tracer->fields, chunk, i);
		if (value_fault(&next) ||
		    (element_count(tracer->graph, next) == length &&
		     shape_class(next.object.shape) == shape_class(chunk.object.shape)))
			return next;
	}
	return (struct value){ .kind = VALUE_NULL };
}

static void add_backtrace(struct tracer *tracer, struct value chunk)
{
	AUTO(id_map_free) struct id_map seen = { 0 };
	for (; chunk.kind != VALUE_NULL; chunk = next_chunk(tracer, chunk)) {
		struct value arrays[CHUNK_ARRAYS];
		for (unsigned i = 0; i < CHUNK_ARRAYS; i++)
			arrays[i] = element_value(tracer->fields, chunk, i);
		uint64_t length = element_count(tracer->graph, arrays[CHUNK_MIRRORS]);
		if (!length || !id_map_visit(&seen, arrays[CHUNK_MIRRORS].object.range.start)) {
			tracer->fault = UNREADABLE;
			break;
		}
		for (uint64_t i = 0; i < length && add_recorded_frame(tracer, arrays, i);)
			i++;
	}
	tracer->traces->failed |= seen.failed;
}

const char *read_stack_trace(struct collection_reader *reader, const struct heap_item *throwable,
			     struct stack_traces *traces)
{
	struct field_reader *fields = &reader->fields;
	struct tracer tracer = { reader, fields, fields->reader.graph, traces, NULL };
	struct value base = cast_value(tracer.graph, object_value(throwable), THROWABLE);
	struct value elements = field_value(fields, base, "stackTrace");
	struct value unassigned = jdk_static_value(fields, THROWABLE, "UNASSIGNED_STACK");
	if (elements.kind != VALUE_NULL && !is_same_object(elements, unassigned)) {
		for (uint64_t i = 0; i < element_count(tracer.graph, elements); i++)
			add_element(&tracer, element_value(fields, elements, i));
		return value_fault(&elements) ? UNREADABLE : tracer.fault;
	}
	size_t first = traces->elements.count;
	struct value backtrace = field_value(fields, base, "backtrace");
	add_backtrace(&tracer, backtrace);
	int64_t depth = field_count(fields, base, "depth");
	if (!tracer.fault && depth >= 0 && (uint64_t)depth != traces->elements.count - first)
		return "the frames found are not as many as its depth says";
	return tracer.fault;
}
