#include "trace/sites.h"

#include "index/resolve_heap.h"
#include "model/java_types.h"

#define MAX_SITES 65536

/* In the part cache, this offset stands for any element of an array, and the next for padding. */
#define ANY_ELEMENT (UINT32_MAX - 1)

static void add_fallback_site(struct site_table *table)
{
	struct answer nothing = unmapped_answer(0);
	site_of_answer(table, &nothing);
}

struct site_table *site_table_new(const struct index *index, const struct history *history)
{
	struct site_table *table = calloc(1, sizeof(*table));
	if (!table)
		return NULL;
	const struct vm_record *vm = index_vm(index);
	table->index = index;
	table->history = history;
	table->heap = (struct range){ vm->heap_start, vm->heap_end };
	table->header_size = vm->header_size;
	for (size_t id = 0; id < index_count(index, SECTION_CLASSES); id++) {
		const struct class_record *class = index_class(index, id);
		VECTOR_PUSH(&table->element_offsets,
			    class->element_size ? class->size : UINT32_MAX);
	}
	for (size_t id = 0; id < index_count(index, SECTION_WATCHES); id++)
		id_map_visit(&table->watched, index_watch(index, id)->address);
	add_fallback_site(table);
	if (table->sites.count && !table->watched.failed && !table->element_offsets.failed)
		return table;
	site_table_free(table);
	return NULL;
}

void site_table_free(struct site_table *table)
{
	if (!table)
		return;
	vector_free(&table->sites);
	vector_free(&table->element_offsets);
	id_map_free(&table->by_identity);
	id_map_free(&table->watched);
	free(table);
}

bool site_table_failed(const struct site_table *table)
{
	return table->sites.failed || table->by_identity.failed;
}

void site_table_clear(struct site_table *table)
{
	if (site_table_failed(table))
		return;
	table->generation++;
	table->sites.count = 0;
	id_map_clear(&table->by_identity);
	memset(table->addresses, 0, sizeof(table->addresses));
	memset(table->parts, 0, sizeof(table->parts));
	table->gap = (struct cached_gap){ 0 };
	add_fallback_site(table);
}

void site_table_trim(struct site_table *table)
{
	if (table->sites.count >= MAX_SITES)
		site_table_clear(table);
}

static uint64_t pair(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}

/* Strings of the index are equal if their pointers are. An object's space is left out. */
static void identify(const struct answer *answer, uint64_t identity[SITE_IDENTITY_WORDS])
{
	const uint64_t words[SITE_IDENTITY_WORDS] = {
		pair(answer->kind << 16 | answer->status << 8 | answer->part, answer->line),
		pair(answer->class_id, answer->field),
		pair(answer->code, answer->scope),
		pair(answer->method, (uint32_t)answer->bci),
		pair(answer->thread, answer->mirror_of),
		(uintptr_t)(answer->kind == KIND_OBJECT ? NULL : answer->name),
		(uintptr_t)answer->what,
		(uintptr_t)answer->reason,
		(uintptr_t)answer->module,
		(uintptr_t)answer->file,
		(uintptr_t)answer->bytecode,
		(uintptr_t)answer->label,
		answer->is_buffer ? answer->allocation.start : answer->blob,
	};
	memcpy(identity, words, sizeof(words));
}

static void measure_part(const struct site_table *table, struct site *site)
{
	const struct answer *answer = &site->answer;
	if (answer->field != NO_ID) {
		const struct field_record *field = index_field(table->index, answer->field);
		site->part_offset = field->offset;
		site->part_size = field->size;
	} else if (answer->part == AT_ELEMENT) {
		const struct class_record *class = index_class(table->index, answer->class_id);
		site->part_offset = class->size;
		site->part_size = class->element_size;
	} else if (answer->part == AT_LENGTH) {
		site->part_offset = table->header_size;
		site->part_size = sizeof(uint32_t);
	} else if (answer->part == AT_HEADER) {
		site->part_size = table->header_size;
	}
}

/* G1 marks, refines and scrubs between pauses, and reads the program's fields as it does. */
static bool is_concurrent_gc_symbol(const char *mangled)
{
	static const char *const parts[] = { "G1CM",
					     "CMTask",
					     "ConcurrentMark",
					     "ConcurrentRefine",
					     "G1RebuildRem",
					     "RebuildRSAndScrub",
					     "G1RootRegionScan",
					     "G1RemSet",
					     "G1UpdateRS" };
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (strstr(mangled, parts[i]))
			return true;
	return false;
}

uint32_t site_of_answer(struct site_table *table, const struct answer *answer)
{
	uint64_t identity[SITE_IDENTITY_WORDS];
	identify(answer, identity);
	/* Identities whose hashes collide take the next free key. */
	uint64_t key = hash_bytes(identity, sizeof(identity));
	for (uint32_t id; (id = id_map_get(&table->by_identity, key)) != NO_ID; key++)
		if (!memcmp(table->sites.items[id].identity, identity, sizeof(identity)))
			return id;

	struct site *site = VECTOR_PUSH(&table->sites, { .answer = *answer });
	if (!site)
		return 0;
	memcpy(site->identity, identity, sizeof(identity));
	if (answer->kind == KIND_OBJECT)
		measure_part(table, site);
	if (table->history)
		site->validity = validity_of(table->history, answer);
	site->is_collector_code = answer->kind == KIND_NATIVE && answer->name &&
				  is_concurrent_gc_symbol(answer->name);
	if (answer->bytecode)
		site->bytecode_length = bytecode_length(answer->bytecode);
	id_map_put(&table->by_identity, key, table->sites.count - 1);
	return table->sites.count - 1;
}

