"""Time, memory and index size of --report, against jhsdb."""

import re
import sys
import time
from pathlib import Path
from typing import Iterator

from measure import BenchError, median_milliseconds, output, peak_anonymous_bytes, progress
from results import MB, Row, figure, target
from workload import Core, Workload

RUNS = 9
BROWSER = Path(__file__).resolve().parents[2] / "cli" / "browser.py"


def jhsdb_milliseconds(workload: Workload, core: Core) -> float:
    """Times one jhsdb histogram, and checks that both tools saw the same heap."""
    progress(f"running jhsdb on {core}")
    tools = workload.jdk / "bin"
    start = time.perf_counter()
    histogram = output(
        [tools / "jhsdb", "jmap", "--histo", "--exe", tools / "java", "--core", core.path]
    )
    elapsed = time.perf_counter() - start

    rows = re.findall(r"^\d+:\s+(\d+)\s+(\d+)\s+(Population\$\w+)$", histogram, re.MULTILINE)
    theirs = {name: (int(instances), int(size)) for instances, size, name in rows}
    if theirs != core.population:
        raise BenchError(f"jhsdb counts {theirs}, jcoreaddr {core.population}")
    # An inflated heap would loosen the size targets. jhsdb counts fillers too, so may see more.
    total = re.search(r"^Total\s*:\s+\d+\s+(\d+)", histogram, re.MULTILINE)
    if not total or core.used_heap > int(total[1]):
        raise BenchError(f"jcoreaddr's used heap, {core.used_heap}, is above jhsdb's total")
    return elapsed * 1000


def sizes(core: Core) -> Iterator[Row]:
    used = core.used_heap / MB
    index = core.index.stat().st_size / MB
    memory = peak_anonymous_bytes(core.report_command) / MB
    yield figure(f"core file, {core}", core.path.stat().st_size / MB, "MB")
    yield figure(f"used heap, {core}", used, "MB")
    yield target(f"index, {core}", index, "<=", 0.2 * used + 16, "MB")
    yield target(f"peak anonymous memory, {core}", memory, "<=", 0.2 * used + 80, "MB")


def page(core: Core) -> Iterator[Row]:
    path = core.index.with_name("report.html")
    # Two frames, since the first is drawn only after its callback.
    drawn = ("js:new Promise(done => requestAnimationFrame("
             "() => requestAnimationFrame(() => done(performance.now()))))")
    opened = float(output([sys.executable, "-B", BROWSER, path, drawn]))
    yield target(f"report.html, {core}", path.stat().st_size / MB, "<=", 10, "MB")
    yield target("opening it in Chromium", opened, "<=", 2000, "ms")


def run(workload: Workload) -> Iterator[Row]:
    small, large = workload.small, workload.large
    yield from sizes(small)
    yield from sizes(large)
    yield from page(large)

    small_time = median_milliseconds(small.report_command, RUNS)
    large_time = median_milliseconds(large.report_command, RUNS)
    jhsdb_time = jhsdb_milliseconds(workload, large)
    yield figure(f"--report, {small}", small_time, "ms")
    yield figure(f"--report, {large}", large_time, "ms")
    yield figure(f"jhsdb jmap --histo, {large}", jhsdb_time, "ms")
    yield target("jhsdb / --report", jhsdb_time / large_time, ">=", 100, "x")
    yield target("--report, ten times the objects", large_time / small_time, "<=", 12, "x")
