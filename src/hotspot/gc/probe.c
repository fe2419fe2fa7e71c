#include "hotspot/gc/probe.h"

#include "hotspot/gc/values.h"
#include "hotspot/vm/classes.h"

/* No release uses the bits of a plain mark word above the identity hash. */
#define MARK_USED_BITS 42

/* A Klass takes about 512 bytes or more. */
#define KLASS_SPACING_BITS 9

void probe_init(struct probe *probe, struct vm *vm)
{
	memset(probe, 0, sizeof(*probe));
	probe->vm = vm;
	probe->format = header_format_of(vm);
	probe->alignment = vm->model->vm.alignment;
	probe->slot_shift = KLASS_SPACING_BITS - MIN(probe->format.klass_shift, KLASS_SPACING_BITS);
}

const uint8_t *probe_header(struct probe *probe, uint64_t address)
{
	if (range_contains(probe->window, address))
		return probe->window_bytes + (address - probe->window.start);
	const struct memory *memory = probe->vm->memory;
	struct span span = memory_view(memory, address);
	if (span.bytes && span.size >= HEADER_BYTES) {
		probe->window = (struct range){ address, address + span.size - HEADER_BYTES + 1 };
		probe->window_bytes = span.bytes;
		return span.bytes;
	}
	/* The last object of a run may be shorter than the longest header. */
	for (size_t offset = 0; offset < HEADER_BYTES; offset += HEAP_WORD)
		memory_read(memory, address + offset, probe->straddling_header + offset, HEAP_WORD);
	return span.bytes ? probe->straddling_header : NULL;
}

static struct cached_class look_up_class(struct vm *vm, uint64_t klass)
{
	struct class_record class = { .kind = CLASS_INSTANCE };
	struct cached_class cached = { .id = class_id_of(vm, klass) };
	if (cached.id != NO_ID)
		class = vm->model->classes.items[cached.id];
	else if (!looks_like_klass(vm, klass) || !read_class_size(vm, klass, &class))
		return cached;
	cached.size = class.size;
	cached.kind = class.kind;
	cached.element_size = class.element_size;
	cached.ordinary = cached.id != NO_ID && class.kind <= CLASS_ARRAY;
	if (class.kind == CLASS_STACK_CHUNK) {
		const struct field_record *size = find_field(vm, cached.id, "size");
		cached.stack_size_offset = size ? size->offset : 0;
		cached.frames_offset = vm_get(vm, klass, vm->entries.klass_layout_helper) & ~7;
	}
	return cached;
}

static const struct cached_class *find_class(struct probe *probe, uint64_t bits)
{
	struct cached_class *slot = probe_class_slot(probe, bits);
	if (slot->bits != bits) {
		pthread_mutex_lock(&probe->vm->lock);
		*slot = look_up_class(probe->vm, klass_of_bits(&probe->format, bits));
		pthread_mutex_unlock(&probe->vm->lock);
		slot->bits = bits;
	}
	return slot;
}

static uint64_t read_u32(const struct probe *probe, uint64_t address)
{
	return memory_unsigned(probe->vm->memory, address, sizeof(uint32_t));
}

static bool is_mirror_of(const struct vm *vm, uint64_t mirror, uint64_t klass)
{
	uint64_t current = mirror_of_klass(vm, klass);
	/* An archived mirror is not linked from its Klass until the class is loaded. */
	return current == mirror || range_contains(vm->cds, klass) || vm_has(vm, VM_IN_COLLECTION);
}

static uint64_t mirror_shape(struct probe *probe, uint64_t mirror, uint32_t class_id)
{
	struct vm *vm = probe->vm;
	uint64_t klass = memory_u64(vm->memory, mirror + vm->mirror_klass_offset);
	if (!klass)
		return shape_of(ITEM_MIRROR, class_id, 0);
	pthread_mutex_lock(&vm->lock);
	uint32_t mirrored = class_id_of(vm, klass);
	/* A dead mirror may name a Klass whose memory now holds another class. */
	if (mirrored != NO_ID && !is_mirror_of(vm, mirror, klass))
		mirrored = NO_ID;
	pthread_mutex_unlock(&vm->lock);
	return shape_of(ITEM_MIRROR, class_id,
			mirrored == NO_ID ? MIRROR_OF_UNKNOWN_CLASS : mirrored + 1);
}

/* A stack chunk holds frames, then a bit for each place that could hold a reference. */
static uint64_t stack_chunk_size(const struct probe *probe, const struct cached_class *class,
				 uint64_t chunk)
{
	uint64_t words = read_u32(probe, chunk + class->stack_size_offset);
	uint64_t bitmap_words = howmany(words * (HEAP_WORD / probe->vm->oop_size), 64);
	return align_up(class->frames_offset + (words + bitmap_words) * HEAP_WORD,
			probe->alignment);
}

bool probe_object(struct probe *probe, uint64_t address, uint64_t limit,
		  struct probed_object *object)
{
	const uint8_t *header = probe_header(probe, address);
	uint64_t bits = header ? header_class_bits(&probe->format, header) : 0;
	const struct cached_class *class = bits ? find_class(probe, bits) : NULL;
	if (!class || !class->size)
		return false;
	object->mark = load_u64(header);
	object->size = ordinary_size(probe, class, header, &object->shape);
	if (class->id == NO_ID) {
		object->shape = shape_of(ITEM_DEAD, NO_ID, 0);
	} else if (class->kind == CLASS_FILLER) {
		object->shape = shape_of(ITEM_FILLER, NO_ID, 0);
	} else if (class->kind == CLASS_MIRROR) {
		object->size = read_u32(probe, address + probe->vm->mirror_size_offset) * HEAP_WORD;
		object->shape = mirror_shape(probe, address, class->id);
	} else if (class->kind == CLASS_STACK_CHUNK) {
		object->size = stack_chunk_size(probe, class, address);
	}
	return object->size >= class->size && object->size <= MIN(limit - address, MAX_ITEM_SIZE) &&
	       object->size % probe->alignment == 0;
}

bool probe_mark_is_plausible(const struct probe *probe, uint64_t mark)
{
	const struct memory *memory = probe->vm->memory;
	if (mark_is_forwarded(mark))
		return false;
	if (vm_has(probe->vm, VM_COMPACT_HEADERS) || !(mark >> MARK_USED_BITS))
		return mark != 0;
	/* Any other mark word points to a lock record, a monitor or a biased lock's thread. */
	if ((mark & MARK_LOCK_MASK) == MARK_UNLOCKED && (mark & MARK_BIASED_MASK) != MARK_BIASED)
		return false;
	return memory_readable(memory, mark);
}
