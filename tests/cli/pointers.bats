#!/usr/bin/env bats
# Each way of encoding references and class pointers.

load corpus
load twin

@test "JDK 8: no compressed pointers" {
	check_subject 8 Serial -XX:-UseCompressedOops
	vm_was '.oops.mode == "off" and .header == 16'
}

@test "JDK 17: full oops with compressed class pointers" {
	check_subject 17 Parallel -XX:-UseCompressedOops
	vm_was '.oops.mode == "off" and .header == 12'
}

@test "JDK 11: zero-based oops" {
	check_subject 11 G1 -XX:HeapBaseMinAddress=8g
	vm_was '.oops.mode == "zero-based" and .oops.shift == 3'
}

@test "JDK 8: oops with a base" {
	check_subject 8 G1 -XX:HeapBaseMinAddress=64g
	vm_was '.oops.mode == "based"'
}

@test "JDK 21: oops with a base, 16-byte alignment" {
	check_subject 21 Serial -XX:HeapBaseMinAddress=128g -XX:ObjectAlignmentInBytes=16
	vm_was '.oops.mode == "based" and .oops.shift == 4'
}

@test "JDK 17: 256-byte alignment" {
	check_subject 17 G1 -XX:HeapBaseMinAddress=8g -XX:ObjectAlignmentInBytes=256 \
		-Xms256m -Xmx256m -Xmn128m
	vm_was '.oops.shift == 8'
}

@test "JDK 21: full class pointers, array elements from 24" {
	check_subject 21 G1 -XX:-UseCompressedClassPointers
	vm_was '.oops.compressed and .header == 16'
}

@test "JDK 25: full class pointers, array elements from 20" {
	check_subject 25 Parallel -XX:-UseCompressedClassPointers
	vm_was '.oops.compressed and .header == 16'
}

@test "JDK 25: compact headers" {
	check_subject 25 G1 -XX:+UseCompactObjectHeaders
	vm_was '.oops.compressed and .header == 8'
}

@test "JDK 25: compact headers with full oops, without CDS" {
	check_subject 25 Serial -XX:+UseCompactObjectHeaders -XX:-UseCompressedOops -Xshare:off -- census
	vm_was '.oops.mode == "off" and .header == 8'
}
