/* Warnings that no index holds, because they are about a second input such as a trace. */
#ifndef JCOREADDR_TRACE_REMARKS_H
#define JCOREADDR_TRACE_REMARKS_H

#include "base/text.h"
#include "index/index.h"

struct remark {
	char *text; /* owned; not escaped */
	enum note_severity severity;
};

struct remarks {
	VECTOR(struct remark);
};

void remark(struct remarks *remarks, enum note_severity severity, const char *format, ...)
	PRINTF_LIKE(3);
void remarks_free(struct remarks *remarks);

#endif
