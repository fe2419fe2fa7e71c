#include "heap/throwable.h"

#define MAX_SUPPRESSED_LEVELS 32
#define NO_ENCLOSING SIZE_MAX

/* These are older than Throwable.cause, and in some releases getCause() reads another field. */
static const struct {
	const char *class_name;
	const char *field;
} own_causes[] = {
	{ "java.lang.ClassNotFoundException", "ex" },
	{ "java.lang.ExceptionInInitializerError", "exception" },
	{ "java.lang.reflect.InvocationTargetException", "target" },
	{ "java.lang.reflect.UndeclaredThrowableException", "undeclaredThrowable" },
	{ "java.security.PrivilegedActionException", "exception" },
	{ "java.io.WriteAbortedException", "detail" },
	{ "java.rmi.RemoteException", "detail" },
	{ "javax.naming.NamingException", "rootException" },
	{ "javax.management.MBeanException", "exception" },
	{ "javax.management.ReflectionException", "exception" },
	{ "javax.management.RuntimeMBeanException", "runtimeException" },
	{ "javax.management.RuntimeOperationsException", "runtimeException" },
	{ "javax.xml.transform.TransformerException", "containedException" },
	{ "org.xml.sax.SAXException", "exception" },
};

struct listing {
	struct collection_reader *reader;
	struct throwable *throwable;
	uint64_t most_others;
	uint64_t most_characters;
	struct id_map seen;
};

/* The place in the chain of a Throwable whose suppressed ones are being added. */
struct suppressor {
	struct listing *listing;
	size_t place;
};

static struct value cause_of(struct field_reader *fields, struct value object)
{
	const struct graph *graph = fields->reader.graph;
	for (size_t i = 0; i < COUNT_OF(own_causes); i++) {
		struct value special = cast_value(graph, object, own_causes[i].class_name);
		if (has_field(fields, special, own_causes[i].field))
			return field_value(fields, special, own_causes[i].field);
	}
	struct value cause = field_value(fields, cast_value(graph, object, THROWABLE), "cause");
	return is_same_object(cause, object) ? (struct value){ .kind = VALUE_NULL } : cause;
}

static struct meaning message_of(struct listing *listing, struct value object)
{
	struct field_reader *fields = &listing->reader->fields;
	const struct graph *graph = fields->reader.graph;
	struct value message =
		field_value(fields, cast_value(graph, object, THROWABLE), "detailMessage");
	struct value npe = cast_value(graph, object, "java.lang.NullPointerException");
	if (message.kind == VALUE_NULL && has_field(fields, npe, "extendedMessage"))
		message = field_value(fields, npe, "extendedMessage");
	if (message.kind == VALUE_NULL)
		return (struct meaning){ .kind = MEANING_NONE };
	if (!is_instance(graph, message, "java.lang.String"))
		return (struct meaning){ .kind = MEANING_LOST_STRING };
	return read_meaning(&fields->reader, &message.object, listing->most_characters);
}

static bool is_same_frame(const struct trace_element *a, const struct trace_element *b)
{
	return a->class_name == b->class_name && a->method == b->method && a->file == b->file &&
	       a->line == b->line && a->module == b->module && a->loader == b->loader &&
	       !a->fault && !b->fault;
}

static size_t count_common_frames(const struct stack_traces *traces, const struct thrown *a,
				  const struct thrown *b)
{
	const struct trace_element *frames = traces->elements.items;
	size_t count = 0;
	while (count < MIN(a->frame_count, b->frame_count) &&
	       is_same_frame(&frames[a->first_frame + a->frame_count - 1 - count],
			     &frames[b->first_frame + b->frame_count - 1 - count]))
		count++;
	return count;
}

