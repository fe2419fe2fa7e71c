/*
 * Which blob holds each part of the code cache, and for which epochs. The VM's reports of compiled
 * methods come in order, but late. So a method's life is taken to begin where that of the last blob
 * at its address ended, and an end is believed only if nothing else has moved in by then.
 */
#include "agent/logs.h"

#define LONGEST_SWEEP_NS NS_PER_MS
#define CODE_SCAN_SHARE 1000 /* scans take at most one part in this many of the time */
#define SHORTEST_CODE_SCAN_INTERVAL_NS (100 * NS_PER_MS)

bool open_occupants(struct recorder *recorder)
{
	struct range cache = recorder->code_cache.range;
	recorder->occupant_numbers =
		calloc((cache.end - cache.start) / CODE_GRANULE + 1, sizeof(uint32_t));
	return recorder->occupant_numbers;
}

static uint32_t *granule_at(const struct recorder *recorder, uint64_t address)
{
	return &recorder->occupant_numbers[(address - recorder->code_cache.range.start) /
					   CODE_GRANULE];
}

struct occupant *occupant_at(const struct recorder *recorder, uint64_t address)
{
	if (!range_contains(recorder->code_cache.range, address))
		return NULL;
	uint32_t number = *granule_at(recorder, address);
	return number ? &recorder->occupants.items[number - 1] : NULL;
}

static bool is_gone(const struct recorder *recorder, const struct occupant *method)
{
	/* What looks like damage in a live VM is a free block that is being merged. */
	return !blob_at(&recorder->code_cache, method->blob.start).end ||
	       is_method_gone(&recorder->code_cache, method->blob.start, method->compile_id);
}

/* The method's place, with the blobs that have moved into it. Empty if none has. */
static struct range contested_place(const struct recorder *recorder, const struct occupant *method)
{
	struct range place = method->blob;
	bool taken = false;
	if (!is_gone(recorder, method))
		return (struct range){ 0 };
	for (uint64_t address = place.start; address < method->blob.end; address += CODE_GRANULE) {
		struct range blob = blob_at(&recorder->code_cache, address);
		if (blob.end)
			place = (struct range){ MIN(place.start, blob.start),
						MAX(place.end, blob.end) };
		taken |= blob.end != 0;
	}
	return taken ? place : (struct range){ 0 };
}

/* Makes a place unknown from the epoch `seen` on, since another blob took it at an unknown time. */
static void put_doubt(struct recorder *recorder, struct occupant *method, struct range place,
		      uint32_t seen)
{
	put_ending(recorder, ENTRY_CLOSE, method->group, seen - 1);
	method->closed = true;
	add_named_region(recorder->vm, REGION_UNKNOWN_CODE, place, REPLACED_UNREPORTED);
	put_ending(recorder, ENTRY_CLOSE, put_group(recorder, seen), method->last_epoch);
}

/* Begins an epoch for a freed method. A burst of frees shares one, as none of them ran lately. */
static void begin_epoch_without(struct recorder *recorder, const struct occupant *method)
{
	uint32_t epoch = recorder->epoch;
	if (recorder->last_sweep != epoch || method->reported >= epoch ||
	    monotonic_time() > recorder->epoch_began_at + LONGEST_SWEEP_NS)
		begin_epoch(recorder, recorder->phase);
	recorder->last_sweep = recorder->epoch;
}

void end_method(struct recorder *recorder, struct occupant *method)
{
	if (method->code == NO_ID || method->last_epoch != LAST_EPOCH)
		return;
	uint32_t seen = MAX(method->reported, recorder->last_code_scan);
	notice_silent_collection(recorder);
	bool in_pause = recorder->vm->release.only_gc_frees_code && recorder_can_walk(recorder) &&
			recorder->last_pause >= seen && recorder->silent_until <= seen;
	if (!in_pause)
		begin_epoch_without(recorder, method);
	method->last_epoch = in_pause ? recorder->last_pause : recorder->epoch - 1;
	put_ending(recorder, ENTRY_FREED, method->code, method->last_epoch + 1);
	if (in_pause && recorder->pause_before_last < seen)
		return;
	struct range place = contested_place(recorder, method);
	if (place.end && seen <= method->last_epoch)
		put_doubt(recorder, method, place, seen);
}

uint32_t evict_occupants(struct recorder *recorder, struct range blob)
{
	uint32_t first_epoch = 0;
	for (uint64_t address = blob.start; address < blob.end; address += CODE_GRANULE) {
		struct occupant *previous = occupant_at(recorder, address);
		if (!previous)
			continue;
		end_method(recorder, previous);
		/* No freed stub is reported, so a stub is taken to end in its own epoch. */
		if (previous->last_epoch == LAST_EPOCH)
			previous->last_epoch = previous->reported;
		if (!previous->closed)
			put_ending(recorder, ENTRY_CLOSE, previous->group, previous->last_epoch);
		previous->closed = true;
		first_epoch = MAX(first_epoch, previous->last_epoch + 1);
	}
	if (first_epoch > recorder->epoch)
		begin_epoch(recorder, recorder->phase);
	return first_epoch;
}

void add_occupant(struct recorder *recorder, struct occupant occupant)
{
	uint32_t id = recorder->occupants.count;
	occupant.reported = recorder->epoch;
	occupant.last_epoch = LAST_EPOCH;
	if (!VECTOR_PUSH(&recorder->occupants, occupant) ||
	    (occupant.code != NO_ID && !VECTOR_PUSH(&recorder->living_methods, id))) {
		recorder_fail(recorder, error_out_of_memory());
		return;
	}
	for (uint64_t address = occupant.blob.start; address < occupant.blob.end;
	     address += CODE_GRANULE)
		*granule_at(recorder, address) = id + 1;
}

/* Finds the methods that are gone. The others have held their places until this epoch. */
static void scan_code(struct recorder *recorder)
{
	uint64_t start = monotonic_time();
	uint32_t epoch = recorder->epoch;
	size_t kept = 0;
	VECTOR_FOR_EACH(id, &recorder->living_methods) {
		struct occupant *method = &recorder->occupants.items[*id];
		if (method->last_epoch == LAST_EPOCH && is_gone(recorder, method))
			end_method(recorder, method);
		if (method->last_epoch == LAST_EPOCH)
			recorder->living_methods.items[kept++] = *id;
	}
	recorder->living_methods.count = kept;
	recorder->last_code_scan = epoch;
	recorder->code_scan_at = start;
	recorder->code_scan_took = monotonic_time() - start;
}

static bool is_code_scan_due(const struct recorder *recorder, uint64_t shortest_interval)
{
	return monotonic_time() >=
	       recorder->code_scan_at +
		       MAX(recorder->code_scan_took * CODE_SCAN_SHARE, shortest_interval);
}

void scan_code_in_pause(struct recorder *recorder)
{
	if (is_code_scan_due(recorder, 0))
		scan_code(recorder);
}

void scan_code_between_pauses(struct recorder *recorder)
{
	if (recorder->pause_depth || !is_code_scan_due(recorder, SHORTEST_CODE_SCAN_INTERVAL_NS))
		return;
	begin_epoch(recorder, recorder->phase);
	scan_code(recorder);
}
