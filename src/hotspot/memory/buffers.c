/*
 * A buffer's memory is freed by its cleaner, which outlives it. So the cleaners that have not run
 * are what the buffer pools count, and slices and duplicates, which have none, are left out.
 */
#include "hotspot/memory/buffers.h"

#include "hotspot/gc/collector.h"
#include "hotspot/gc/values.h"
#include "hotspot/vm/classes.h"
#include "model/chunk.h"

enum role {
	ROLE_LINKED_CLEANER,  /* once it has run, both its links name itself */
	ROLE_INDEXED_CLEANER, /* once it has run, it is in no node */
	ROLE_DEALLOCATOR,
	ROLE_UNMAPPER,
	ROLE_BUFFER,
};

/* The places of a role's fields in the rows below. */
enum {
	CLEANER_REFERENT,
	CLEANER_ACTION,
	CLEANER_NEXT,
	CLEANER_PREVIOUS,
	CLEANER_NODE = CLEANER_NEXT,
};

enum {
	HELD_ADDRESS,
	HELD_CAPACITY,
	HELD_SIZE,
	BUFFER_ATTACHMENT = HELD_SIZE,
	BUFFER_CLEANER,
	MAX_FIELDS,
};

static const struct {
	const char *class_name;
	enum role role;
	const char *fields[MAX_FIELDS];
} roles[] = {
	{ "sun.misc.Cleaner", ROLE_LINKED_CLEANER, { "referent", "thunk", "next", "prev" } },
	{ "jdk.internal.ref.Cleaner",
	  ROLE_LINKED_CLEANER,
	  { "referent", "thunk", "next", "prev" } },
	{ "java.nio.BufferCleaner$PhantomCleaner",
	  ROLE_INDEXED_CLEANER,
	  { "referent", "action", "node" } },
	{ "java.nio.DirectByteBuffer$Deallocator", ROLE_DEALLOCATOR, { "address", "capacity" } },
	{ "sun.nio.ch.FileChannelImpl$Unmapper", ROLE_UNMAPPER, { "address", "cap", "size" } },
	{ "java.nio.DirectByteBuffer", ROLE_BUFFER, { "address", "capacity", "att", "cleaner" } },
};

struct known_class {
	enum role role;
	struct field_record fields[MAX_FIELDS];
};

struct buffer_reader {
	struct vm *vm;
	VECTOR(struct known_class) classes;
	struct id_map by_class_id;
	VECTOR(struct buffer_record) wrapped;
};

static void add_class(struct buffer_reader *reader, uint32_t id, size_t row)
{
	struct known_class known = { .role = roles[row].role };
	for (size_t i = 0; i < MAX_FIELDS && roles[row].fields[i]; i++) {
		const struct field_record *field = find_field(reader->vm, id, roles[row].fields[i]);
		if (!field || field->size > sizeof(uint64_t))
			return;
		known.fields[i] = *field;
	}
	if (VECTOR_PUSH(&reader->classes, known))
		id_map_put(&reader->by_class_id, id, reader->classes.count - 1);
}

/* A subclass has the role and the offsets of its superclass, whose id is lower. */
static void find_classes(struct buffer_reader *reader)
{
	const struct model *model = reader->vm->model;
	for (uint32_t id = 0; id < model->classes.count; id++) {
		const struct class_record *class = &model->classes.items[id];
		uint32_t inherited = id_map_get(&reader->by_class_id, class->super);
		if (inherited != NO_ID)
			id_map_put(&reader->by_class_id, id, inherited);
		for (size_t row = 0; row < COUNT_OF(roles); row++)
			if (!strcmp(model_text(model, class->name), roles[row].class_name))
				add_class(reader, id, row);
	}
}

struct instance {
	uint64_t address;
	uint32_t class_id;
	const struct known_class *known; /* NULL if its class has no role */
};

static struct instance instance_of(const struct buffer_reader *reader, uint64_t address,
				   uint32_t class_id)
{
	uint32_t known = id_map_get(&reader->by_class_id, class_id);
	return (struct instance){ address, class_id,
				  known == NO_ID ? NULL : &reader->classes.items[known] };
}

