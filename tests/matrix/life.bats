#!/usr/bin/env bats
# JVMs that have lived: $TRIES seeds of corpus/make-life for each release and collector, and Tomcat.

load ../cli/corpus
load ../cli/life

@test "JDK 8, Serial: a random life" { check_lives 8 Serial; }
@test "JDK 8, Parallel: a random life" { check_lives 8 Parallel; }
@test "JDK 8, G1: a random life" { check_lives 8 G1; }
@test "JDK 8, CMS: a random life" { check_lives 8 CMS; }

@test "JDK 9, Serial: a random life" { check_lives 9 Serial; }
@test "JDK 9, Parallel: a random life" { check_lives 9 Parallel; }
@test "JDK 9, G1: a random life" { check_lives 9 G1; }
@test "JDK 9, CMS: a random life" { check_lives 9 CMS; }

@test "JDK 10, Serial: a random life" { check_lives 10 Serial; }
@test "JDK 10, Parallel: a random life" { check_lives 10 Parallel; }
@test "JDK 10, G1: a random life" { check_lives 10 G1; }
@test "JDK 10, CMS: a random life" { check_lives 10 CMS; }

@test "JDK 11, Serial: a random life" { check_lives 11 Serial; }
@test "JDK 11, Parallel: a random life" { check_lives 11 Parallel; }
@test "JDK 11, G1: a random life" { check_lives 11 G1; }
@test "JDK 11, CMS: a random life" { check_lives 11 CMS; }
@test "JDK 11, Epsilon: a random life" { check_lives 11 Epsilon; }

@test "JDK 17, Serial: a random life" { check_lives 17 Serial; }
@test "JDK 17, Parallel: a random life" { check_lives 17 Parallel; }
@test "JDK 17, G1: a random life" { check_lives 17 G1; }
@test "JDK 17, Epsilon: a random life" { check_lives 17 Epsilon; }
@test "JDK 17, Shenandoah: a random life" { check_lives 17 Shenandoah; }
@test "JDK 17, ZGC: a random life" { check_lives 17 ZGC; }

@test "JDK 20, Serial: a random life" { check_lives 20 Serial; }
@test "JDK 20, Parallel: a random life" { check_lives 20 Parallel; }
@test "JDK 20, G1: a random life" { check_lives 20 G1; }
@test "JDK 20, Epsilon: a random life" { check_lives 20 Epsilon; }
@test "JDK 20, Shenandoah: a random life" { check_lives 20 Shenandoah; }
@test "JDK 20, ZGC: a random life" { check_lives 20 ZGC; }

@test "JDK 21, Serial: a random life" { check_lives 21 Serial; }
@test "JDK 21, Parallel: a random life" { check_lives 21 Parallel; }
@test "JDK 21, G1: a random life" { check_lives 21 G1; }
@test "JDK 21, Epsilon: a random life" { check_lives 21 Epsilon; }
@test "JDK 21, Shenandoah: a random life" { check_lives 21 Shenandoah; }
@test "JDK 21, ZGC: a random life" { check_lives 21 ZGC; }
@test "JDK 21, generational ZGC: a random life" { check_lives 21 'generational ZGC'; }

@test "JDK 22, Serial: a random life" { check_lives 22 Serial; }
@test "JDK 22, Parallel: a random life" { check_lives 22 Parallel; }
@test "JDK 22, G1: a random life" { check_lives 22 G1; }
@test "JDK 22, Epsilon: a random life" { check_lives 22 Epsilon; }
@test "JDK 22, Shenandoah: a random life" { check_lives 22 Shenandoah; }
@test "JDK 22, ZGC: a random life" { check_lives 22 ZGC; }
@test "JDK 22, generational ZGC: a random life" { check_lives 22 'generational ZGC'; }

@test "JDK 23, Serial: a random life" { check_lives 23 Serial; }
@test "JDK 23, Parallel: a random life" { check_lives 23 Parallel; }
@test "JDK 23, G1: a random life" { check_lives 23 G1; }
@test "JDK 23, Epsilon: a random life" { check_lives 23 Epsilon; }
@test "JDK 23, Shenandoah: a random life" { check_lives 23 Shenandoah; }
@test "JDK 23, ZGC: a random life" { check_lives 23 ZGC; }
@test "JDK 23, generational ZGC: a random life" { check_lives 23 'generational ZGC'; }

