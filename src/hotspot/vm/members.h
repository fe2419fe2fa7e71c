/* Names for the bytes of HotSpot's own structures. */
#pragma once

#include "hotspot/vm/vm.h"

/*
 * Adds the members that the tables list for a C++ type, inherited and embedded ones too, and
 * gives the name by which a region refers to them.
 */
string_id describe_structure(struct vm *vm, const char *type);
