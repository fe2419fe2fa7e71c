/* A frame as HotSpot keeps it in a Throwable until Java code asks for the stack trace. */
#pragma once

#include "base/text.h"

struct backtrace_frame {
	uint64_t klass;
	uint16_t method_number; /* within its class */
	uint16_t bci;
	uint16_t version;     /* of the class when the frame was recorded */
	bool was_redefined;   /* the class or a superclass, at any time */
	uint64_t name_symbol; /* 0 in JDK 8, which has `name_slot` */
	uint16_t name_slot;   /* in the class's constant pool */
};

/* What the VM's metadata says of such a frame. The caller frees the name. */
struct backtrace_method {
	struct text name;
	uint32_t line; /* 0 if it has none */
	bool is_native;
	const char *fault; /* why the line, or the name too, is not known; or NULL */
};
