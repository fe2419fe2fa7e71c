/* Opens any input, told by its content, as an index. */
#ifndef JCOREADDR_INGEST_INGEST_H
#define JCOREADDR_INGEST_INGEST_H

#include <sys/stat.h>

#include "core/core.h"
#include "index/index.h"

struct ingest_options {
	unsigned parts; /* enum part: what the command needs; classes and VM facts always come */
	unsigned jobs;
	const char *jdk;
	const char *sysroot;
	const char *sidecar; /* to be joined to a core, or NULL */
	const char *hs_err;  /* likewise */
	bool show_secrets;

	/* If set, native symbols are needed for these addresses only. */
	const uint64_t *addresses;
	size_t address_count;

	/* If set, told of a log that was found beside the core and joined. */
	void (*found_log)(const struct stat *log);

	/* If set, told of each file that was sought and opened, from any thread. */
	void (*opened_file)(const struct stat *file);

	/* If set, called now and then from any one thread at a time. */
	void (*progress)(const char *stage, uint64_t done, uint64_t total);
};

static inline struct core_options file_search_options(const struct ingest_options *options)
{
	return (struct core_options){ options->jdk, options->sysroot, options->opened_file };
}

/* The path, which errors name, is a core, a log, a sidecar, an index, a report folder or "-". */
struct error *ingest(const char *path, const struct ingest_options *options, struct index **out);

#endif
