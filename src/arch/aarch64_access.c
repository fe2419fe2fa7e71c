/* The classes of encodings, and their names, are those of the Arm Architecture Reference Manual. */
#include "arch/aarch64_access.h"

#define ZERO_REGISTER 31

/* Each tells whether the instruction accesses memory, and completes the operand if it does. */
typedef bool access_reader(uint32_t word, struct memory_operand *operand);

const char *aarch64_base_name(unsigned number)
{
	static const char *const names[] = {
		"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",  "x7",  "x8",  "x9",  "x10",
		"x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21",
		"x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp"
	};
	return names[number];
}

static bool is_vector(uint32_t word)
{
	return bit_field(word, 26, 1);
}

static bool set_direction(struct memory_operand *operand, bool is_load)
{
	operand->reads = is_load;
	operand->writes = !is_load;
	return true;
}

static void set_index(struct memory_operand *operand, uint32_t word, unsigned shift)
{
	unsigned number = bit_field(word, 16, 5);
	operand->index = number == ZERO_REGISTER ? NULL : aarch64_base_name(number);
	operand->scale = 1U << shift;
}

/* The logarithm of the bytes that a load or store of one register moves. */
static unsigned size_shift(uint32_t word)
{
	return is_vector(word) && bit_field(word, 23, 1) ? 4 : bit_field(word, 30, 2);
}

/* A prefetch has the form of a load, but never faults. */
static bool one_register(uint32_t word, struct memory_operand *operand)
{
	unsigned operation = bit_field(word, 22, is_vector(word) ? 1 : 2);
	bool is_prefetch = operation == 2 && size_shift(word) == 3;
	return !is_prefetch && set_direction(operand, operation);
}

static bool unsigned_offset(uint32_t word, struct memory_operand *operand)
{
	operand->displacement = (int64_t)bit_field(word, 10, 12) << size_shift(word);
	return one_register(word, operand);
}

/* A post-indexed access adds its offset to the base only afterwards. */
static bool unscaled_offset(uint32_t word, struct memory_operand *operand)
{
	bool is_post_indexed = bit_field(word, 10, 2) == 1;
	operand->displacement = is_post_indexed ? 0 : signed_field(word, 12, 9);
	return one_register(word, operand);
}

static bool register_offset(uint32_t word, struct memory_operand *operand)
{
	set_index(operand, word, bit_field(word, 12, 1) ? size_shift(word) : 0);
	if (!bit_field(word, 13, 1))
		operand->index_width = bit_field(word, 15, 1) ? INDEX_SIGNED_32 : INDEX_UNSIGNED_32;
	return one_register(word, operand);
}

static bool pair(uint32_t word, struct memory_operand *operand)
{
	unsigned size = bit_field(word, 30, 2);
	bool is_load = bit_field(word, 22, 1), is_post_indexed = bit_field(word, 23, 2) == 1;
	bool stores_tag = !is_vector(word) && size == 1 && !is_load;
	int64_t unit = stores_tag ? 16 : 4 << (is_vector(word) ? size : size / 2);
	operand->displacement = is_post_indexed ? 0 : signed_field(word, 15, 7) * unit;
	return set_direction(operand, is_load);
}

static bool update(uint32_t word, struct memory_operand *operand)
{
	(void)word;
	operand->reads = operand->writes = true;
	return true;
}

static bool load(uint32_t word, struct memory_operand *operand)
{
	(void)word;
	return set_direction(operand, true);
}

static bool at_base(uint32_t word, struct memory_operand *operand)
{
	return set_direction(operand, bit_field(word, 22, 1));
}

static bool zero_block(uint32_t word, struct memory_operand *operand)
{
	unsigned number = bit_field(word, 0, 5);
	operand->base = number == ZERO_REGISTER ? NULL : aarch64_base_name(number);
	return set_direction(operand, false);
}

/* An offset other than 0 counts in vectors, whose length no log tells, so it has no row below. */
static bool scalable_at_base(uint32_t word, struct memory_operand *operand)
{
	return set_direction(operand, !bit_field(word, 30, 1));
}

