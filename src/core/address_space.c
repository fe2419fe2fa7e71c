#include "core/address_space.h"

/* This search has no branches to mispredict, as reads hop between heap, metadata and code. */
static const struct extent *search_extents(const struct address_space *space, uint64_t address)
{
	const struct extent *first = space->extents.items;
	for (size_t count = space->extents.count - 1; count > 1;) {
		size_t half = count / 2;
		first = first[half].start <= address ? first + half : first;
		count -= half;
	}
	return first;
}

/* Most reads are near the one before, as of two members of one structure. */
static inline const struct extent *extent_at(const struct address_space *space, uint64_t address)
{
	static _Thread_local size_t last;
	const struct extent *extents = space->extents.items;
	if (last + 1 >= space->extents.count ||
	    !range_contains((struct range){ extents[last].start, extents[last + 1].start },
			    address))
		last = search_extents(space, address) - extents;
	return &extents[last];
}

static struct span view_file(struct mapped_file *file, uint64_t offset, uint64_t size)
{
	if (!atomic_load_explicit(&file->wanted, memory_order_relaxed))
		file->wanted = true;
	if (!mapped_file_open(file) || offset >= file->content.size)
		return (struct span){ NULL, size };
	return (struct span){ file->content.bytes + offset,
			      MIN(size, file->content.size - offset) };
}

static inline struct span view_from(const struct memory *memory, uint64_t address, bool use_files)
{
	const struct address_space *space = (const struct address_space *)memory;
	const struct extent *extent = extent_at(space, address);
	uint64_t skip = address - extent->start, size = extent[1].start - address;
	if (UNLIKELY(!size)) /* the very last address, which no range can hold */
		return (struct span){ NULL, 1 };
	if (LIKELY(extent->bytes))
		return (struct span){ extent->bytes + skip, size };
	if (extent->file && use_files)
		return view_file(extent->file, extent->file_offset + skip, size);
	return (struct span){ NULL, size };
}

static struct span view(const struct memory *memory, uint64_t address)
{
	return view_from(memory, address, true);
}

static struct span view_written(const struct memory *memory, uint64_t address)
{
	return view_from(memory, address, false);
}

static bool continues(const struct extent *last, const struct extent *next)
{
	uint64_t length = next->start - last->start;
	if (last->bytes || next->bytes)
		return last->bytes && last->bytes + length == next->bytes;
	return last->file == next->file &&
	       (!last->file || last->file_offset + length == next->file_offset);
}

static void add_extent(struct address_space *space, struct extent extent)
{
	size_t count = space->extents.count;
	if (!count || !continues(&space->extents.items[count - 1], &extent))
		VECTOR_PUSH(&space->extents, extent);
}

/* The JVM's counters are optional, and their file may since have changed, even to another JVM's. */
static struct mapped_file *stand_in(const struct file_set *files,
				    const struct file_mapping *mapping)
{
	return strstr(mapping->path, "/hsperfdata_") ? NULL : file_of(files, mapping);
}

/* Covers a range that the core leaves out on purpose. Ranges come in ascending order. */
static void add_omitted(struct address_space *space, const struct file_set *files,
			size_t *next_mapping, struct range range)
{
	while (range.start < range.end) {
		if (*next_mapping == files->dump->mappings.count) {
			add_extent(space, (struct extent){ .start = range.start });
			return;
		}
		const struct file_mapping *mapping = &files->dump->mappings.items[*next_mapping];
		if (mapping->range.end <= range.start) {
			++*next_mapping;
		} else if (mapping->range.start > range.start) {
			add_extent(space, (struct extent){ .start = range.start });
			range.start = mapping->range.start;
		} else {
			uint64_t offset = mapping->offset + (range.start - mapping->range.start);
			add_extent(space, (struct extent){ .start = range.start,
							   .file = stand_in(files, mapping),
							   .file_offset = offset });
			range.start = mapping->range.end;
		}
	}
}

bool address_space_init(struct address_space *space, const struct file_set *files)
{
	space->memory = (struct memory){ view, view_written };
	size_t next_mapping = 0;
	uint64_t covered = 0;
	VECTOR_FOR_EACH(segment, &files->dump->segments) {
		uint64_t start = segment->range.start;
		add_omitted(space, files, &next_mapping, (struct range){ covered, start });
		if (segment->held)
			add_extent(space,
				   (struct extent){ .start = start, .bytes = segment->bytes });
		/* Lost pages may have been written to, so no file stands in for them. */
		if (segment->held < segment->dumped)
			add_extent(space, (struct extent){ .start = start + segment->held });
		covered = start + segment->dumped;
	}
	add_omitted(space, files, &next_mapping, (struct range){ covered, UINT64_MAX });
	return VECTOR_PUSH(&space->extents, { .start = UINT64_MAX });
}

void address_space_free(struct address_space *space)
{
	vector_free(&space->extents);
}

bool address_space_lacks_file(const struct address_space *space, struct range range)
{
	for (const struct extent *extent = extent_at(space, range.start); extent->start < range.end;
	     extent++)
		if (extent->file && !mapped_file_open(extent->file))
			return true;
	return false;
}
