#include "view/info.h"
#include "view/run.h"

const char *oop_mode_name(const struct vm_record *vm)
{
	if (!(vm->traits & VM_COMPRESSED_OOPS))
		return "off";
	if (vm->oop_base)
		return "based";
	return vm->oop_shift ? "zero-based" : "unscaled";
}

void pointer_formula(struct text *text, bool compressed, uint64_t base, unsigned shift)
{
	text_add(text, "address = ");
	if (!compressed) {
		text_add(text, "pointer");
		return;
	}
	if (base) {
		text_address(text, "", base);
		text_add(text, shift ? " + (" : " + ");
	}
	text_add(text, "narrow");
	if (shift)
		text_format(text, " << %u%s", shift, base ? ")" : "");
}

static void add_pointers(struct node node, bool compressed, uint64_t base, unsigned shift)
{
	node_bool(node, "compressed", compressed);
	node_address(node, "base", compressed ? base : 0);
	node_number(node, "shift", compressed ? shift : 0);
	AUTO_TEXT formula = { 0 };
	pointer_formula(&formula, compressed, base, shift);
	node_string(node, "formula", text_string(&formula));
	node.document->failed |= formula.failed;
}

static void add_if_known(struct node parent, const char *key, const struct index *index,
			 string_id string)
{
	if (string)
		node_string(parent, key, index_string(index, string));
}

static void add_heap(struct node heap, const struct vm_record *vm,
		     const struct histogram *histogram)
{
	if (histogram->unknown_reason) {
		node_string(heap, "reason", histogram->unknown_reason);
	} else {
		node_number(heap, "objects", histogram->objects);
		node_number(heap, "used", histogram->used);
		node_number(heap, "unparsed", histogram->unparsed);
	}
	if (vm->heap_end)
		node_range(heap, (struct range){ vm->heap_start, vm->heap_end });
	struct node spaces = node_array(heap, "spaces");
	for (size_t i = 0; i < histogram->spaces.count; i++) {
		const struct space_total *total = &histogram->spaces.items[i];
		struct node space = node_object(spaces, NULL);
		node_string(space, "name", total->name);
		node_number(space, "used", total->used);
		node_number(space, "capacity", total->capacity);
		struct node ranges = node_array(space, "ranges");
		for (size_t j = 0; j < total->ranges.count; j++)
			node_range(node_object(ranges, NULL), total->ranges.items[j]);
	}
}

static void add_flags(struct node flags, const struct index *index)
{
	for (size_t i = 0; i < index_count(index, SECTION_FLAGS); i++) {
		const struct flag_record *record = index_flag(index, i);
		struct node flag = node_object(flags, NULL);
		node_string(flag, "name", index_string(index, record->name));
		node_string(flag, "value", index_string(index, record->value));
		node_string(flag, "origin", index_string(index, record->origin));
	}
}

static void add_vm(struct node root, const struct index *index)
{
	const struct vm_record *vm = index_vm(index);
	add_if_known(root, "main_class", index, vm->main_class);
	struct node jdk = node_object(root, "jdk");
	node_number(jdk, "feature", vm->feature);
	add_if_known(jdk, "version", index, vm->version);
	add_if_known(jdk, "build", index, vm->build);
	add_if_known(root, "gc", index, vm->gc);
	if (vm->traits & VM_COMPRESSED_OOPS || !(vm->traits & VM_FROM_LOG)) {
		struct node oops = node_object(root, "oops");
		add_pointers(oops, vm->traits & VM_COMPRESSED_OOPS, vm->oop_base, vm->oop_shift);
		node_string(oops, "mode", oop_mode_name(vm));
	}
	if (vm->traits & VM_FROM_LOG)
		return;
	node_number(root, "collections", vm->collections);
	node_bool(root, "in_collection", vm->traits & VM_IN_COLLECTION);
	add_pointers(node_object(root, "class_pointers"), vm->traits & VM_COMPRESSED_CLASS_POINTERS,
		     vm->klass_base, vm->klass_shift);
	node_bool(root, "compact_headers", vm->traits & VM_COMPACT_HEADERS);
	node_number(root, "alignment", vm->alignment);
	node_bool(root, "cds", vm->traits & VM_CDS);
}

void info_document(struct node root, const struct index *index, const struct histogram *histogram,
		   unsigned parts)
{
	const struct vm_record *vm = index_vm(index);
	node_number(root, "pid", vm->pid);
	if (vm->signal)
		node_number(root, "signal", vm->signal);
	if (vm->feature)
		add_vm(root, index);

	add_heap(node_object(root, "heap"), vm, histogram);
	run_document(root, index);
	add_flags(node_array(root, "flags"), index);
	struct node notes = node_array(root, "notes");
	for (size_t i = 0; i < index_count(index, SECTION_NOTES); i++) {
		const struct note_record *note = index_note(index, i);
		if (note->parts & parts)
			add_if_known(notes, NULL, index, note->text);
	}
}
