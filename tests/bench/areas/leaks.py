"""Time and memory of leaks, on many objects and on one long list.

BENCH=leaks BENCH_OBJECTS=100000000 runs it on 100 million objects.
"""

from pathlib import Path
from typing import Iterator

from measure import BenchError, Command, milliseconds, milliseconds_in_turns, output, peak_anonymous_bytes
from results import MB, Row, figure, target
from workload import CORPUS, JCOREADDR, Workload, query

ROUNDS = 5
LIST_LENGTH = 10_000_000


def leaks_command(core: Path, program: str) -> Command:
    """The command, once it is known to blame that program for nearly all of the heap."""
    suspects = [row for row in query("leaks", core) if row["class"].startswith(f"{program}$")]
    if sum(row["share"] for row in suspects) < 0.8:
        raise BenchError(f"leaks does not find the objects of {program} in {core}")
    return [JCOREADDR, "leaks", "--quiet", core]


def memory_row(name: str, core: Path, command: Command) -> Row:
    counts = query("verify", core)[0]
    allowed = 32 * counts["objects"] + 4 * counts["references"]
    return target(f"its anonymous memory, {name}", peak_anonymous_bytes(command) / MB, "<=", allowed / MB, "MB")


def population(workload: Workload) -> Iterator[Row]:
    core = workload.large
    leaks = leaks_command(core.path, "Population")
    searched, read = milliseconds_in_turns([leaks, ["cat", core.path]], ROUNDS)
    yield figure(f"leaks, {core}", searched, "ms")
    yield target("leaks / cat", searched / read, "<=", 30, "x")
    yield memory_row(str(core), core.path, leaks)


def long_list(workload: Workload) -> Iterator[Row]:
    core, count = workload.scratch / "deep" / "core", min(workload.large_count, LIST_LENGTH)
    output([CORPUS / "make-core", "--jdk", workload.jdk, core.parent, CORPUS / "bench" / "LongList.java",
            "-XX:+UseSerialGC", f"-Xmx{64 + count * 40 // 2**20}m", "--", str(count)])
    if query("dominators", core, "LongList.first", "--limit", "0")[0]["dominated"] != count:
        raise BenchError(f"the head of the list does not dominate {count} objects")
    leaks = leaks_command(core, "LongList")
    yield figure(f"leaks, a list of {count:,}", milliseconds(leaks), "ms")
    yield memory_row("the list", core, leaks)
    core.unlink()


def run(workload: Workload) -> Iterator[Row]:
    yield from population(workload)
    yield from long_list(workload)
