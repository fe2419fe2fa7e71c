#!/usr/bin/env bats
# What a release would cost that drops one entry of its tables, for every entry that is used.

load ../cli/corpus
load ../cli/entries

@test "JDK 8, Parallel: each entry of the tables hidden" { check_hidden_entries 8 Parallel all; }
@test "JDK 27, G1: each entry of the tables hidden" { check_hidden_entries 27 G1 all; }
@test "JDK 27, generational ZGC: each entry of the tables hidden" { check_hidden_entries 27 Z all; }
@test "JDK 21, Serial: each entry of the tables hidden" { check_hidden_entries 21 Serial all; }
@test "JDK 25, Shenandoah: each entry of the tables hidden" { check_hidden_entries 25 Shenandoah all; }
@test "JDK 17, Epsilon: an entry of spaces hidden" { check_hidden_entries 17 Epsilon 0 ContiguousSpace::_top; }
