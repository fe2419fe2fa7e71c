#!/usr/bin/env bats
# One core of CMS and of each kind of Shenandoah. tests/matrix has the other releases.

load corpus
load twin

@test "JDK 8, CMS" { check_subject 8 ConcMarkSweep; }
@test "JDK 17, Shenandoah" { check_subject 17 Shenandoah; }
@test "JDK 25, generational Shenandoah" { check_subject 25 Shenandoah -XX:ShenandoahGCMode=generational; }
