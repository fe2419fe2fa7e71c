#include "hotspot/vm/members.h"

#include "base/cleanup.h"

/* Bounds the work on tables whose types contain each other. */
#define MAX_PARTS 64

/* A base class or an embedded structure. */
struct structure_part {
	const char *type;
	string_id path;
	uint64_t offset;
};

typedef VECTOR(struct structure_part) part_list;

static void add_members(struct vm *vm, string_id structure, struct structure_part part,
			part_list *parts)
{
	const struct vmstructs *tables = &vm->tables;
	struct model *model = vm->model;
	VECTOR_FOR_EACH(row, &tables->rows) {
		if (!row->owner || row->is_static ||
		    strcmp(vmstructs_text(tables, row->owner), part.type) != 0)
			continue;
		string_id path =
			model_format(model, "%s%s%s", model_text(model, part.path),
				     part.path ? "." : "", vmstructs_text(tables, row->name));
		uint64_t offset = part.offset + row->value;
		uint64_t size = vmstructs_member_size(tables, row);
		VECTOR_PUSH(&model->members, { structure, path, offset, size });
		if (size > POINTER_SIZE)
			VECTOR_PUSH(parts, { vmstructs_text(tables, row->type), path, offset });
	}
	const struct vmstructs_row *type = vmstructs_type(tables, part.type);
	if (type && type->type)
		VECTOR_PUSH(parts, { vmstructs_text(tables, type->type), part.path, part.offset });
}

string_id describe_structure(struct vm *vm, const char *type)
{
	string_id structure = model_string(vm->model, type);
	if (!id_map_visit(&vm->described_structures, structure))
		return structure;
	AUTO(vector_free) part_list parts = { 0 };
	VECTOR_PUSH(&parts, { .type = type });
	for (size_t i = 0; i < MIN(parts.count, MAX_PARTS); i++)
		add_members(vm, structure, parts.items[i], &parts);
	return structure;
}
