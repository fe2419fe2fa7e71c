#include "view/heap/values.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "model/java_types.h"

void quoted_text(struct text *text, const char *raw, char quote)
{
	AUTO_TEXT escaped = { 0 };
	for (; *raw; raw++) {
		if (*raw == quote || *raw == '\\')
			text_char(&escaped, '\\');
		text_char(&escaped, *raw);
	}
	text_char(text, quote);
	text_name(text, "", text_string(&escaped));
	text_char(text, quote);
	text->failed |= escaped.failed;
}

/* NULL unless the value is an infinity or NaN. */
static const char *special_real_name(const struct value *value)
{
	if ((value->kind != VALUE_FLOAT && value->kind != VALUE_DOUBLE) || isfinite(value->real))
		return NULL;
	return isnan(value->real) ? "NaN" : value->real < 0 ? "-Infinity" : "Infinity";
}

/* Writes the fewest digits that give the value back. */
static void finite_text(struct text *text, double real, bool is_float)
{
	char digits[40];
	for (int precision = is_float ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG;
	     precision++) {
		snprintf(digits, sizeof(digits), "%.*g", precision, real);
		if ((is_float ? strtof(digits, NULL) : strtod(digits, NULL)) == real)
			break;
	}
	text_format(text, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

void emit_unknown(struct emitter *out, const char *key, const char *reason)
{
	emit_object(out, key);
	emit_string(out, "unknown", reason);
	emit_object_end(out);
}

void value_text(struct text *text, const struct value *value)
{
	char character[4] = "";
	if (value_fault(value)) {
		text_format(text, "? (%s)", value_fault(value));
	} else if (value->kind == VALUE_CHAR) {
		put_utf16_unit(character, value->integer);
		quoted_text(text, character, '\'');
	} else if (special_real_name(value)) {
		text_add(text, special_real_name(value));
	} else if (value->kind == VALUE_FLOAT || value->kind == VALUE_DOUBLE) {
		finite_text(text, value->real, value->kind == VALUE_FLOAT);
	} else if (value->kind == VALUE_BOOLEAN) {
		text_add(text, value->integer ? "true" : "false");
	} else if (value->kind == VALUE_INTEGER) {
		text_signed(text, "", value->integer);
	} else {
		text_add(text, "null");
	}
}

void emit_value(struct emitter *out, const char *key, const struct value *value)
{
	char character[4] = "";
	if (value_fault(value)) {
		emit_unknown(out, key, value_fault(value));
	} else if (value->kind == VALUE_CHAR) {
		put_utf16_unit(character, value->integer);
		emit_string(out, key, character);
	} else if (special_real_name(value)) {
		emit_string(out, key, special_real_name(value));
	} else {
		/* JSON spells null, booleans and finite numbers as Java does. */
		emit_key(out, key);
		value_text(out->text, value);
	}
}

void object_text(struct text *text, const struct index *index, const struct heap_item *object,
		 struct meaning *meaning)
{
	const struct class_record *class = index_class(index, shape_class(object->shape));
	text_name(text, "", index_string(index, class->name));
	text_address(text, " @", object->range.start);
	if (class->element_size)
		text_number(text, " length ", array_length(class, object));
	if (meaning_is_known(meaning))
		text_char(text, ' ');
	if (meaning->kind == MEANING_BOX)
		value_text(text, &meaning->boxed);
	else if (meaning->kind == MEANING_STRING || meaning->kind == MEANING_BUILDER)
		quoted_text(text, text_string(&meaning->characters), '"');
	else if (meaning->kind == MEANING_NAME)
		text_name(text, "", text_string(&meaning->characters));
	text_add(text, meaning->is_cut ? "..." : "");
	text->failed |= meaning->characters.failed;
}

void emit_object_summary(struct emitter *out, const struct index *index,
			 const struct heap_item *object, struct meaning *meaning)
{
	const struct class_record *class = index_class(index, shape_class(object->shape));
	emit_address(out, "object", object->range.start);
	emit_string(out, "class", index_string(index, class->name));
	if (class->element_size)
		emit_number(out, "length", array_length(class, object));
	if (meaning->kind == MEANING_BOX)
		emit_value(out, "value", &meaning->boxed);
	else if (meaning->kind == MEANING_LOST_STRING)
		emit_unknown(out, "value", LOST_STRING_FAULT);
	else if (meaning->kind != MEANING_NONE)
		emit_string(out, "value", text_string(&meaning->characters));
	emit_true_if_set(out, "cut", meaning->is_cut);
	out->text->failed |= meaning->characters.failed;
}