static uint64_t value_of(const struct buffer_reader *reader, struct instance object, unsigned field)
{
	const struct field_record *record = &object.known->fields[field];
	return memory_unsigned(reader->vm->memory, object.address + record->offset, record->size);
}

static bool is_null(const struct buffer_reader *reader, struct instance object, unsigned field)
{
	return is_null_reference(reader->vm, value_of(reader, object, field));
}

static uint64_t target_of(const struct buffer_reader *reader, struct instance object,
			  unsigned field)
{
	return read_reference(reader->vm, object.address + object.known->fields[field].offset);
}

static struct instance follow(const struct buffer_reader *reader, struct instance object,
			      unsigned field)
{
	uint64_t target = target_of(reader, object, field);
	return instance_of(reader, target, target ? class_of_object(reader->vm, target) : NO_ID);
}

static bool has_role(struct instance object, enum role role)
{
	return object.known && object.known->role == role;
}

static struct range memory_of(const struct buffer_reader *reader, struct instance object)
{
	uint64_t start = value_of(reader, object, HELD_ADDRESS);
	return (struct range){ start, start + value_of(reader, object, HELD_CAPACITY) };
}

static bool has_run(const struct buffer_reader *reader, struct instance cleaner)
{
	if (has_role(cleaner, ROLE_INDEXED_CLEANER))
		return is_null(reader, cleaner, CLEANER_NODE);
	return !is_null(reader, cleaner, CLEANER_NEXT) &&
	       target_of(reader, cleaner, CLEANER_NEXT) ==
		       target_of(reader, cleaner, CLEANER_PREVIOUS);
}

static void add_cleaned(struct buffer_reader *reader, struct instance cleaner)
{
	if (has_run(reader, cleaner))
		return;
	struct instance action = follow(reader, cleaner, CLEANER_ACTION);
	bool is_mapped = has_role(action, ROLE_UNMAPPER);
	if (!is_mapped && !has_role(action, ROLE_DEALLOCATOR))
		return;
	struct buffer_record buffer = { memory_of(reader, action), 0, NO_ID,
					is_mapped ? BUFFER_MAPPED : BUFFER_DIRECT };
	/* A mapping starts at a page, and so may start before its buffer. */
	uint64_t capacity = range_size(buffer.range);
	uint64_t skipped = is_mapped ? value_of(reader, action, HELD_SIZE) - capacity : 0;
	uint64_t allocated = buffer.range.start;
	buffer.range = (struct range){ allocated + skipped, buffer.range.end + skipped };

	/* So may the allocation of a buffer that is aligned to a page. */
	struct instance owner = follow(reader, cleaner, CLEANER_REFERENT);
	if (has_role(owner, ROLE_BUFFER) &&
	    memory_of(reader, owner).start - allocated <= reader->vm->arch->largest_page_size)
		buffer = (struct buffer_record){ memory_of(reader, owner), owner.address,
						 owner.class_id, buffer.kind };
	if (allocated && buffer.range.start <= buffer.range.end)
		VECTOR_PUSH(&reader->vm->model->buffers, buffer);
}

/* JNI's NewDirectByteBuffer makes a buffer that is no view of another, and has no cleaner. */
static void add_if_wrapper(struct buffer_reader *reader, struct instance buffer)
{
	if (!is_null(reader, buffer, BUFFER_ATTACHMENT) || !is_null(reader, buffer, BUFFER_CLEANER))
		return;
	struct range range = memory_of(reader, buffer);
	if (range.start && range.start < range.end)
		VECTOR_PUSH(&reader->wrapped,
			    { range, buffer.address, buffer.class_id, BUFFER_WRAPPED });
}

static struct instance listed_instance(const struct buffer_reader *reader, uint64_t address,
				       uint64_t shape)
{
	return instance_of(reader, address,
			   shape_kind(shape) == ITEM_OBJECT ? shape_class(shape) : NO_ID);
}

