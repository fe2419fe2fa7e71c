/* The summary of a JVM, and the report files that extend it. */
#ifndef JCOREADDR_VIEW_INFO_H
#define JCOREADDR_VIEW_INFO_H

#include "emit/output.h"
#include "query/histogram.h"
#include "trace/remarks.h"
#include "view/document.h"

/* The summary, in the output's format. */
void info_write(struct output *output, const struct histogram *histogram);

/* report.txt or report.json, by the output's format. */
void report_write(struct output *output, const struct histogram *histogram,
		  const struct remarks *trace_remarks);

/* The summary's two forms. The document lists the notes that concern `parts`. */
void info_text(struct text *text, const struct index *index, const struct histogram *histogram);
void info_document(struct node root, const struct index *index, const struct histogram *histogram,
		   unsigned parts);

/* "off", "unscaled", "zero-based" or "based". */
const char *oop_mode_name(const struct vm_record *vm);

/* How a stored pointer becomes an address: "address = 0x800000000 + (narrow << 3)". */
void pointer_formula(struct text *text, bool compressed, uint64_t base, unsigned shift);

#endif