@test "JDK 24, Serial: a random life" { check_lives 24 Serial; }
@test "JDK 24, Parallel: a random life" { check_lives 24 Parallel; }
@test "JDK 24, G1: a random life" { check_lives 24 G1; }
@test "JDK 24, Epsilon: a random life" { check_lives 24 Epsilon; }
@test "JDK 24, Shenandoah: a random life" { check_lives 24 Shenandoah; }
@test "JDK 24, generational Shenandoah: a random life" { check_lives 24 'generational Shenandoah'; }
@test "JDK 24, generational ZGC: a random life" { check_lives 24 'generational ZGC'; }

@test "JDK 25, Serial: a random life" { check_lives 25 Serial; }
@test "JDK 25, Parallel: a random life" { check_lives 25 Parallel; }
@test "JDK 25, G1: a random life" { check_lives 25 G1; }
@test "JDK 25, Epsilon: a random life" { check_lives 25 Epsilon; }
@test "JDK 25, Shenandoah: a random life" { check_lives 25 Shenandoah; }
@test "JDK 25, generational Shenandoah: a random life" { check_lives 25 'generational Shenandoah'; }
@test "JDK 25, generational ZGC: a random life" { check_lives 25 'generational ZGC'; }

@test "JDK 26, Serial: a random life" { check_lives 26 Serial; }
@test "JDK 26, Parallel: a random life" { check_lives 26 Parallel; }
@test "JDK 26, G1: a random life" { check_lives 26 G1; }
@test "JDK 26, Epsilon: a random life" { check_lives 26 Epsilon; }
@test "JDK 26, Shenandoah: a random life" { check_lives 26 Shenandoah; }
@test "JDK 26, generational Shenandoah: a random life" { check_lives 26 'generational Shenandoah'; }
@test "JDK 26, generational ZGC: a random life" { check_lives 26 'generational ZGC'; }

@test "JDK 27, Serial: a random life" { check_lives 27 Serial; }
@test "JDK 27, Parallel: a random life" { check_lives 27 Parallel; }
@test "JDK 27, G1: a random life" { check_lives 27 G1; }
@test "JDK 27, Epsilon: a random life" { check_lives 27 Epsilon; }
@test "JDK 27, Shenandoah: a random life" { check_lives 27 Shenandoah; }
@test "JDK 27, generational Shenandoah: a random life" { check_lives 27 'generational Shenandoah'; }
@test "JDK 27, generational ZGC: a random life" { check_lives 27 'generational ZGC'; }

@test "JDK 11, G1: Tomcat after 30 redeployments" { check_tomcat 11 G1; }
@test "JDK 11, CMS: Tomcat after 30 redeployments" { check_tomcat 11 ConcMarkSweep; }
@test "JDK 17, Serial: Tomcat after 30 redeployments" { check_tomcat 17 Serial; }
@test "JDK 17, G1: Tomcat after 30 redeployments" { check_tomcat 17 G1; }
@test "JDK 17, Shenandoah: Tomcat after 30 redeployments" { check_tomcat 17 Shenandoah; }
@test "JDK 17, ZGC: Tomcat after 30 redeployments" { check_tomcat 17 Z; }
@test "JDK 21, Parallel: Tomcat after 30 redeployments" { check_tomcat 21 Parallel; }
@test "JDK 21, G1: Tomcat after 30 redeployments" { check_tomcat 21 G1; }
@test "JDK 25, G1: Tomcat after 30 redeployments" { check_tomcat 25 G1; }
@test "JDK 25, Shenandoah: Tomcat after 30 redeployments" { check_tomcat 25 Shenandoah; }
@test "JDK 25, generational ZGC: Tomcat after 30 redeployments" { check_tomcat 25 Z; }
@test "JDK 26, G1: Tomcat after 30 redeployments" { check_tomcat 26 G1; }
@test "JDK 26, Shenandoah: Tomcat after 30 redeployments" { check_tomcat 26 Shenandoah; }
@test "JDK 26, generational ZGC: Tomcat after 30 redeployments" { check_tomcat 26 Z; }
@test "JDK 27, G1: Tomcat after 30 redeployments" { check_tomcat 27 G1; }
@test "JDK 27, Shenandoah: Tomcat after 30 redeployments" { check_tomcat 27 Shenandoah; }
@test "JDK 27, generational ZGC: Tomcat after 30 redeployments" { check_tomcat 27 Z; }

@test "JDK 26, G1: an AOT cache" { check_aot_cache 26 G1; }
@test "JDK 26, generational ZGC: an AOT cache" { check_aot_cache 26 Z; }
@test "JDK 27, G1: an AOT cache" { check_aot_cache 27 G1; }
@test "JDK 27, Serial: an AOT cache" { check_aot_cache 27 Serial; }
