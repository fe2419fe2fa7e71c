/* An object's header: the mark word, and the class pointer in one of its three encodings. */
#pragma once

#include "hotspot/vm/vm.h"

/* Enough for the longest header and an array's length. */
#define HEADER_BYTES 24

#define MARK_LOCK_MASK 3
#define MARK_UNLOCKED 1
#define MARK_FORWARDED 3
#define MARK_BIASED_MASK 7
#define MARK_BIASED 5

/* The class pointer is (the word at `word_offset` >> `word_shift`) & `mask`. */
struct header_format {
	unsigned word_offset;
	unsigned word_shift;
	uint64_t mask;
	uint64_t klass_base;
	unsigned klass_shift;
	unsigned length_offset;
};

static inline struct header_format header_format_of(const struct vm *vm)
{
	const struct vm_record *facts = &vm->model->vm;
	bool compact = vm_has(vm, VM_COMPACT_HEADERS);
	return (struct header_format){
		.word_offset = compact ? 0 : 8,
		.word_shift = compact ? vm->entries.mark_klass_shift.value : 0,
		.mask = vm_has(vm, VM_COMPRESSED_CLASS_POINTERS) ? UINT32_MAX : UINT64_MAX,
		.klass_base = facts->klass_base,
		.klass_shift = facts->klass_shift,
		.length_offset = facts->header_size,
	};
}

static inline uint64_t header_class_bits(const struct header_format *format, const uint8_t *header)
{
	return (load_u64(header + format->word_offset) >> format->word_shift) & format->mask;
}

static inline uint64_t klass_of_bits(const struct header_format *format, uint64_t bits)
{
	return format->klass_base + (bits << format->klass_shift);
}

static inline bool mark_is_forwarded(uint64_t mark)
{
	return (mark & MARK_LOCK_MASK) == MARK_FORWARDED;
}

static inline uint64_t mark_pointer(uint64_t mark)
{
	return mark & ~(uint64_t)MARK_LOCK_MASK;
}

/* With compact headers, a copying collector's forwarding replaces the class pointer too. */
static inline bool mark_replaces_class(const struct vm *vm, uint64_t mark)
{
	return vm_has(vm, VM_COMPACT_HEADERS) && mark_is_forwarded(mark) &&
	       range_contains(vm_heap(vm), mark);
}
