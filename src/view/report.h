/* report.txt and report.json: the crash, the summary, the histogram and the threads of a JVM. */
#pragma once

#include "emit/output.h"
#include "query/crash/crash.h"
#include "query/histogram.h"
#include "query/leaks.h"
#include "trace/overview.h"

/* The answers that the files of a report folder share. All are borrowed. */
struct report {
	const struct histogram *histogram;
	const struct crash *crash;    /* NULL unless the JVM crashed */
	const struct overview *trace; /* zeroed without a trace */
	const struct leaks *leaks;
};

/* Writes one of the two files, by the output's format. */
void report_write(struct output *output, const struct report *report);
