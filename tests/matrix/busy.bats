#!/usr/bin/env bats
# Cores taken at a random moment while threads and the collector work.

load ../cli/corpus

@test "JDK 8, Serial: allocating" { check_busy 8 Serial alloc; }
@test "JDK 8, Serial: full collections" { check_busy 8 Serial gcloop; }
@test "JDK 8, Serial: young collections" { check_busy 8 Serial ygc; }
@test "JDK 8, Serial: unloaded classes" { check_busy 8 Serial unload; }

@test "JDK 8, Parallel: allocating" { check_busy 8 Parallel alloc; }
@test "JDK 8, Parallel: full collections" { check_busy 8 Parallel gcloop; }
@test "JDK 8, Parallel: young collections" { check_busy 8 Parallel ygc; }
@test "JDK 8, Parallel: unloaded classes" { check_busy 8 Parallel unload; }

@test "JDK 8, G1: allocating" { check_busy 8 G1 alloc; }
@test "JDK 8, G1: full collections" { check_busy 8 G1 gcloop; }
@test "JDK 8, G1: young collections" { check_busy 8 G1 ygc; }
@test "JDK 8, G1: unloaded classes" { check_busy 8 G1 unload; }
@test "JDK 8, G1: unloaded classes, with counters" { check_busy 8 G1 unload -XX:+UsePerfData; }

@test "JDK 17, Serial: allocating" { check_busy 17 Serial alloc; }
@test "JDK 17, Serial: full collections" { check_busy 17 Serial gcloop; }
@test "JDK 17, Serial: young collections" { check_busy 17 Serial ygc; }
@test "JDK 17, Serial: unloaded classes" { check_busy 17 Serial unload; }

@test "JDK 17, Parallel: allocating" { check_busy 17 Parallel alloc; }
@test "JDK 17, Parallel: full collections" { check_busy 17 Parallel gcloop; }
@test "JDK 17, Parallel: young collections" { check_busy 17 Parallel ygc; }
@test "JDK 17, Parallel: unloaded classes" { check_busy 17 Parallel unload; }

@test "JDK 17, G1: allocating" { check_busy 17 G1 alloc; }
@test "JDK 17, G1: full collections" { check_busy 17 G1 gcloop; }
@test "JDK 17, G1: young collections" { check_busy 17 G1 ygc; }
@test "JDK 17, G1: unloaded classes" { check_busy 17 G1 unload; }
@test "JDK 17, G1: unloaded classes, with counters" { check_busy 17 G1 unload -XX:+UsePerfData; }

@test "JDK 21, Serial: allocating" { check_busy 21 Serial alloc; }
@test "JDK 21, Serial: full collections" { check_busy 21 Serial gcloop; }
@test "JDK 21, Serial: young collections" { check_busy 21 Serial ygc; }
@test "JDK 21, Serial: unloaded classes" { check_busy 21 Serial unload; }
@test "JDK 21, Serial: virtual threads" { also=check_stack_chunks check_busy 21 Serial virtual; }

@test "JDK 21, Parallel: allocating" { check_busy 21 Parallel alloc; }
@test "JDK 21, Parallel: full collections" { check_busy 21 Parallel gcloop; }
@test "JDK 21, Parallel: young collections" { check_busy 21 Parallel ygc; }
@test "JDK 21, Parallel: unloaded classes" { check_busy 21 Parallel unload; }
@test "JDK 21, Parallel: virtual threads" { also=check_stack_chunks check_busy 21 Parallel virtual; }

@test "JDK 21, G1: allocating" { check_busy 21 G1 alloc; }
@test "JDK 21, G1: full collections" { check_busy 21 G1 gcloop; }
@test "JDK 21, G1: young collections" { check_busy 21 G1 ygc; }
@test "JDK 21, G1: unloaded classes" { check_busy 21 G1 unload; }
@test "JDK 21, G1: unloaded classes, with counters" { check_busy 21 G1 unload -XX:+UsePerfData; }
@test "JDK 21, G1: virtual threads" { also=check_stack_chunks check_busy 21 G1 virtual; }

@test "JDK 25, Serial: allocating" { check_busy 25 Serial alloc; }
@test "JDK 25, Serial: full collections" { check_busy 25 Serial gcloop; }
@test "JDK 25, Serial: young collections" { check_busy 25 Serial ygc; }
@test "JDK 25, Serial: unloaded classes" { check_busy 25 Serial unload; }
@test "JDK 25, Serial: virtual threads" { also=check_stack_chunks check_busy 25 Serial virtual; }

