"""usage: check_memory.py FOLDER [INPUT]

Holds `memory` and `lookup` to what the JVM of corpus/memory/Native.java recorded in FOLDER.
"""
import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

KIB = 1024
PT_LOAD, PT_NOTE, NT_FILE = 1, 4, 0x46494C45
folder = Path(sys.argv[1])
source = sys.argv[2] if len(sys.argv) > 2 else folder / "core"
truth = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
failures = []


def ask(command, *arguments):
    result = subprocess.run([os.environ["JCOREADDR"], command, source, *arguments, "--format", "json"],
                            stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in result.stdout.splitlines()]


def expect(what, got, wanted, slack=0):
    if abs(got - wanted) > slack:
        failures.append(f"{what}: {got}, not {wanted}")


def files_of(notes):
    while notes:
        name_size, size, kind = struct.unpack_from("<III", notes)
        start = 12 + (name_size + 3) // 4 * 4
        if kind == NT_FILE:
            count, = struct.unpack_from("<Q", notes, start)
            return [struct.unpack_from("<QQ", notes, start + 16 + 24 * i) for i in range(count)]
        notes = notes[start + (size + 3) // 4 * 4:]
    return []


def mapped_bytes():
    """The union of the core's segments and of its list of files, which gcore gives no segments."""
    ranges = []
    with open(folder / "core", "rb") as core:
        table, count = struct.unpack("<32xQ16xH", core.read(58))
        core.seek(table)
        for kind, offset, start, held, size in list(struct.iter_unpack("<I4xQQ8xQQ8x", core.read(56 * count))):
            if kind == PT_LOAD:
                ranges.append((start, start + size))
            elif kind == PT_NOTE:
                core.seek(offset)
                ranges += files_of(memoryview(core.read(held)))
    total = covered = 0
    for start, end in sorted(ranges):
        total += max(end, covered) - max(start, covered)
        covered = max(covered, end)
    return total


def check_totals(totals):
    expect("all that is reserved", sum(total["reserved"] for total in totals.values()), mapped_bytes())
    for name, total in totals.items():
        if total["status"] != "exact" or not (total["used"] or 0) <= total["committed"] <= total["reserved"]:
            failures.append(f"{name}: {total}")
    pools = {record["name"]: record for record in truth if record.get("record") == "buffer_pool"}
    for name in "direct", "mapped":
        expect(f"{name} buffers", totals[f"{name}_buffers"]["count"], pools[name]["count"])
        expect(f"{name} capacity", totals[f"{name}_buffers"]["used"], pools[name]["capacity"])
    # mallinfo2 counts the chunks in threads' caches as used.
    info, = (record for record in truth if record.get("record") == "mallinfo")
    cached = totals["malloc_free"]["cached"]
    expect("malloc's free bytes", totals["malloc_free"]["reserved"] - cached, info["fordblks"])
    expect("malloc's used bytes", totals["malloc_used"]["used"] + totals["direct_buffers"]["reserved"] + cached,
           info["uordblks"] + info["hblkhd"])


def check_points():
    points = [record for record in truth if "expect" in record]
    assert len(points) > 40
    for point, answer in zip(points, ask("lookup", *(point["address"] for point in points)), strict=True):
        if any(answer.get(key) != value for key, value in point["expect"].items()):
            failures.append(f"{point}: {answer}")


def check_tracking(totals):
    report = (folder / "tracking.txt").read_text()
    if not report:
        return
    ours = {row["category"]: row for row in ask("memory", "--nmt")}
    sections = re.findall(r"^- *(\S.*?) \(reserved=(\d+)KB, committed=(\d+)KB(.*?)(?=^-|\Z)", report, re.M | re.S)
    assert len(sections) > 8
    tables = 0
    for name, reserved, committed, details in sections:
        row = ours.get(name, {"reserved": 0, "committed": 0, "malloc": 0, "status": "exact"})
        mappings = re.search(r"\((?:mmap|stack): reserved=(\d+)KB, committed=(\d+)KB", details)
        mapped = [int(size) * KIB for size in mappings.groups()] if mappings else [0, 0]
        expect(f"{name}, reserved by mappings", row["reserved"] - row["malloc"], mapped[0], KIB)
        # The JVM loads a few classes and compiles a little after it has printed the summary.
        if name not in ("Arena Chunk", "Compiler"):
            expect(f"{name}, reserved", row["reserved"], int(reserved) * KIB, 200 * KIB)
            expect(f"{name}, committed", row["committed"], int(committed) * KIB, 400 * KIB)
        if name == "Java Heap":
            expect("the committed heap", totals["java_heap"]["committed"], mapped[1])
        # JDK 8 gives no category to the tables of CMS.
        if name == "GC" or name == "Unknown" and mapped[1]:
            tables += mapped[0]
    # Only small tables may be left to "other".
    expect("the collector's tables", totals["gc"]["reserved"], tables, tables // 20 + 256 * KIB)


totals = {total["category"]: total for total in ask("memory")}
check_totals(totals)
check_points()
check_tracking(totals)
sys.exit("\n".join(failures) or None)
