/* G1: a table of equal regions. A humongous object and the regions that it spans are one space. */
#include "hotspot/gc/collector.h"
#include "hotspot/gc/g1_marks.h"
#include "hotspot/gc/liveness.h"
#include "hotspot/gc/spaces.h"

#define MAX_REGIONS (1 << 22)

/* A region's tag tells its type. Releases renumber the tags, but these bits keep their meaning. */
#define TAG_FREE 0
#define TAG_EDEN 2
#define TAG_SURVIVOR 3
#define TAG_HUMONGOUS 4
#define TAG_CONTINUES 1
#define TAG_ARCHIVE 32

struct regions {
	uint64_t items;
	uint64_t count;
};

static bool holds_index_at(const struct vm *vm, struct regions regions, uint64_t offset)
{
	bool confirmed = false;
	for (uint64_t i = 0; i < regions.count; i++) {
		uint64_t region = vm_pointer_at(vm, regions.items, i);
		if (region && memory_unsigned(vm->memory, region + offset, sizeof(uint32_t)) != i)
			return false;
		confirmed |= region && i;
	}
	return confirmed;
}

/* JDK 8 and 9 do not export the tag. It lies 8 bytes after the region's own index. */
static struct vm_entry find_tag(const struct vm *vm, struct regions regions)
{
	const struct vm_entries *entries = &vm->entries;
	if (entries->g1_type.present)
		return (struct vm_entry){ entries->g1_type.value, sizeof(uint32_t),
					  .present = true };
	for (uint64_t offset = 0; offset < MIN(entries->g1_region_size.value, 4 * KIB); offset += 8)
		if (holds_index_at(vm, regions, offset))
			return (struct vm_entry){ offset + 8, sizeof(uint32_t), .present = true };
	return (struct vm_entry){ 0 };
}

static const char *name_of(uint32_t tag)
{
	if (tag == TAG_EDEN)
		return "eden";
	if (tag == TAG_SURVIVOR)
		return "survivor";
	if (tag & TAG_HUMONGOUS)
		return "humongous";
	return tag & TAG_ARCHIVE ? "archive" : "old";
}

static void add_region(struct vm *vm, struct heap_map *map, uint64_t handle, uint32_t tag,
		       struct space_record region)
{
	if ((tag & TAG_HUMONGOUS) && (tag & TAG_CONTINUES)) {
		continue_humongous(vm, map, region);
		return;
	}
	unsigned traits = tag & TAG_HUMONGOUS ? SPACE_ONE_OBJECT | SPACE_ALLOCATING
			  : tag == TAG_EDEN   ? SPACE_ALLOCATING
					      : 0;
	struct heap_space *space =
		heap_map_add(map, vm, name_of(tag), traits, region.start, region.top, region.end);
	if (space)
		space->handle = handle;
}

static void add_spaces(struct vm *vm, struct heap_map *map)
{
	const struct vm_entries *entries = &vm->entries;
	uint64_t table =
		vm_static(vm, entries->heap) + entries->g1_manager.value + entries->g1_table.value;
	struct regions regions = { vm_get(vm, table, entries->g1_table_items),
				   MIN(vm_get(vm, table, entries->g1_table_length), MAX_REGIONS) };
	uint64_t grain = vm_static(vm, entries->g1_grain);
	struct vm_entry tag_member = find_tag(vm, regions);
	if (!regions.count || !tag_member.present) {
		map->damaged_spaces++;
		return;
	}
	for (uint64_t i = 0; i < regions.count; i++) {
		uint64_t region, slot = regions.items + i * POINTER_SIZE;
		map->damaged_spaces += !memory_read(vm->memory, slot, &region, sizeof(region));
		if (!region)
			continue;
		uint32_t tag = vm_get(vm, region, tag_member);
		uint64_t bottom = vm_get(vm, region, entries->g1_bottom);
		/* In JDK 8 the top of a humongous object's first region lies in its last. */
		uint64_t top = MIN(vm_get(vm, region, entries->g1_top), bottom + grain);
		if (!bottom)
			map->damaged_spaces++;
		/* A full collection fills free regions before it changes their tag. */
		else if (tag != TAG_FREE || top > bottom)
			add_region(vm, map, region, tag,
				   (struct space_record){ bottom, top, bottom + grain, 0, 0 });
	}
	g1_use_marks(vm, map, tag_member.value);
}

const struct collector g1_collector = {
	.name = "G1",
	.flag = "UseG1GC",
	.capability = CAP_G1,
	.has_card_table = true,
	.frees_only_in_pauses = true,
	.add_spaces = add_spaces,
	.next_live = next_in_mark_bitmap,
	.marks_of = g1_marks_of,
	.confirms_marks = g1_confirms_marks,
};
