#include "fake_vm.h"

#include "hotspot/hotspot.h"

#define FIRST_FREE_ADDRESS UINT64_C(0x100000000)
#define GAP 4096
#define KLASS 0x800

struct run {
	uint64_t address;
	uint8_t *bytes;
	size_t size;
};

struct fake {
	struct memory memory;
	struct model model;
	VECTOR(struct run) runs;
	uint64_t free_address;
};

struct symbol {
	uint16_t length;
	char body[62];
};

struct pool_header {
	uint64_t holder;
	uint32_t length;
	uint32_t padding;
};

static struct span view(const struct memory *memory, uint64_t address)
{
	const struct fake *fake = (const struct fake *)memory;
	VECTOR_FOR_EACH(run, &fake->runs) {
		uint64_t offset = address - run->address;
		if (offset < run->size)
			return (struct span){ run->bytes + offset, run->size - offset };
	}
	return (struct span){ NULL, 1 };
}

static struct fake *fake_of(struct vm *vm)
{
	return (struct fake *)((char *)vm->model - offsetof(struct fake, model));
}

struct vm *fake_vm(unsigned release)
{
	struct fake *fake = calloc(1, sizeof(*fake));
	struct vm *vm = calloc(1, sizeof(*vm));
	if (!fake || !vm)
		abort();
	fake->memory = (struct memory){ view, view };
	fake->free_address = FIRST_FREE_ADDRESS;
	vm->memory = &fake->memory;
	vm->model = &fake->model;
	vm->release = release_of(release);
	vm->oop_size = 4;
	return vm;
}

void fake_vm_free(struct vm **vm)
{
	struct fake *fake = fake_of(*vm);
	hotspot_close(*vm);
	model_free(&fake->model);
	VECTOR_FOR_EACH(run, &fake->runs)
		free(run->bytes);
	vector_free(&fake->runs);
	free(fake);
}

void fake_map(struct vm *vm, uint64_t address, const void *bytes, size_t size)
{
	if (!size)
		return;
	uint8_t *block = malloc(size);
	if (!block || !VECTOR_PUSH(&fake_of(vm)->runs, { address, block, size }))
		abort();
	memcpy(block, bytes, size);
}

uint64_t fake_place_split(struct vm *vm, const void *bytes, size_t size, size_t split)
{
	uint64_t address = fake_of(vm)->free_address;
	fake_of(vm)->free_address = align_up(address + size + GAP, GAP);
	fake_map(vm, address, bytes, split);
	fake_map(vm, address + split, (const uint8_t *)bytes + split, size - split);
	return address;
}

uint64_t fake_place(struct vm *vm, const void *bytes, size_t size)
{
	return fake_place_split(vm, bytes, size, size);
}

void fake_flag(struct vm *vm, const char *name, uint32_t value)
{
	id_map_put(&vm->flag_ids, hash_bytes(name, strlen(name)), vm->flags.count);
	VECTOR_PUSH(&vm->flags,
		    { fake_place(vm, &value, sizeof(value)), sizeof(value), true, false });
}

static uint64_t place_symbol(struct vm *vm, const char *text)
{
	vm->entries.symbol_length = MEMBER(struct symbol, length);
	vm->entries.symbol_body = MEMBER(struct symbol, body[0]);
	struct symbol symbol = { .length = strlen(text) };
	assert_true(symbol.length <= sizeof(symbol.body));
	memcpy(symbol.body, text, symbol.length);
	return fake_place(vm, &symbol, offsetof(struct symbol, body) + symbol.length);
}

static uint64_t place_with_symbols(struct vm *vm, struct bytes *start, const char *const *texts,
				   size_t count)
{
	for (size_t i = 0; i < count; i++)
		put_integer(start, texts[i] ? place_symbol(vm, texts[i]) : 0, sizeof(uint64_t));
	return fake_place(vm, start->data, start->size);
}

uint64_t fake_symbols(struct vm *vm, const char *const *texts, size_t count)
{
	return place_with_symbols(vm, &(struct bytes){ 0 }, texts, count);
}

uint64_t fake_pool(struct vm *vm, const char *const *texts, size_t count)
{
	vm->entries.pool_holder = MEMBER(struct pool_header, holder);
	vm->entries.pool_length = MEMBER(struct pool_header, length);
	vm->entries.pool_size = CONSTANT(sizeof(struct pool_header));
	id_map_put(&vm->class_ids, KLASS, 0);
	struct bytes pool = { 0 };
	put_bytes(&pool, &(struct pool_header){ KLASS, count, 0 }, sizeof(struct pool_header));
	return place_with_symbols(vm, &pool, texts, count);
}
