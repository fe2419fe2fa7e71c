/* report.txt and report.json: the crash, the summary, the histogram and the threads of a JVM. */
#ifndef JCOREADDR_VIEW_REPORT_H
#define JCOREADDR_VIEW_REPORT_H

#include "emit/output.h"
#include "query/histogram.h"
#include "trace/remarks.h"

/* Writes one of the two, by the output's format. */
void report_write(struct output *output, const struct histogram *histogram,
		  const struct remarks *trace_remarks);

#endif
