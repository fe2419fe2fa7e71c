/* Names for the bytes of HotSpot's own structures. */
#ifndef JCOREADDR_HOTSPOT_VM_MEMBERS_H
#define JCOREADDR_HOTSPOT_VM_MEMBERS_H

#include "hotspot/vm/vm.h"

/*
 * Adds the members that the tables list for a C++ type, inherited and embedded ones too, and
 * gives the name by which a region refers to them.
 */
string_id describe_structure(struct vm *vm, const char *type);

#endif
