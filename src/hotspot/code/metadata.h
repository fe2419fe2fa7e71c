/* Where the VM keeps its classes and methods. */
#pragma once

#include "hotspot/vm/vm.h"

/* Adds the methods of every known class, and a region for each structure of either. */
void read_metadata(struct vm *vm);

enum metadata_part {
	METADATA_FIXED = 1 << 0, /* what a class has from the moment it is loaded */
	METADATA_LATE = 1 << 1,  /* what it gains as it is linked and run */
};

/* For reading a class at a time. */
struct metadata_reader {
	struct vm *vm;
	unsigned wanted; /* enum metadata_part; all at first */
	string_id structures[REGION_TYPE_COUNT];
	string_id array_klass;
	struct range class_space;
	size_t unreadable_methods;
	size_t unsized_profiles;
};

struct metadata_reader metadata_reader_for(struct vm *vm);
void add_class_metadata(struct metadata_reader *reader, uint32_t id);

/* Only the Klass itself. */
void add_klass(struct metadata_reader *reader, uint32_t id);

/* The CDS archive, and as much of the class space as the classes read so far show. */
void add_metadata_areas(const struct metadata_reader *reader);
