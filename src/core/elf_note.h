/* Steps through ELF notes in untrusted bytes. A note borrows those bytes. */
#pragma once

#include <elf.h>

#include "base/cursor.h"
#include "base/memory.h"

struct elf_note {
	const uint8_t *owner;
	uint32_t owner_size;
	uint32_t type;
	struct cursor data;
};

/* False after the last note, and at a damaged one, which also fails the cursor. */
static inline bool elf_note_next(struct cursor *notes, struct elf_note *note)
{
	if (!notes->left)
		return false;
	note->owner_size = cursor_u32(notes);
	uint32_t size = cursor_u32(notes);
	note->type = cursor_u32(notes);
	note->owner = cursor_take(notes, align_up(note->owner_size, 4));
	note->data = (struct cursor){ .pos = cursor_take(notes, align_up(size, 4)), .left = size };
	return !notes->failed;
}

static inline bool elf_note_is_from(const struct elf_note *note, const char *owner)
{
	return note->owner_size == strlen(owner) + 1 &&
	       !memcmp(note->owner, owner, note->owner_size);
}

/* Empty if these notes have none. */
static inline struct span elf_notes_build_id(struct span bytes)
{
	struct cursor notes = { .pos = bytes.bytes, .left = bytes.size };
	for (struct elf_note note; elf_note_next(&notes, &note);)
		if (note.type == NT_GNU_BUILD_ID && elf_note_is_from(&note, "GNU"))
			return (struct span){ note.data.pos, note.data.left };
	return (struct span){ 0 };
}
