"""annotate and profile on pinatrace lines, against mawk printing one field of each."""

import subprocess
from pathlib import Path
from typing import Iterator

from measure import BenchError, Command, milliseconds_in_turns, output, peak_anonymous_bytes
from results import MB, Row, figure, target
from workload import CORPUS, JCOREADDR, Workload, query

ROUNDS = 7

# Without this, a trace is first read to learn when the core's VM collected.
ONE_PASS = ("--epoch", "0")


def make_trace(workload: Workload, lines: int, order: str) -> Path:
    index, generator = workload.large.index, workload.scratch / "make_trace"
    if not generator.exists():
        output(["cc", "-O2", "-o", generator, CORPUS / "bench" / "make_trace.c"])
    pcs = [entry["pc"] for code in query("code", index, "--pcs") for entry in code["pcs"]]
    spaces = query("info", index)[0]["heap"]["spaces"]
    parts = [(int(part["start"], 16), int(part["end"], 16)) for space in spaces for part in space["ranges"]]
    start = min(parts)[0]
    # G1 may leave its last objects far above the others, with only free regions between.
    end = max(end for _, end in parts if end <= start + workload.large.used_heap)
    path = workload.scratch / "trace"
    command: Command = [generator, str(lines), str(start), str(end - start), order]
    with path.open("wb") as trace:
        subprocess.run(command, input="\n".join(pcs).encode(), stdout=trace, check=True)
    return path


def against_mawk(name: str, index: Path, trace: Path, least: float | None,
                 *options: str) -> Iterator[Row]:
    names = ("annotate", "profile")
    commands: list[Command] = [[JCOREADDR, command, "--quiet", index, trace, *options]
                               for command in names]
    mawk, *times = milliseconds_in_turns([["mawk", "{print $3}", trace], *commands], ROUNDS)
    yield figure(f"mawk, {name}", mawk, "ms")
    for command, elapsed in zip(names, times):
        yield figure(f"{command}, {name}", elapsed, "ms")
        measure, ratio = f"mawk / {command}, {name}", mawk / elapsed
        yield target(measure, ratio, ">=", least, "x") if least else figure(measure, ratio, "x")


def real_trace(workload: Workload) -> Iterator[Row]:
    """The first accesses of a JVM's start under QEMU, as pinatrace lines."""
    folder = workload.scratch
    agent = f"-agentpath:{JCOREADDR.parent}/libjcoreaddr-agent.so=file={folder}/real.jcs"
    output([CORPUS / "trace" / "qemu-trace", folder / "real.csv", workload.jdk / "bin" / "java",
            "-XX:+UseSerialGC", "-Xmx64m", agent, "-version"])
    convert = f'NR > 1 {{print $1 ": " $2 " " $4}} NR > {workload.large_count} {{exit}}'
    with (folder / "trace").open("wb") as trace:
        subprocess.run(["mawk", "-F,", convert, folder / "real.csv"], stdout=trace, check=True)
    (folder / "real.csv").unlink()
    output([JCOREADDR, folder / "real.jcs", "--report", "-o", folder / "real"])
    yield from against_mawk("a real trace", folder / "real", folder / "trace", None)


def run(workload: Workload) -> Iterator[Row]:
    index, lines = workload.large.index, workload.large_count
    memory = []
    for count in (lines // 10, lines):
        trace = make_trace(workload, count, "walk")
        annotate: Command = [JCOREADDR, "annotate", "--quiet", index, trace, *ONE_PASS]
        memory.append(peak_anonymous_bytes(annotate) / MB)
    rows = query("profile", index, trace, "--by", "kind")
    if sum(row["accesses"] for row in rows) != lines or rows[0]["share"] < 0.9:
        raise BenchError(f"the accesses do not add up, or miss the objects: {rows}")
    yield from against_mawk("a walk through the heap", index, trace, 2, *ONE_PASS)
    yield from against_mawk("the walk, dated by a first pass", index, trace, None)
    yield figure(f"anonymous memory of annotate, {lines // 10:,} lines", memory[0], "MB")
    yield target(f"the same, {lines:,} lines", memory[1], "<=", 1.1 * memory[0], "MB")
    yield from against_mawk("random addresses", index, make_trace(workload, lines, "random"), None,
                            *ONE_PASS)
    yield from real_trace(workload)
    trace.unlink()
