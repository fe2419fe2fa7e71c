#include "cli/heap_command.h"

#include <inttypes.h>

#include "base/hex.h"
#include "view/label.h"

static bool parse_address(const char *word, uint64_t *address)
{
	return parse_hex(word, word + strlen(word), address) == word + strlen(word);
}

struct error *open_heap(struct session *session, struct open_heap *heap)
{
	struct request *request = &session->request;
	/* If the address is in no object, the error names it, which may take native symbols. */
	if (request->argument_count && !(request->switches & SWITCH_NARROW) &&
	    parse_address(request->arguments[0], &heap->argument) &&
	    !(request->command->parts & PART_NATIVE)) {
		request->target.addresses = &heap->argument;
		request->target.address_count = 1;
	}
	struct error *err = session_open(session);
	if (err)
		return err;
	err = graph_open(&heap->graph, session->target);
	if (!err && session->request.target.parts & PART_STACKS)
		err = roots_find(&heap->roots, &heap->graph);
	if (!err && heap->graph.format.in_flux)
		session_partial(session,
				"a compaction was rewriting references, so none is followed");
	if (!err && heap->roots.missing)
		session_partial(session, "some roots cannot be read: %s", heap->roots.missing);
	return session_input_error(session, err);
}

void open_heap_free(struct open_heap *heap)
{
	graph_free(&heap->graph);
	vector_free(&heap->roots);
}

struct error *check_object_argument(const struct request *request)
{
	uint64_t address;
	if (!parse_address(request->arguments[0], &address))
		return error_new(ERROR_USAGE, "'%s' is not a hexadecimal address of up to 64 bits",
				 request->arguments[0]);
	if (request->switches & SWITCH_NARROW && !is_one_narrow_oop(address))
		return error_new(ERROR_USAGE, "'%s' is not a compressed oop, which has 32 bits",
				 request->arguments[0]);
	return NULL;
}

struct error *find_object_argument(struct session *session, const struct graph *graph,
				   struct heap_item *object)
{
	const struct vm_record *vm = index_vm(session->index);
	uint64_t address = 0;
	parse_address(session->request.arguments[0], &address);
	if (session->request.switches & SWITCH_NARROW && !(vm->traits & VM_COMPRESSED_OOPS))
		return error_new(ERROR_USAGE,
				 "this JVM does not compress oops; leave out --narrow");
	if (session->request.switches & SWITCH_NARROW)
		address = decode_narrow_oop(vm, address);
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
