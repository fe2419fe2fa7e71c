/*
 * The mappings of a process, cut into pieces that each belong to one memory_category. A piece
 * starts out as a mapped file or as other memory, and the first claim to it wins. So the categories
 * cannot overlap, and always add up to the mappings.
 */
#pragma once

#include "base/vector.h"
#include "model/records.h"

struct ledger_piece {
	struct range range;
	enum memory_category category;
	bool is_accessible;
};

struct ledger {
	VECTOR(struct ledger_piece); /* ascending and disjoint */
};

struct claims {
	VECTOR(struct range);
};

/* Gives a category what is unclaimed of some ranges, which may overlap. Empties the claims. */
void ledger_claim(struct ledger *ledger, enum memory_category category, struct claims *claims);

void ledger_claim_range(struct ledger *ledger, enum memory_category category, struct range range);

/* Whether all of a range is anonymous memory, and nothing has claimed any of it. */
bool ledger_is_unclaimed(const struct ledger *ledger, struct range range);
