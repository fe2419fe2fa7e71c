#!/usr/bin/env bats
# Traces of real JVMs. tests/matrix/tracing.bats has the other releases and tracers.

load corpus
load twin
load tracing

@test "JDK 17, Serial: traced by QEMU" { check_writes_under_qemu 17 Serial; }