uint32_t site_of_new_address(struct site_table *table, uint64_t address, uint32_t epoch)
{
	struct answer answer;
	resolve(table->index, address, epoch, &answer);
	answer_at_other_time(&answer);
	uint32_t site = site_of_answer(table, &answer);
	*address_slot(table, address) = (struct cached_address){ address, epoch, site + 1 };
	return site;
}

static uint32_t site_of_any_data(struct site_table *table, uint64_t address, uint32_t epoch,
				 uint64_t *object)
{
	uint32_t site = site_of_address(table, address, epoch);
	if (table->sites.items[site].answer.kind == KIND_OBJECT) {
		struct answer answer;
		resolve(table->index, address, epoch, &answer);
		*object = answer.extent.start;
	}
	return site;
}

static uint32_t site_of_no_object(struct site_table *table, uint64_t address, uint32_t epoch,
				  uint64_t *object)
{
	struct answer answer;
	resolve(table->index, address, epoch, &answer);
	uint32_t site = site_of_answer(table, &answer);
	if (answer.kind == KIND_OBJECT)
		*object = answer.extent.start;
	else if (answer.kind == KIND_HEAP)
		table->gap = (struct cached_gap){ answer.extent, epoch, site };
	return site;
}

static bool find_item(struct site_table *table, uint64_t address, uint32_t epoch,
		      struct heap_item *item)
{
	struct cached_chunk *slot = &table->chunks[chunk_slot(address)];
	if (UNLIKELY(!range_contains(slot->chunk.range, address) || slot->epoch != epoch)) {
		const struct chunk_record *record = chunk_at(table->index, epoch, address);
		if (!record || index_epoch(table->index, epoch)->phase != PHASE_PROGRAM ||
		    !index_chunk_data(table->index, record, &slot->chunk))
			return false;
		slot->epoch = epoch;
	}
	return chunk_find(&slot->chunk, address, item);
}

static uint32_t part_key(const struct site_table *table, const struct heap_item *item,
			 uint64_t address)
{
	uint64_t offset = address - item->range.start;
	uint32_t past_elements = address >= item->range.end - shape_detail(item->shape);
	uint32_t in_elements = offset >= table->element_offsets.items[shape_class(item->shape)];
	/* A branch here would be mispredicted in a trace of mixed objects. */
	return ((uint32_t)offset & (in_elements - 1)) |
	       ((ANY_ELEMENT + past_elements) & -in_elements);
}

uint32_t site_of_data(struct site_table *table, uint64_t address, uint32_t epoch, uint64_t *object)
{
	struct heap_item item;
	if (!range_contains(table->heap, address))
		return site_of_any_data(table, address, epoch, object);
	if (range_contains(table->gap.range, address) && table->gap.epoch == epoch)
		return table->gap.site;
	if (!find_item(table, address, epoch, &item) || !shape_is_object(item.shape) ||
	    shape_class(item.shape) >= table->element_offsets.count)
		return site_of_no_object(table, address, epoch, object);

	*object = item.range.start;
	if (UNLIKELY(id_map_get(&table->watched, *object) != NO_ID))
		return site_of_address(table, address, epoch);
	uint32_t offset = part_key(table, &item, address);
	uint64_t hash = (item.shape + (item.shape >> 20) + offset * UINT64_C(0x10001)) *
			UINT64_C(0x9e3779b97f4a7c15);
	struct cached_part *slot = &table->parts[hash >> (64 - PART_CACHE_BITS)];
	if (UNLIKELY(slot->shape != item.shape || slot->offset != offset || !slot->site_plus_one))
		*slot = (struct cached_part){ item.shape, offset,
					      site_of_new_address(table, address, epoch) + 1 };
	return slot->site_plus_one - 1;
}

uint32_t weakened_site(struct site_table *table, uint32_t id, enum answer_status status)
{
	if (!table->sites.items[id].weakened[status - 1]) {
		struct answer answer = table->sites.items[id].answer;
		weaken_answer(&answer, status);
		uint32_t weakened = site_of_answer(table, &answer);
		table->sites.items[id].weakened[status - 1] = weakened + 1;
	}
	return table->sites.items[id].weakened[status - 1] - 1;
}

uint32_t site_of_interpreted(struct site_table *table, uint32_t template, uint32_t method,
			     int32_t bci)
{
	/* No epoch has this number, so these sites can share the address cache. */
	const uint32_t tag = LAST_EPOCH - 1 - template;
	uint64_t key = pair(method, template << 16 | (uint16_t)bci);
	struct cached_address *slot = address_slot(table, key);
	if (slot->address != key || slot->epoch != tag || !slot->site_plus_one) {
		struct answer answer = table->sites.items[template].answer;
		answer_interpreted(&answer, method, bci);
		*slot = (struct cached_address){ key, tag, site_of_answer(table, &answer) + 1 };
	}
	return slot->site_plus_one - 1;
}
