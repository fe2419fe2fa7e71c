#include "cli/heap_command.h"

#include <inttypes.h>

#include "heap/roots.h"
#include "view/label.h"

struct error *open_heap(struct session *session, struct graph *graph)
{
	struct error *err = session_open(session);
	if (err)
		return err;
	err = graph_open(graph, session->target);
	if (!err && session->request.target.parts & PART_STACKS)
		err = roots_find(graph);
	if (!err && graph->format.in_flux)
		session_partial(session,
				"a compaction was rewriting references, so none is followed");
	if (!err && graph->roots.missing)
		session_partial(session, "some roots cannot be read: %s", graph->roots.missing);
	return session_input_error(session, err);
}

static struct error *read_argument(const struct request *request, uint64_t *address)
{
	const char *word = request->arguments[0];
	return parse_address(request, word, strlen(word), SIZE_MAX, address);
}

struct error *check_object_argument(const struct request *request)
{
	uint64_t address;
	return read_argument(request, &address);
}

struct error *open_object(struct session *session, struct graph *graph, struct heap_item *object)
{
	struct request *request = &session->request;
	bool is_narrow = request->switches & SWITCH_NARROW;
	uint64_t address = 0;
	/* If the address is in no object, the error names it, which may take native symbols. */
	request->target.addresses = is_narrow ? NULL : &address;
	request->target.address_count = !is_narrow;
	struct error *err = read_argument(request, &address) ?: open_heap(session, graph);
	request->target.addresses = NULL;
	request->target.address_count = 0;
	if (err)
		return err;
	if (is_narrow && !(graph->vm.traits & VM_COMPRESSED_OOPS))
		return error_new(ERROR_USAGE,
				 "this JVM does not compress oops; leave out --narrow");
	if (is_narrow)
		address = decode_narrow_oop(&graph->vm, address);
	if (graph_object_around(graph, address, object))
		return NULL;
	struct label label = { 0 };
	resolve(session->index, address, LAST_EPOCH, &label.answer);
	AUTO_TEXT text = { 0 };
	label_text(&text, session->index, &label);
	return error_new(ERROR_NOT_FOUND, "0x%" PRIx64 " is not surely in an object: %s", address,
			 text_string(&text));
}

void report_lost_references(struct session *session, uint64_t count, const char *consequence)
{
	if (count)
		session_partial(session, "%" PRIu64 " references lead to no object; %s", count,
				consequence);
}
