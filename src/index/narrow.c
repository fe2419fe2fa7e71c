/* Values that are compressed oops rather than addresses. */
#include "index/resolve.h"

unsigned narrow_oop_candidates(const struct index *index, uint64_t value, uint32_t epoch,
			       struct answer candidates[2])
{
	const struct vm_record *vm = index_vm(index);
	if (!(vm->traits & VM_COMPRESSED_OOPS))
		return 0;
	/* One half is enough: a 64-bit read of a reference takes whatever follows it along. */
	unsigned count = 0;
	for (unsigned shift = 0; shift < (is_one_narrow_oop(value) ? 32 : 64); shift += 32) {
		struct answer *candidate = &candidates[count];
		resolve(index, decode_narrow_oop(vm, (uint32_t)(value >> shift)), epoch, candidate);
		count += candidate->kind == KIND_OBJECT &&
			 candidate->address == candidate->extent.start;
	}
	return count;
}
