"""--report against one reading of the core, for each of the three common collectors."""

import shutil
import statistics
from typing import Iterator

from measure import milliseconds
from results import Row, figure, target
from workload import Core, Workload

ROUNDS = 21


def against_cat(core: Core, collector: str) -> Iterator[Row]:
    reported, read = [], []
    for _ in range(ROUNDS):
        # ext4 writes a file to the disk at once if it replaces another, which a first report does not.
        shutil.rmtree(core.index.parent)
        reported.append(milliseconds(core.report_command))
        read.append(milliseconds(["cat", core.path]))
    report_time, cat_time = statistics.median(reported), statistics.median(read)
    yield figure(f"--report, {collector}", report_time, "ms")
    yield figure(f"cat of the core, {collector}", cat_time, "ms")
    yield target(f"--report / cat, {collector}", report_time / cat_time, "<=", 1.5, "x")


def run(workload: Workload) -> Iterator[Row]:
    yield from against_cat(workload.large, "G1")
    for collector in ("Serial", "Parallel"):
        name = f"population-{collector.lower()}"
        yield from against_cat(workload.core(workload.large_count, name, (), collector), collector)
