#include "emit/output.h"

#include "base/file.h"

#define FLUSH_SIZE (64 * KIB)

static struct error *write_text(const struct output *output, const struct text *text)
{
	if (text->failed)
		return error_out_of_memory();
	struct error *damage = output->index ? index_check(output->index) : NULL;
	if (damage)
		return error_wrap(damage, "%s", output->index_name);
	if (!write_all(output->fd, text->items, text->count))
		return error_from_errno("cannot write %s", output->name);
	return NULL;
}

bool output_write(struct output *output, struct text *text)
{
	if (!output->err)
		output->err = write_text(output, text);
	text->count = 0;
	return !output->err;
}

bool output_flush(struct output *output)
{
	return output_write(output, &output->text);
}

bool output_end_line(struct output *output)
{
	text_char(&output->text, '\n');
	return output->text.count < FLUSH_SIZE || output->fd == IN_MEMORY ? !output->err
									  : output_flush(output);
}

void output_heading(struct output *output, struct columns columns, const char *heading)
{
	if (output->format == FORMAT_CSV) {
		columns_header(&output->text, columns, "");
		output_end_line(output);
	} else if (output->format == FORMAT_TEXT && heading) {
		text_add(&output->text, heading);
		output_end_line(output);
	}
}

struct error *output_finish(struct output *output)
{
	output_flush(output);
	vector_free(&output->text);
	struct error *err = output->err;
	output->err = NULL;
	return err;
}
