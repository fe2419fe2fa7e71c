#include "model/ledger.h"

#include "base/cleanup.h"

/* An arena that could not be read may still hold buffers that are known. */
static bool may_be_claimed(const struct ledger_piece *piece)
{
	return piece->category == MEMORY_OTHER || piece->category == MEMORY_MAPPED_FILES ||
	       piece->category == MEMORY_MALLOC_UNKNOWN;
}

/* Moves the front of a piece, up to `end`, to the ledger. */
static void split_off(struct ledger *ledger, struct ledger_piece *piece, uint64_t end,
		      enum memory_category category)
{
	if (end <= piece->range.start)
		return;
	VECTOR_PUSH(ledger, { { piece->range.start, end }, category, piece->is_accessible });
	piece->range.start = end;
}

void ledger_claim(struct ledger *ledger, enum memory_category category, struct claims *claims)
{
	AUTO(vector_free) struct ledger old = *ledger;
	*ledger = (struct ledger){ .failed = old.failed || claims->failed };
	VECTOR_SORT(claims, compare_by_start);
	size_t next = 0;
	VECTOR_FOR_EACH(piece, &old) {
		uint64_t end = piece->range.end;
		for (; may_be_claimed(piece) && next < claims->count; next++) {
			struct range claim = claims->items[next];
			split_off(ledger, piece, MIN(claim.start, end), piece->category);
			split_off(ledger, piece, MIN(claim.end, end), category);
			if (claim.end > end)
				break;
		}
		split_off(ledger, piece, end, piece->category);
	}
	claims->count = 0;
}

void ledger_claim_range(struct ledger *ledger, enum memory_category category, struct range range)
{
	ledger_claim(ledger, category, &(struct claims){ .items = &range, .count = 1 });
}

bool ledger_is_unclaimed(const struct ledger *ledger, struct range range)
{
	for (size_t i = VECTOR_FIRST_ABOVE(ledger, range.end, range.start);
	     range.start < range.end && i < ledger->count; i++) {
		const struct ledger_piece *piece = &ledger->items[i];
		if (piece->range.start > range.start || piece->category != MEMORY_OTHER)
			return false;
		if (piece->range.end >= range.end)
			return true;
		range.start = piece->range.end;
	}
	return false;
}
