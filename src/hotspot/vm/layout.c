#include "hotspot/vm/layout.h"

#include "base/numbers.h"

static const struct {
	size_t offset;
	enum capability capability;
	const char *keys;
} rows[] = {
#define ROW(member, capability, keys) { offsetof(struct layout, member), CAP_##capability, keys },
#include "hotspot/vm/layout_rows.h"
#undef ROW
};

void layout_resolve(struct layout *layout, const struct vmstructs *tables)
{
	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		struct vm_entry entry = vmstructs_find(tables, rows[i].keys);
		memcpy((char *)layout + rows[i].offset, &entry, sizeof(entry));
		if (!entry.present && !layout->missing[rows[i].capability])
			layout->missing[rows[i].capability] = rows[i].keys;
	}
}
