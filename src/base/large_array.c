#include "base/large_array.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/numbers.h"

#define HUGE_PAGE (2 * MIB)

/* With small pages, nearly every access to such an array would also miss the TLB. */
void *large_array(size_t count, size_t size)
{
	char *array = calloc(count ?: 1, size);
	size_t skipped = -(uintptr_t)array % HUGE_PAGE;
	if (array && count * size >= skipped + HUGE_PAGE)
		madvise(array + skipped, (count * size - skipped) / HUGE_PAGE * HUGE_PAGE,
			MADV_HUGEPAGE);
	return array;
}
