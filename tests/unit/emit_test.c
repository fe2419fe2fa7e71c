/* The writer of JSON and CSV. The expected texts follow RFC 8259 and RFC 4180. */
#include "emit/emit.h"

#include "unit.h"

static const char *const names[] = { "a", "ab", "b", "c" };

static void check_end(struct emitter *out, const char *expected)
{
	emit_end(out);
	assert_false(out->text->failed);
	assert_string_equal(text_string(out->text), expected);
}

static void check_nested(enum format format, const char *expected)
{
	AUTO_TEXT text = { 0 };
	struct emitter out = emit_document(&text, format);
	emit_array(&out, "none");
	emit_array_end(&out);
	emit_object(&out, "heap");
	emit_array(&out, "spaces");
	emit_object(&out, NULL);
	emit_range(&out, (struct range){ 0, UINT64_MAX });
	emit_object_end(&out);
	emit_object(&out, NULL);
	emit_object_end(&out);
	emit_array(&out, NULL);
	emit_bool(&out, NULL, true);
	emit_bool(&out, NULL, false);
	emit_array_end(&out);
	emit_string(&out, NULL, "a,b");
	emit_array_end(&out);
	emit_number(&out, "most", UINT64_MAX);
	emit_object_end(&out);
	emit_signed(&out, "least", INT64_MIN);
	check_end(&out, expected);
}

TEST(json_has_commas_only_between_values)
{
	check_nested(FORMAT_JSON, "{\"none\":[],\"heap\":{\"spaces\":["
				  "{\"start\":\"0x0\",\"end\":\"0xffffffffffffffff\"},"
				  "{},[true,false],\"a,b\"],\"most\":18446744073709551615},"
				  "\"least\":-9223372036854775808}");
}

TEST(a_csv_document_names_each_value_by_its_path)
{
	check_nested(FORMAT_CSV, "key,value\n"
				 "heap.spaces.0.start,0x0\n"
				 "heap.spaces.0.end,0xffffffffffffffff\n"
				 "heap.spaces.2.0,true\n"
				 "heap.spaces.2.1,false\n"
				 "heap.spaces.3,\"a,b\"\n"
				 "heap.most,18446744073709551615\n"
				 "least,-9223372036854775808");
}

/* Bit i of `set` says whether column i has a value. */
static void check_row(enum format format, unsigned set, const char *expected)
{
	AUTO_TEXT text = { 0 };
	struct emitter out = emit_row(&text, format, COLUMNS(names));
	emit_string_if_set(&out, "a", set & 1 ? "x" : "");
	emit_number_if_set(&out, (char[]){ "ab" }, set & 2);
	emit_address_if_set(&out, "b", set & 4);
	emit_true_if_set(&out, "c", set & 8);
	check_end(&out, expected);
}

TEST(a_row_has_a_cell_for_every_column)
{
	AUTO_TEXT header = { 0 };
	columns_header(&header, COLUMNS(names), "to_");
	assert_string_equal(text_string(&header), "to_a,to_ab,to_b,to_c");
	check_row(FORMAT_CSV, 15, "x,2,0x4,true");
	check_row(FORMAT_CSV, 0, ",,,");
	check_row(FORMAT_CSV, 1, "x,,,");
	check_row(FORMAT_CSV, 2, ",2,,");
	check_row(FORMAT_CSV, 8, ",,,true");
	check_row(FORMAT_CSV, 9, "x,,,true");
}

TEST(a_json_row_leaves_out_what_is_not_set)
{
	check_row(FORMAT_JSON, 15, "{\"a\":\"x\",\"ab\":2,\"b\":\"0x4\",\"c\":true}");
	check_row(FORMAT_JSON, 0, "{}");
	check_row(FORMAT_JSON, 10, "{\"ab\":2,\"c\":true}");
}

TEST(a_row_fails_rather_than_misplace_a_value)
{
	AUTO_TEXT unknown = { 0 };
	struct emitter out = emit_row(&unknown, FORMAT_CSV, COLUMNS(names));
	emit_number(&out, "abc", 1);
	assert_true(unknown.failed);

	AUTO_TEXT backwards = { 0 };
	out = emit_row(&backwards, FORMAT_CSV, COLUMNS(names));
	emit_number(&out, "b", 1);
	emit_number(&out, "a", 2);
	assert_true(backwards.failed);

	AUTO_TEXT nested = { 0 };
	out = emit_row(&nested, FORMAT_CSV, COLUMNS(names));
	emit_array(&out, "a");
	assert_true(nested.failed);
}

