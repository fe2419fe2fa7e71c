#!/usr/bin/env bats
# One core of each kind of ZGC. tests/matrix/zgc.bats has every release, and busy heaps.

load corpus
load twin

# gcore would write out the terabytes that ZGC reserves.
export dump=kernel

# ZGC starts to collect once a tenth of the heap is used. Subject's big array gets a large page in
# a heap of 768 MB, and lies in a medium page from 1 GB on.
@test "JDK 17, ZGC" { check_subject 17 Z -Xmx1g; }
@test "JDK 25, generational ZGC" { check_subject 25 Z -Xmx768m; }
