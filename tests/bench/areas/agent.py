"""What the agent costs its JVM, and what many epochs cost the analyzer."""

import random
import re
import statistics
from pathlib import Path
from typing import Iterator

from measure import (BenchError, Command, cpu_milliseconds_together, median_milliseconds,
                     output, peak_anonymous_bytes, progress)
from results import MB, Row, figure, target
from workload import CORPUS, JCOREADDR, Workload, query

AGENT = JCOREADDR.parent / "libjcoreaddr-agent.so"
PAIRS = 24
EPOCHS = 200
TRACE_LINES = 4_000_000


def agent_option(sidecar: Path, options: str = "") -> str:
    return f"-agentpath:{AGENT}=file={sidecar}{options}"


def mean_cost(pairs: list[list[float]]) -> tuple[float, float]:
    """In percent, with its standard error."""
    costs = [100 * (with_agent / plain - 1) for plain, with_agent in pairs]
    return statistics.mean(costs), statistics.stdev(costs) / len(costs) ** 0.5


def build_empty_agent(workload: Workload) -> Path:
    library, include = workload.scratch / "libempty.so", workload.jdk / "include"
    output(["cc", "-O2", "-shared", "-fPIC", "-isystem", include, "-isystem", include / "linux",
            "-o", library, CORPUS / "bench" / "empty_agent.c"])
    return library


def javac_overhead(workload: Workload) -> Iterator[Row]:
    progress("timing javac with the agent, an empty one and none")
    sources = workload.scratch / "sources"
    sources.mkdir()
    program = (CORPUS / "java" / "Json.java").read_text()
    for copy in range(1500):
        (sources / f"Json{copy}.java").write_text(program.replace("Json", f"Json{copy}")
                                                  .replace("Vm.write", "System.out.println"))
    compiler: Command = [workload.jdk / "bin" / "javac", *sorted(sources.iterdir())]
    agent = "-J" + agent_option(workload.scratch / "javac.jcs", ",heap=off")
    empty = f"-J-agentpath:{build_empty_agent(workload)}"
    javac: Command = [*compiler, "-d", workload.scratch / "classes"]
    twin: Command = [*compiler, "-d", workload.scratch / "other"]
    cpu_milliseconds_together([javac, twin])

    def cost_over(base: list[str], option: str, pairs: int) -> tuple[float, float]:
        # Runs in turn differ by more than the target. The folders swap, in case one is slower.
        return mean_cost([cpu_milliseconds_together([[*one, *base], [*other, option]])
                          for one, other in [(javac, twin), (twin, javac)] * (pairs // 2)])

    cost, error = cost_over([empty], agent, PAIRS)
    yield target("javac with heap=off over an empty agent, CPU time", cost, "<=", 2, "%")
    yield figure("its standard error", error, "%")
    cost, error = cost_over([], empty, PAIRS // 3)
    yield figure("javac with the empty agent over none, CPU time", cost, "%")
    yield figure("its standard error, for the empty agent", error, "%")


def record(workload: Workload, name: str, objects: int, pauses: int, options: str = "") -> Path:
    """Leaves the JVM's log of its pauses beside the sidecar."""
    sidecar = workload.scratch / f"{name}.jcs"
    output([workload.jdk / "bin" / "java", "-XX:+UseSerialGC", "-Xmn16m",
            f"-Xms{64 + objects * 32 // 2**20}m", agent_option(sidecar, options),
            f"-Xlog:safepoint:file={sidecar}.log", "-cp", workload.scratch, "Pauses",
            str(objects), str(pauses)])
    return sidecar


def last_pause_nanoseconds(sidecar: Path, count: int) -> float:
    pauses = re.findall(r'"GenCollectForAllocation".*At safepoint: (\d+)',
                        Path(f"{sidecar}.log").read_text())
    return float(statistics.median(map(int, pauses[-count:])))


def snapshot_cost(workload: Workload) -> Iterator[Row]:
    objects, pauses = workload.large_count, 9
    heap_off = record(workload, "off", objects, pauses, ",heap=off")
    many = record(workload, "many", objects, pauses)
    few = record(workload, "few", objects, 0)
    if query("info", many)[0]["heap"]["objects"] < objects:
        raise BenchError("the last snapshot lacks objects")
    time = last_pause_nanoseconds(many, pauses) - last_pause_nanoseconds(heap_off, pauses)
    yield target(f"a snapshot of {objects:,} objects, each", time / objects, "<=", 30, "ns")
    # The heap grows over several pauses, so this is more than one snapshot.
    stored = few.stat().st_size - heap_off.stat().st_size
    yield target("its size, each", stored / objects, "<=", 2, "B")
    again = (many.stat().st_size - few.stat().st_size) / pauses
    yield figure("one more snapshot of the same heap", again / 1000, "kB")


def write_trace(path: Path, sidecar: Path, epochs: int) -> None:
    """Random accesses to the kept objects, spread by their timestamps over the last epochs."""
    info = query("info", sidecar)[0]
    old = next(space for space in info["heap"]["spaces"] if space["name"] == "old")
    start, choose = int(old["ranges"][0]["start"], 16), random.Random(1)
    with path.open("w") as trace:
        trace.write("time,access,addr\n")
        for epoch in info["epochs"][-epochs:]:
            trace.writelines(f"{epoch['start_ns']},R,{start + choose.randrange(old['used']):#x}\n"
                             for _ in range(TRACE_LINES // epochs))


def epoch_cost(workload: Workload) -> Iterator[Row]:
    times, memory = [], []
    for epochs in (1, EPOCHS):
        sidecar = record(workload, "epochs", workload.large_count // 10, epochs)
        trace = workload.scratch / "epochs.csv"
        write_trace(trace, sidecar, epochs)
        rows = query("profile", sidecar, trace, "--by", "kind")
        if rows[0]["kind"] != "object" or sum(row["accesses"] for row in rows) != TRACE_LINES:
            raise BenchError(f"the accesses did not resolve to objects: {rows}")
        command: Command = [JCOREADDR, "annotate", "--quiet", sidecar, trace]
        times.append(median_milliseconds(command, runs=5))
        memory.append(peak_anonymous_bytes(command) / MB)
    yield target(f"annotate across {EPOCHS} epochs / within one", times[1] / times[0], "<=", 2, "x")
    yield figure("its anonymous memory, one epoch", memory[0], "MB")
    yield target(f"its anonymous memory, {EPOCHS} epochs", memory[1], "<=", 1.1 * memory[0], "MB")


def run(workload: Workload) -> Iterator[Row]:
    output([workload.jdk / "bin" / "javac", "-d", workload.scratch, CORPUS / "bench" / "Pauses.java"])
    yield from snapshot_cost(workload)
    yield from epoch_cost(workload)
    yield from javac_overhead(workload)
