#include "config.h"

#include "arch/aarch64_decoder.h"

bool aarch64_decode(struct span bytes, uint64_t address, bool is_64_bit,
		    struct instruction *instruction)
{
	(void)bytes, (void)address, (void)is_64_bit, (void)instruction;
	return false;
}
