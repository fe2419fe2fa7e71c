#include "trace/remarks.h"

#include <stdarg.h>
#include <stdio.h>

void remark(struct remarks *remarks, enum note_severity severity, const char *format, ...)
{
	char *text;
	va_list args;
	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		remarks->failed = true;
	else if (!VECTOR_PUSH(remarks, { text, severity }))
		free(text);
	va_end(args);
}

void remarks_free(struct remarks *remarks)
{
	VECTOR_FOR_EACH(item, remarks)
		free(item->text);
	vector_free(remarks);
}
