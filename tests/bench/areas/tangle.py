"""The commands that follow every reference, on a heap whose references lead anywhere."""

from pathlib import Path
from typing import Iterator

from areas.leaks import leaks_command, memory_row
from measure import BenchError, Command, milliseconds_in_turns, output, progress
from results import Row, figure, target
from workload import CORPUS, JCOREADDR, Workload, query

ROUNDS = 5
COMMANDS: dict[str, Command] = {
    "histo --live": ["histo", "--live"],
    "verify": ["verify"],
    "export hprof": ["export", "hprof", "-o", "/dev/null"],
}


def make_core(workload: Workload, count: int) -> Path:
    """Eden holds all of the objects, since a collection would move them next to their referrers."""
    progress(f"making a core of {count:,} objects with random references")
    core, eden = workload.scratch / f"tangle-{count}" / "core", 32 + count * 40 // 2**20
    output([CORPUS / "make-core", "--jdk", workload.jdk, core.parent, CORPUS / "bench" / "Tangle.java",
            "-XX:+UseSerialGC", "-XX:SurvivorRatio=1000", f"-Xmn{eden}m", f"-Xms{eden + 32}m", f"-Xmx{eden + 32}m",
            "--", str(count)])
    live = {row["class"]: row["instances"] for row in query("histo", core, "--live")}
    if live["Tangle$Node"] + live["Tangle$Wide"] != count:
        raise BenchError(f"{core} holds {count} live nodes, but another number was found")
    return core


def run(workload: Workload) -> Iterator[Row]:
    small, large = (make_core(workload, count) for count in (workload.large_count // 10, workload.large_count))
    for name, words in COMMANDS.items():
        brief, long = milliseconds_in_turns([[JCOREADDR, *words, "--quiet", core] for core in (small, large)], ROUNDS)
        yield figure(f"{name}, random references", long, "ms")
        yield target(f"{name}, ten times the objects", long / brief, "<=", 12, "x")
    leaks = leaks_command(large, "Tangle")
    searched, read = milliseconds_in_turns([leaks, ["cat", large]], ROUNDS)
    yield figure("leaks, random references", searched, "ms")
    yield figure("leaks / cat, random references", searched / read, "x")
    yield memory_row("random references", large, leaks)
    for core in (small, large):
        core.unlink()
