#include "heap/findings.h"

#include "index/resolve.h"
#include "target/objects.h"

void verification_free(struct verification *result)
{
	vector_free(&result->findings);
}

static struct piece piece_at(const struct index *index, uint64_t address)
{
	struct answer answer;
	resolve(index, address, LAST_EPOCH, &answer);
	if (answer.kind > KIND_STUB || !range_contains(answer.extent, address))
		return (struct piece){ .class_id = NO_ID };
	return (struct piece){ answer.extent, answer.what ?: answer_kind_name(answer.kind),
			       answer.class_id };
}

struct damage_site damage_site_of(const struct target *target, const struct finding *finding)
{
	static const char *const kinds[] = {
		[PROBLEM_MARK] = "object",   [PROBLEM_CLASS] = "unparsed",
		[PROBLEM_SIZE] = "unparsed", [PROBLEM_REFERENCE] = "object",
		[PROBLEM_CODE] = "blob",
	};
	struct damage_site site = {
		.damaged = { finding->extent, kinds[finding->problem], finding->class_id },
		.byte_count = MIN(DAMAGE_SAMPLE_SIZE, finding->extent.end - finding->place),
	};
	/* Blobs have no neighbours, since the code heap keeps its own headers between them. */
	if (finding->problem != PROBLEM_CODE) {
		site.before = piece_at(target_index(target), finding->extent.start - 1);
		site.after = piece_at(target_index(target), finding->extent.end);
	}
	struct reference_format format;
	if (finding->problem == PROBLEM_REFERENCE && target_reference_format(target, &format))
		site.byte_count = format.size;
	while (site.byte_count &&
	       !memory_read(target_memory(target), finding->place, site.bytes, site.byte_count))
		site.byte_count--;
	return site;
}