@test "JDK 26, Serial: allocating" { check_busy 26 Serial alloc; }
@test "JDK 26, Serial: full collections" { check_busy 26 Serial gcloop; }
@test "JDK 26, Serial: young collections" { check_busy 26 Serial ygc; }
@test "JDK 26, Serial: unloaded classes" { check_busy 26 Serial unload; }
@test "JDK 26, Serial: virtual threads" { also=check_stack_chunks check_busy 26 Serial virtual; }

@test "JDK 27, Serial: allocating" { check_busy 27 Serial alloc; }
@test "JDK 27, Serial: full collections" { check_busy 27 Serial gcloop; }
@test "JDK 27, Serial: young collections" { check_busy 27 Serial ygc; }
@test "JDK 27, Serial: unloaded classes" { check_busy 27 Serial unload; }
@test "JDK 27, Serial: virtual threads" { also=check_stack_chunks check_busy 27 Serial virtual; }

@test "JDK 25, Parallel: allocating" { check_busy 25 Parallel alloc; }
@test "JDK 25, Parallel: full collections" { check_busy 25 Parallel gcloop; }
@test "JDK 25, Parallel: young collections" { check_busy 25 Parallel ygc; }
@test "JDK 25, Parallel: unloaded classes" { check_busy 25 Parallel unload; }
@test "JDK 25, Parallel: virtual threads" { also=check_stack_chunks check_busy 25 Parallel virtual; }

@test "JDK 26, Parallel: allocating" { check_busy 26 Parallel alloc; }
@test "JDK 26, Parallel: full collections" { check_busy 26 Parallel gcloop; }
@test "JDK 26, Parallel: young collections" { check_busy 26 Parallel ygc; }
@test "JDK 26, Parallel: unloaded classes" { check_busy 26 Parallel unload; }
@test "JDK 26, Parallel: virtual threads" { also=check_stack_chunks check_busy 26 Parallel virtual; }

@test "JDK 27, Parallel: allocating" { check_busy 27 Parallel alloc; }
@test "JDK 27, Parallel: full collections" { check_busy 27 Parallel gcloop; }
@test "JDK 27, Parallel: young collections" { check_busy 27 Parallel ygc; }
@test "JDK 27, Parallel: unloaded classes" { check_busy 27 Parallel unload; }
@test "JDK 27, Parallel: virtual threads" { also=check_stack_chunks check_busy 27 Parallel virtual; }

@test "JDK 25, G1: allocating" { check_busy 25 G1 alloc; }
@test "JDK 25, G1: full collections" { check_busy 25 G1 gcloop; }
@test "JDK 25, G1: young collections" { check_busy 25 G1 ygc; }
@test "JDK 25, G1: unloaded classes" { check_busy 25 G1 unload; }
@test "JDK 25, G1: unloaded classes, with counters" { check_busy 25 G1 unload -XX:+UsePerfData; }
@test "JDK 25, G1: virtual threads" { also=check_stack_chunks check_busy 25 G1 virtual; }

@test "JDK 26, G1: allocating" { check_busy 26 G1 alloc; }
@test "JDK 26, G1: full collections" { check_busy 26 G1 gcloop; }
@test "JDK 26, G1: young collections" { check_busy 26 G1 ygc; }
@test "JDK 26, G1: unloaded classes" { check_busy 26 G1 unload; }
@test "JDK 26, G1: unloaded classes, with counters" { check_busy 26 G1 unload -XX:+UsePerfData; }
@test "JDK 26, G1: virtual threads" { also=check_stack_chunks check_busy 26 G1 virtual; }

@test "JDK 27, G1: allocating" { check_busy 27 G1 alloc; }
@test "JDK 27, G1: full collections" { check_busy 27 G1 gcloop; }
@test "JDK 27, G1: young collections" { check_busy 27 G1 ygc; }
@test "JDK 27, G1: unloaded classes" { check_busy 27 G1 unload; }
@test "JDK 27, G1: unloaded classes, with counters" { check_busy 27 G1 unload -XX:+UsePerfData; }
@test "JDK 27, G1: virtual threads" { also=check_stack_chunks check_busy 27 G1 virtual; }