/* A load that extends the sign gives the size of an element in memory by its complement. */
static bool scalable_indexed(uint32_t word, struct memory_operand *operand)
{
	unsigned size = bit_field(word, 23, 2);
	bool is_signed = !bit_field(word, 30, 1) && size > bit_field(word, 21, 2);
	set_index(operand, word, is_signed ? 3 - size : size);
	return scalable_at_base(word, operand);
}

/* The first row that matches decides. */
static const struct {
	uint32_t mask;
	uint32_t bits;
	access_reader *read;
} accesses[] = {
	{ 0x3b000000, 0x39000000, unsigned_offset },
	{ 0x3b200000, 0x38000000, unscaled_offset }, /* also pre-indexed and post-indexed */
	{ 0x3f200c00, 0x19000000, unscaled_offset }, /* ldapur, stlur */
	{ 0x3b204c00, 0x38204800, register_offset },
	{ 0x3a000000, 0x28000000, pair },
	{ 0x3ffffc00, 0x38bfc000, load },             /* ldapr */
	{ 0x3f208c00, 0x38200000, update },           /* ldadd, ldclr, ldeor, ldset, ldsmax, ... */
	{ 0x3f20fc00, 0x38208000, update },           /* swp */
	{ 0x3fa07c00, 0x08a07c00, update },           /* cas */
	{ 0xbfa07c00, 0x08207c00, update },           /* casp */
	{ 0x3f000000, 0x08000000, at_base },          /* ldxr, stxr, ldxp, stxp, ldar, stlr */
	{ 0xbe000000, 0x0c000000, at_base },          /* ld1 to ld4, st1 to st4 */
	{ 0xffffffe0, 0xd50b7420, zero_block },       /* dc zva */
	{ 0xfe1fe000, 0xa400a000, scalable_at_base }, /* SVE's ld1b, ld1h, ... */
	{ 0xfe1fe000, 0xe400e000, scalable_at_base },
	{ 0xfe00e000, 0xa4004000, scalable_indexed },
	{ 0xffc0e000, 0xe5804000, NULL }, /* SVE's str, which looks like the next row */
	{ 0xfe00e000, 0xe4004000, scalable_indexed },
};

static bool is_literal_load(uint32_t word)
{
	return (word & 0x3b000000) == 0x18000000;
}

/* adrp is left out: it names a page, and what starts that page is not what the code is after. */
static uint64_t find_target(uint32_t word, uint64_t address)
{
	if ((word & 0x7c000000) == 0x14000000) /* b, bl */
		return address + signed_field(word, 0, 26) * 4;
	if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000 ||
	    is_literal_load(word)) /* b.cond, cbz, cbnz */
		return address + signed_field(word, 5, 19) * 4;
	if ((word & 0x7e000000) == 0x36000000) /* tbz, tbnz */
		return address + signed_field(word, 5, 14) * 4;
	if ((word & 0x9f000000) == 0x10000000) /* adr */
		return address + signed_field(word, 5, 19) * 4 + bit_field(word, 29, 2);
	return 0;
}

static bool find_access(uint32_t word, uint64_t target, struct memory_operand *operand)
{
	if (is_literal_load(word)) {
		bool is_prefetch = bit_field(word, 30, 2) == 3;
		operand->displacement = (int64_t)target;
		return !is_prefetch && load(word, operand);
	}
	operand->base = aarch64_base_name(bit_field(word, 5, 5));
	for (size_t i = 0; i < COUNT_OF(accesses); i++)
		if ((word & accesses[i].mask) == accesses[i].bits)
			return accesses[i].read && accesses[i].read(word, operand);
	return false;
}

void aarch64_find_addresses(uint32_t word, uint64_t address, struct instruction *instruction)
{
	struct memory_operand operand = { 0 };
	instruction->target = find_target(word, address);
	if (find_access(word, instruction->target, &operand))
		instruction->operands[instruction->operand_count++] = operand;
}
