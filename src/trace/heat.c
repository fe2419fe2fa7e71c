#include "trace/heat.h"

struct heat *heat_new(const struct index *index)
{
	struct heat *heat = calloc(1, sizeof(*heat));
	struct range used = { UINT64_MAX, 0 };
	for (size_t id = 0; id < index_count(index, SECTION_SPACES); id++)
		used = (struct range){ MIN(used.start, index_space(index, id)->start),
				       MAX(used.end, index_space(index, id)->end) };
	if (heat && used.start < used.end) {
		heat->heap_start = used.start;
		heat->row_size =
			align_up((used.end - used.start - 1) / HEAT_HEAP_ROWS + 1, 4 * KIB);
	}
	return heat;
}

static void note_epoch(struct heat_column *column, uint32_t epoch)
{
	column->has_pause |= column->last_epoch && epoch && column->last_epoch != epoch;
	column->last_epoch = MAX(column->last_epoch, epoch);
}

static void join_columns(struct heat *heat)
{
	for (size_t i = 0; i < HEAT_COLUMNS / 2; i++) {
		struct heat_column *joined = &heat->columns[i];
		const struct heat_column *second = &heat->columns[2 * i + 1];
		memmove(joined, &heat->columns[2 * i], sizeof(*joined));
		for (size_t row = 0; row < HEAT_ROWS; row++)
			joined->counts[row] += second->counts[row];
		joined->has_pause |= second->has_pause;
		note_epoch(joined, second->last_epoch);
	}
	memset(&heat->columns[HEAT_COLUMNS / 2], 0, sizeof(heat->columns) / 2);
	heat->line_shift++;
}

void heat_add(struct heat *heat, const struct block *block)
{
	const struct index *index = block->sites->index;
	uint32_t epoch = NO_ID, number = 0, phase = PHASE_PROGRAM;
	VECTOR_FOR_EACH(event, &block->events) {
		uint64_t line = block->first_line + event->line - 1;
		while (line >> heat->line_shift >= HEAT_COLUMNS)
			join_columns(heat);
		if (event->epoch != epoch) {
			epoch = event->epoch;
			number = epoch_number(index, epoch);
			phase = index_epoch(index, epoch)->phase;
		}
		struct heat_column *column = &heat->columns[line >> heat->line_shift];
		uint64_t row = heat->row_size
				       ? (event->access.address - heat->heap_start) / heat->row_size
				       : HEAT_HEAP_ROWS;
		if (row >= HEAT_HEAP_ROWS)
			row = HEAT_HEAP_ROWS + site_at(block, event->data)->answer.kind;
		column->counts[row]++;
		column->has_pause |= phase == PHASE_COLLECTOR;
		note_epoch(column, number + 1);
	}
}

size_t heat_finish(struct heat *heat)
{
	/* A sampled trace may have no access in a pause, which then lies between two columns. */
	const struct heat_column *previous = NULL;
	size_t used = 0;
	for (size_t i = 0; i < HEAT_COLUMNS; i++) {
		struct heat_column *column = &heat->columns[i];
		if (!column->last_epoch)
			continue;
		column->has_pause |= previous && !previous->has_pause &&
				     previous->last_epoch != column->last_epoch;
		previous = column;
		used = i + 1;
	}
	return used;
}
