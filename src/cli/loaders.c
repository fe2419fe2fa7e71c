#include "view/heap/loaders.h"
#include "cli/heap_command.h"
#include "query/pools.h"

#define DEFAULT_LIMIT 20

static struct error *check(const struct request *request)
{
	uint64_t limit;
	if (request->epoch != LAST_EPOCH)
		return error_new(ERROR_USAGE, "loaders are known only at the moment of the core, "
					      "so --epoch does not apply");
	return switch_number(request, SWITCH_LIMIT, UINT32_MAX, &limit);
}

static void report_metaspace(struct session *session)
{
	struct pool_record total;
	if (pool_total(session->index, POOL_METASPACE, &total) && total.measure != MEASURE_EXACT)
		session_partial(session, "the use of metaspace is %s: %s",
				measure_name(total.measure),
				index_string(session->index, total.reason));
}

static struct error *write_loaders(struct session *session, const struct loader_census *census,
				   struct loader_paths *paths)
{
	if (session->output.format != FORMAT_TEXT)
		return loaders_write_records(&session->output, census, paths);
	uint64_t limit = DEFAULT_LIMIT;
	struct error *err = switch_number(&session->request, SWITCH_LIMIT, UINT32_MAX, &limit);
	if (!err && paths)
		err = loader_holds_find(paths, census);
	if (!err)
		loaders_write_text(&session->output, census, paths, limit);
	return err;
}

static struct error *run(struct session *session)
{
	AUTO_GRAPH graph = { 0 };
	AUTO_LOADER_CENSUS census = { 0 };
	AUTO_LOADER_PATHS paths = { 0 };
	session->request.target.parts_with_values = PARTS_FOR_ROOTS;
	struct error *err = session_open(session);
	err = err ?: session_input_error(session, loader_census_take(session->index, &census));
	if (err)
		return err;
	bool has_paths = target_has_values(session->target) &&
			 index_epoch(session->index, LAST_EPOCH)->chunk_count;
	if (has_paths)
		err = open_graph(session, &graph) ?: paths_begin(&paths.search, &graph);
	paths.lacks_references = session->partial;
	report_metaspace(session);
	err = err ?: write_loaders(session, &census, has_paths ? &paths : NULL);
	report_lost_references(session, paths.search.lost, "a path through one of them is missed");
	return err;
}

const struct command loaders_command = {
	.name = "loaders",
	.usage = "INPUT",
	.summary = "List class loaders, their metaspace and what keeps them alive",
	.details = "Text groups the loaders by their class, and lists the classes that several "
		   "define. Only a core tells what keeps a loader alive; a report gives the rest.",
	.example = "loaders core.1234 | head",
	.switches = SWITCH_LIMIT,
	.parts = PART_HEAP | PART_POOLS,
	.check = check,
	.run = run,
};