@test "JDK 25, Serial: allocating, compact headers" { check_busy 25 Serial alloc -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Serial: full collections, compact headers" { check_busy 25 Serial gcloop -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Serial: young collections, compact headers" { check_busy 25 Serial ygc -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Serial: unloaded classes, compact headers" { check_busy 25 Serial unload -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Serial: virtual threads, compact headers" { also=check_stack_chunks check_busy 25 Serial virtual -XX:+UseCompactObjectHeaders; }

@test "JDK 26, Serial: allocating, compact headers" { check_busy 26 Serial alloc -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Serial: full collections, compact headers" { check_busy 26 Serial gcloop -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Serial: young collections, compact headers" { check_busy 26 Serial ygc -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Serial: unloaded classes, compact headers" { check_busy 26 Serial unload -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Serial: virtual threads, compact headers" { also=check_stack_chunks check_busy 26 Serial virtual -XX:+UseCompactObjectHeaders; }

@test "JDK 27, Serial: allocating, full headers" { check_busy 27 Serial alloc -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Serial: full collections, full headers" { check_busy 27 Serial gcloop -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Serial: young collections, full headers" { check_busy 27 Serial ygc -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Serial: unloaded classes, full headers" { check_busy 27 Serial unload -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Serial: virtual threads, full headers" { also=check_stack_chunks check_busy 27 Serial virtual -XX:-UseCompactObjectHeaders; }

@test "JDK 25, Parallel: allocating, compact headers" { check_busy 25 Parallel alloc -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Parallel: full collections, compact headers" { check_busy 25 Parallel gcloop -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Parallel: young collections, compact headers" { check_busy 25 Parallel ygc -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Parallel: unloaded classes, compact headers" { check_busy 25 Parallel unload -XX:+UseCompactObjectHeaders; }
@test "JDK 25, Parallel: virtual threads, compact headers" { also=check_stack_chunks check_busy 25 Parallel virtual -XX:+UseCompactObjectHeaders; }

@test "JDK 26, Parallel: allocating, compact headers" { check_busy 26 Parallel alloc -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Parallel: full collections, compact headers" { check_busy 26 Parallel gcloop -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Parallel: young collections, compact headers" { check_busy 26 Parallel ygc -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Parallel: unloaded classes, compact headers" { check_busy 26 Parallel unload -XX:+UseCompactObjectHeaders; }
@test "JDK 26, Parallel: virtual threads, compact headers" { also=check_stack_chunks check_busy 26 Parallel virtual -XX:+UseCompactObjectHeaders; }

@test "JDK 27, Parallel: allocating, full headers" { check_busy 27 Parallel alloc -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Parallel: full collections, full headers" { check_busy 27 Parallel gcloop -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Parallel: young collections, full headers" { check_busy 27 Parallel ygc -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Parallel: unloaded classes, full headers" { check_busy 27 Parallel unload -XX:-UseCompactObjectHeaders; }
@test "JDK 27, Parallel: virtual threads, full headers" { also=check_stack_chunks check_busy 27 Parallel virtual -XX:-UseCompactObjectHeaders; }

@test "JDK 25, G1: allocating, compact headers" { check_busy 25 G1 alloc -XX:+UseCompactObjectHeaders; }
@test "JDK 25, G1: full collections, compact headers" { check_busy 25 G1 gcloop -XX:+UseCompactObjectHeaders; }
@test "JDK 25, G1: young collections, compact headers" { check_busy 25 G1 ygc -XX:+UseCompactObjectHeaders; }
@test "JDK 25, G1: unloaded classes, compact headers" { check_busy 25 G1 unload -XX:+UseCompactObjectHeaders; }
@test "JDK 25, G1: virtual threads, compact headers" { also=check_stack_chunks check_busy 25 G1 virtual -XX:+UseCompactObjectHeaders; }

@test "JDK 26, G1: allocating, compact headers" { check_busy 26 G1 alloc -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: full collections, compact headers" { check_busy 26 G1 gcloop -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: young collections, compact headers" { check_busy 26 G1 ygc -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: unloaded classes, compact headers" { check_busy 26 G1 unload -XX:+UseCompactObjectHeaders; }
@test "JDK 26, G1: virtual threads, compact headers" { also=check_stack_chunks check_busy 26 G1 virtual -XX:+UseCompactObjectHeaders; }

@test "JDK 27, G1: allocating, full headers" { check_busy 27 G1 alloc -XX:-UseCompactObjectHeaders; }
@test "JDK 27, G1: full collections, full headers" { check_busy 27 G1 gcloop -XX:-UseCompactObjectHeaders; }
@test "JDK 27, G1: young collections, full headers" { check_busy 27 G1 ygc -XX:-UseCompactObjectHeaders; }
@test "JDK 27, G1: unloaded classes, full headers" { check_busy 27 G1 unload -XX:-UseCompactObjectHeaders; }
@test "JDK 27, G1: virtual threads, full headers" { also=check_stack_chunks check_busy 27 G1 virtual -XX:-UseCompactObjectHeaders; }
