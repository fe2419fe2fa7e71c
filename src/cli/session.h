/* One run of a command: its input, opened as an index, and the place that its results go to. */
#pragma once

#include "cli/command.h"
#include "cli/staged_file.h"
#include "emit/output.h"
#include "query/histogram.h"
#include "query/search.h"

#define INDEX_FILE_NAME "index.jcx"

struct session {
	struct request request;
	struct stat input; /* for a report folder, its index */
	struct target *target;
	const struct index *index; /* the target's */
	struct output output;
	struct staged_file output_file;
	bool partial;
	bool is_one_of_several; /* its messages then name its input */
};

/* Runs the request's command and prints its error, if any. */
enum exit_status session_run(const struct request *request);

/* Before session_open(): keeps -o from overwriting a second input, or showing it to others. */
struct error *protect_open_input(int fd);

/* The same for an input that is known by its path, which may be NULL or name nothing. */
struct error *protect_joined_input(const char *path);

/*
 * Opens the output and then the input, and prints the notes that concern the command's parts and
 * any that it has added to `request.target.parts`.
 */
struct error *session_open(struct session *session);

/* Opens only the output, for a command that opens its inputs itself. */
struct error *session_open_output(struct session *session);

/*
 * Before session_open_output(): makes a session without an output for one of several inputs, and
 * protects that input. The caller opens it, and closes its target.
 */
struct error *session_for_input(const struct session *session, const char *path,
				struct session *part);

/* As session_open(), then finds the classes that the first argument names. */
struct error *session_open_classes(struct session *session, struct class_matches *classes);

/* Opens the session, then writes something about its heap's totals. */
struct error *session_write_histogram(struct session *session,
				      void (*write_totals)(struct output *,
							   const struct histogram *));

/* The core's memory if the command line has --disassemble, else NULL. */
const struct memory *session_instructions(const struct session *session);

/* Puts the input's name before an error. If the index is damaged, gives that error instead. */
struct error *session_input_error(const struct session *session, struct error *err);

/* Silent with --quiet. */
void session_warn(const struct session *session, const char *format, ...) PRINTF_LIKE(2);

/* Says what is missing, even with --quiet, since that is the reason for exit status 3. */
void session_partial(struct session *session, const char *format, ...) PRINTF_LIKE(2);

/* One of those two, by the severity. */
void session_note(struct session *session, enum note_severity severity, const char *text);

/* How messages call a path that is read. */
static inline const char *input_name(const char *path)
{
	return is_standard_stream(path) ? "standard input" : path;
}
