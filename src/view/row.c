#include "view/row.h"

struct row row_begin(struct text *text, enum format format, struct columns columns)
{
	if (format == FORMAT_JSON)
		text_char(text, '{');
	return (struct row){ .text = text, .columns = columns, .json = format == FORMAT_JSON };
}

void row_end(struct row *row)
{
	if (row->json)
		text_char(row->text, '}');
	else
		row_column(row, row->columns.count - 1);
}

void row_column(struct row *row, unsigned column)
{
	if (!row->json) {
		for (; row->commas < column; row->commas++)
			text_char(row->text, ',');
		return;
	}
	if (row->commas++)
		text_char(row->text, ',');
	text_char(row->text, '"');
	text_add(row->text, row->columns.names[column]);
	text_add(row->text, "\":");
}

void row_string(struct row *row, unsigned column, const char *raw)
{
	if (!raw || !*raw)
		return;
	row_column(row, column);
	if (row->json)
		text_json(row->text, raw);
	else
		text_csv(row->text, raw);
}

void row_number(struct row *row, unsigned column, int64_t value)
{
	row_column(row, column);
	text_signed(row->text, "", value);
}

void row_address(struct row *row, unsigned column, uint64_t address)
{
	row_column(row, column);
	text_address(row->text, row->json ? "\"" : "", address);
	if (row->json)
		text_char(row->text, '"');
}

void row_bool(struct row *row, unsigned column, bool value)
{
	row_column(row, column);
	text_add(row->text, value ? "true" : "false");
}
