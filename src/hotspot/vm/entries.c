#include "hotspot/vm/entries.h"

#include "base/numbers.h"

static const struct {
	size_t offset;
	enum capability capability;
	const char *keys;
} rows[] = {
#define ROW(member, capability, keys)                                                              \
	{ offsetof(struct vm_entries, member), CAP_##capability, keys },
#include "hotspot/vm/entry_rows.h"
#undef ROW
};

void find_entries(struct vm_entries *entries, const struct vmstructs *tables)
{
	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		struct vm_entry entry = vmstructs_find(tables, rows[i].keys);
		memcpy((char *)entries + rows[i].offset, &entry, sizeof(entry));
		if (!entry.present && !entries->missing[rows[i].capability])
			entries->missing[rows[i].capability] = rows[i].keys;
	}
}
