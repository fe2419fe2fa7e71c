#include "view/histo.h"

#include <inttypes.h>

static const char *const histo_columns[] = { "class",  "instances",     "bytes",
					     "loader", "loader_object", "retained" };

/* Most classes are of the JDK's own loaders, so text names only the others. */
static void add_loader(struct text *text, const struct loader_label *loader)
{
	if (!loader->name || loader->is_built_in)
		return;
	const char *dot = loader->is_class_name ? strrchr(loader->name, '.') : NULL;
	text_name(text, "  (", dot ? dot + 1 : loader->name);
	if (loader->object)
		text_address(text, " ", loader->object);
	text_char(text, ')');
}

static void add_line(struct text *text, const struct histogram *histogram,
		     const struct class_total *total)
{
	text_format(text, "%12" PRIu64 " %14" PRIu64, total->instances, total->bytes);
	if (histogram->has_retained)
		text_format(text, " %14" PRIu64, total->retained);
	text_name(text, "  ", total->name);
	add_loader(text, &total->loader);
	text_char(text, '\n');
}

void histo_top_text(struct text *text, const struct histogram *histogram, size_t limit)
{
	text_format(text, "%12s %14s%s  %s\n", "instances", "bytes",
		    histogram->has_retained ? "       retained" : "", "class");
	for (size_t i = 0; i < MIN(limit, histogram->classes.count); i++)
		add_line(text, histogram, &histogram->classes.items[i]);
}

void emit_class_total(struct emitter *out, const struct class_total *total)
{
	emit_string_if_set(out, "class", total->name);
	emit_number(out, "instances", total->instances);
	emit_number(out, "bytes", total->bytes);
	emit_string_if_set(out, "loader", total->loader.name);
	emit_address_if_set(out, "loader_object", total->loader.object);
}

void histo_write(struct output *output, const struct histogram *histogram)
{
	if (output->format == FORMAT_TEXT) {
		if (histogram->unknown_reason)
			return;
		histo_top_text(&output->text, histogram, SIZE_MAX);
		add_line(&output->text, histogram,
			 &(struct class_total){ .name = "(total)",
						.instances = histogram->objects,
						.bytes = histogram->used,
						.retained = histogram->used });
		return;
	}
	const struct columns columns = { histo_columns,
					 COUNT_OF(histo_columns) - !histogram->has_retained };
	output_heading(output, columns, NULL);
	VECTOR_FOR_EACH(total, &histogram->classes) {
		struct emitter out = emit_row(&output->text, output->format, columns);
		emit_class_total(&out, total);
		emit_number_if_set(&out, "retained", total->retained);
		emit_end(&out);
		output_end_line(output);
	}
}
