#include "trace/profile.h"

#include "trace/profile_counter.h"

static const char *const key_names[] = { "kind",   "class", "field",  "object",
					 "method", "line",  "thread", "cacheline" };

struct error *parse_profile_keys(const char *names, unsigned *keys)
{
	for (const char *name = names;; name++) {
		size_t length = strcspn(name, ","), key = 0;
		while (key < COUNT_OF(key_names) &&
		       !word_is((struct scan){ name, name + length }, key_names[key]))
			key++;
		if (key == COUNT_OF(key_names))
			return error_new(ERROR_USAGE,
					 "--by takes kind, class, field, object, method, line, "
					 "thread or cacheline, "
					 "or several with commas; not '%.*s'",
					 (int)length, name);
		*keys |= 1U << key;
		name += length;
		if (!*name)
			return NULL;
	}
}

static void *begin(void *context)
{
	struct counter *counter = calloc(1, sizeof(*counter));
	if (counter)
		counter_begin(counter, context);
	return counter;
}

static void consume(void *state, struct block *block)
{
	count_events(state, block, NULL);
}

static bool end(void *context, void *state)
{
	(void)context;
	AUTO_FREE struct counter *counter = state;
	return counter_end(counter);
}

struct error *profile_trace(const struct trace_job *job, unsigned keys, struct trace_counts *counts)
{
	struct profile profile = profile_for(job->output, keys);
	const struct consumer consumer = { &profile, begin, consume, end };
	return profile_finish(&profile, job->output, SIZE_MAX, run_trace(job, &consumer, counts));
}
