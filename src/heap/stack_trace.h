/* The frames of a Throwable: its stackTrace, or the VM's backtrace until that is filled in. */
#pragma once

#include "base/string_pool.h"
#include "heap/collection.h"

#define THROWABLE "java.lang.Throwable"

/* What StackTraceElement.toString() shows. A string that it leaves out is 0. */
struct trace_element {
	string_id loader;
	string_id module;
	string_id module_version;
	string_id class_name;
	string_id method;
	string_id file;
	int32_t line; /* negative if it has none */
	bool is_native;
	const char *fault; /* why a part is missing, or NULL */
};

/* Holds the frames of any number of Throwables, one after the other. */
struct stack_traces {
	VECTOR(struct trace_element) elements;
	struct string_pool strings;
	bool failed;
};

void stack_traces_free(struct stack_traces *traces);

/* Appends the frames, innermost first. Gives the reason if some are missing, else NULL. */
const char *read_stack_trace(struct collection_reader *reader, const struct heap_item *throwable,
			     struct stack_traces *traces);
