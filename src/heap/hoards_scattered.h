/* What takes much of the heap without accumulating in one place. */
#pragma once

#include "heap/hoard.h"

/* Adds the classes whose instances are large together, of those that no hoard has counted. */
void find_scattered(struct hoard_search *search);

/* Adds as fragments the few instances of a hoard's class that lie outside it, as those in use do.
 */
void find_strays(struct hoard_search *search);

/* Where nothing accumulates, one object of the program may still have most of the heap. */
void find_giant(struct hoard_search *search);