/* The chunk's palette counts its objects by class, so reading stops after the last one wanted. */
static void read_chunk(struct buffer_reader *reader, const struct chunk *chunk)
{
	uint64_t left = 0;
	for (unsigned i = 0; i < chunk->header.palette_count; i++)
		if (listed_instance(reader, 0, chunk->palette[i].shape).known)
			left += chunk->palette[i].count;
	for (struct heap_item item = { 0 }; left && chunk_next(chunk, &item);) {
		struct instance object = listed_instance(reader, item.range.start, item.shape);
		left -= object.known != NULL;
		if (has_role(object, ROLE_BUFFER))
			add_if_wrapper(reader, object);
		else if (has_role(object, ROLE_LINKED_CLEANER) ||
			 has_role(object, ROLE_INDEXED_CLEANER))
			add_cleaned(reader, object);
	}
}

/* Of buffers that start together, the longest and then the first in the heap comes first. */
static int compare_buffers(const void *left, const void *right)
{
	const struct buffer_record *a = left, *b = right;
	return COMPARE(a->range.start, b->range.start) ?: COMPARE(b->range.end, a->range.end) ?: COMPARE(a->object, b->object);
}

static void order_buffers(struct model *model)
{
	VECTOR_SORT(&model->buffers, compare_buffers);
	size_t kept = 0;
	VECTOR_FOR_EACH(buffer, &model->buffers)
		if (!kept || buffer->range.start >= model->buffers.items[kept - 1].range.end)
			model->buffers.items[kept++] = *buffer;
	model->buffers.count = kept;
}

/* A wrapper yields to a buffer that owns any of the same memory. */
static void add_wrappers(struct buffer_reader *reader)
{
	struct model *model = reader->vm->model;
	size_t owned = model->buffers.count;
	VECTOR_FOR_EACH(wrapper, &reader->wrapped) {
		const struct buffer_record *owners = model->buffers.items;
		size_t next =
			FIRST_INDEX_WHERE(i, owned, owners[i].range.end > wrapper->range.start);
		if (next == owned || owners[next].range.start >= wrapper->range.end)
			VECTOR_PUSH(&model->buffers, *wrapper);
	}
	order_buffers(model);
}

void read_buffers(struct vm *vm)
{
	struct model *model = vm->model;
	struct buffer_reader reader = { .vm = vm };
	if (!model->epochs.count || model_failed(model))
		return;
	find_classes(&reader);
	struct epoch_record epoch = model->epochs.items[model->epochs.count - 1];
	for (uint32_t i = 0; reader.classes.count && i < epoch.chunk_count; i++) {
		const struct chunk_record *record = &model->chunks.items[epoch.first_chunk + i];
		struct chunk chunk;
		if (model_chunk(model, record, &chunk))
			read_chunk(&reader, &chunk);
	}
	order_buffers(model);
	add_wrappers(&reader);
	model->failed |=
		reader.classes.failed || reader.by_class_id.failed || reader.wrapped.failed;
	vector_free(&reader.classes);
	vector_free(&reader.wrapped);
	id_map_free(&reader.by_class_id);
}

uint64_t counted_direct_capacity(struct vm *vm)
{
	const struct model *model = vm->model;
	for (uint32_t id = 0; id < model->classes.count; id++) {
		if (strcmp(model_text(model, model->classes.items[id].name), "java.nio.Bits") != 0)
			continue;
		const struct field_record *field =
			find_field(vm, id, "TOTAL_CAPACITY") ?: find_field(vm, id, "totalCapacity");
		uint64_t mirror = mirror_of_klass(vm, model->classes.items[id].address);
		uint64_t counter = field && mirror ? read_reference(vm, mirror + field->offset) : 0;
		uint64_t value = field_address(vm, counter,
					       "java.util.concurrent.atomic.AtomicLong", "value");
		return value ? memory_u64(vm->memory, value) : UNKNOWN_AMOUNT;
	}
	return UNKNOWN_AMOUNT;
}