static bool can_nest(enum format format, unsigned steps)
{
	AUTO_TEXT text = { 0 };
	struct emitter out = emit_document(&text, format);
	for (unsigned i = 1; i < steps; i++)
		emit_object(&out, "k");
	emit_number(&out, "k", 1);
	for (unsigned i = 1; i < steps; i++)
		emit_object_end(&out);
	emit_end(&out);
	return !text.failed;
}

TEST(only_csv_has_a_limit_of_depth)
{
	assert_true(can_nest(FORMAT_CSV, MAX_PATH_STEPS - 1));
	assert_false(can_nest(FORMAT_CSV, MAX_PATH_STEPS));
	assert_false(can_nest(FORMAT_CSV, 100));
	assert_true(can_nest(FORMAT_JSON, 100));
}

static void check_embedded(enum format format, const char *expected)
{
	AUTO_TEXT inner = { 0 };
	text_add(&inner, "{\"n\":[1,2]}");
	AUTO_TEXT text = { 0 };
	struct emitter out = emit_row(&text, format, COLUMNS(names));
	emit_json(&out, "b", &inner);
	check_end(&out, expected);
}

TEST(embedded_json_is_a_value_or_one_cell)
{
	check_embedded(FORMAT_JSON, "{\"b\":{\"n\":[1,2]}}");
	check_embedded(FORMAT_CSV, ",,\"{\"\"n\"\":[1,2]}\",");
}

static void check_string(enum format format, const char *raw, const char *value)
{
	AUTO_TEXT expected = { 0 };
	text_format(&expected, format == FORMAT_JSON ? "{\"ab\":\"%s\"}" : ",%s,,", value);
	AUTO_TEXT text = { 0 };
	struct emitter out = emit_row(&text, format, COLUMNS(names));
	emit_string(&out, "ab", raw);
	check_end(&out, text_string(&expected));
}

TEST(hostile_strings_stay_inside_their_value)
{
	static const struct {
		const char *raw, *json, *csv;
	} strings[] = {
		{ "", "", "" },
		{ "\",\"x\":\"", "\\\",\\\"x\\\":\\\"", "\"\"\",\"\"x\"\":\"\"\"" },
		{ "a\\", "a\\\\", "a\\" },
		{ "a;b", "a;b", "\"a;b\"" },
		{ "\r\n\t", "\\u000d\\u000a\\u0009", "\\u000d\\u000a\\u0009" },
		{ "\x1b[m\x7f\xc2\x9b", "\\u001b[m\\u007f\\u009b", "\\u001b[m\\u007f\\u009b" },
		/* A spreadsheet would run these as formulas. */
		{ "=1+1", "=1+1", "\"'=1+1\"" },
		{ " @x", " @x", "\"' @x\"" },
		/* Valid UTF-8, and the line separator U+2028. */
		{ "\xc3\xa9\xf0\x9d\x84\x9e", "\xc3\xa9\xf0\x9d\x84\x9e",
		  "\xc3\xa9\xf0\x9d\x84\x9e" },
		{ "\xe2\x80\xa8", "\\u2028", "\\u2028" },
		/* Java's forms of NUL and of U+1D11E, and half of the latter. */
		{ "\xc0\x80", "\\u0000", "\\u0000" },
		{ "\xed\xa0\xb4\xed\xb4\x9e", "\xf0\x9d\x84\x9e", "\xf0\x9d\x84\x9e" },
		{ "\xed\xa0\xb4", "\\ufffd", "\\ud834" },
		/* Not UTF-8: a stray byte, a cut sequence, and an overlong quotation mark. */
		{ "\xff", "\\ufffd", "\\xff" },
		{ "\xe2\x80", "\\ufffd\\ufffd", "\\xe2\\x80" },
		{ "\xc0\xa2", "\\ufffd\\ufffd", "\\xc0\\xa2" },
	};
	for (size_t i = 0; i < COUNT_OF(strings); i++) {
		check_string(FORMAT_JSON, strings[i].raw, strings[i].json);
		check_string(FORMAT_CSV, strings[i].raw, strings[i].csv);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(json_has_commas_only_between_values),
		cmocka_unit_test(a_csv_document_names_each_value_by_its_path),
		cmocka_unit_test(a_row_has_a_cell_for_every_column),
		cmocka_unit_test(a_json_row_leaves_out_what_is_not_set),
		cmocka_unit_test(a_row_fails_rather_than_misplace_a_value),
		cmocka_unit_test(only_csv_has_a_limit_of_depth),
		cmocka_unit_test(embedded_json_is_a_value_or_one_cell),
		cmocka_unit_test(hostile_strings_stay_inside_their_value),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