/* False if nothing was added, or the Throwable is one that was listed before. */
static bool add_thrown(struct listing *listing, struct value object, enum thrown_relation relation,
		       size_t enclosing)
{
	struct throwable *throwable = listing->throwable;
	struct thrown *outer =
		enclosing == NO_ENCLOSING ? NULL : &throwable->chain.items[enclosing];
	if (outer && !is_instance(listing->reader->fields.reader.graph, object, THROWABLE)) {
		outer->fault = "its cause, or one that it suppressed, cannot be read";
		return false;
	}
	struct thrown thrown = { object.object, relation,
				 .level =
					 outer ? outer->level + (relation == THROWN_SUPPRESSED) : 0,
				 .first_frame = throwable->traces.elements.count };
	if (throwable->chain.count > listing->most_others || thrown.level > MAX_SUPPRESSED_LEVELS) {
		throwable->is_cut = true;
		return false;
	}
	thrown.is_repeated = !id_map_visit(&listing->seen, object.object.range.start);
	thrown.message = message_of(listing, object);
	if (!thrown.is_repeated)
		thrown.fault =
			read_stack_trace(listing->reader, &object.object, &throwable->traces);
	thrown.frame_count = throwable->traces.elements.count - thrown.first_frame;
	thrown.common_frames = outer ? count_common_frames(&throwable->traces, &thrown, outer) : 0;
	throwable->traces.failed |= thrown.message.characters.failed;
	if (VECTOR_PUSH(&throwable->chain, thrown))
		return !thrown.is_repeated;
	meaning_free(&thrown.message);
	return false;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than MAX_SUPPRESSED_LEVELS */
static bool add_suppressed(void *context, const struct collection_entry *entry);

static void add_with_causes(struct listing *listing, struct value object,
			    enum thrown_relation relation, size_t enclosing)
{
	struct field_reader *fields = &listing->reader->fields;
	while (object.kind != VALUE_NULL && add_thrown(listing, object, relation, enclosing)) {
		enclosing = listing->throwable->chain.count - 1;
		struct value list =
			field_value(fields, cast_value(fields->reader.graph, object, THROWABLE),
				    "suppressedExceptions");
		struct collection suppressed;
		if (list.kind != VALUE_NULL &&
		    (list.kind != VALUE_OBJECT ||
		     !collection_open(listing->reader, &list.object, &suppressed) ||
		     collection_visit(listing->reader, &suppressed, add_suppressed,
				      &(struct suppressor){ listing, enclosing })
			     .fault))
			listing->throwable->chain.items[enclosing].fault =
				"what it suppressed cannot be read";
		object = cause_of(fields, object);
		relation = THROWN_CAUSE;
	}
}

static bool add_suppressed(void *context, const struct collection_entry *entry)
{
	const struct suppressor *suppressor = context;
	add_with_causes(suppressor->listing, entry->value, THROWN_SUPPRESSED, suppressor->place);
	return !suppressor->listing->throwable->is_cut;
}
/* NOLINTEND(misc-no-recursion) */

void throwable_read(struct collection_reader *reader, const struct heap_item *object,
		    uint64_t most_others, uint64_t most_characters, struct throwable *throwable)
{
	struct listing listing = { reader, throwable, most_others, most_characters, { 0 } };
	add_with_causes(&listing, object_value(object), THROWN_ITSELF, NO_ENCLOSING);
	struct stack_traces *traces = &throwable->traces;
	traces->failed |= listing.seen.failed || throwable->chain.failed ||
			  traces->elements.failed || traces->strings.text.failed;
	id_map_free(&listing.seen);
}

void throwable_free(struct throwable *throwable)
{
	VECTOR_FOR_EACH(thrown, &throwable->chain)
		meaning_free(&thrown->message);
	vector_free(&throwable->chain);
	stack_traces_free(&throwable->traces);
}

uint64_t throwable_faults(const struct throwable *throwable)
{
	uint64_t count = 0;
	VECTOR_FOR_EACH(thrown, &throwable->chain)
		count += thrown->fault || thrown->message.kind == MEANING_LOST_STRING;
	VECTOR_FOR_EACH(frame, &throwable->traces.elements)
		count += frame->fault != NULL;
	return count;
}
