/* What an object's mark word says. */
#pragma once

#include "hotspot/vm/vm.h"
#include "model/mark_word.h"

struct mark read_mark(const struct vm *vm, uint64_t object);
