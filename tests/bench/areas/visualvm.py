"""leaks on a core, against VisualVM's heap library computing retained sizes from a finished dump."""

import json
import shutil
import time
from pathlib import Path
from typing import Iterator

from measure import BenchError, median_milliseconds, output, progress
from results import Row, figure, target
from workload import CORPUS, JCOREADDR, Workload, query

LIBRARY = Path("/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")
RUNS = 3


def run(workload: Workload) -> Iterator[Row]:
    if not LIBRARY.exists():
        raise BenchError("VisualVM is not installed: run build-aux/install-packages bench")
    core, tools, folder = workload.large, workload.jdk / "bin", workload.scratch / "visualvm"
    output([tools / "javac", "-cp", LIBRARY, "-d", folder, CORPUS / "hprof" / "ReadRetained.java"])
    output([JCOREADDR, "export", "hprof", core.path, "-o", folder / "dump.hprof"])
    progress(f"running VisualVM's library on {core}")
    start = time.perf_counter()
    largest = json.loads(output([tools / "java", "-cp", f"{LIBRARY}:{folder}", "ReadRetained", folder / "dump.hprof"]))
    theirs = 1000 * (time.perf_counter() - start)
    shutil.rmtree(folder)
    retained = query("dominators", core.path, largest["object"], "--limit", "0")[0]["retained"]
    if not 0.98 < largest["retained"] / retained < 1.02:
        raise BenchError(f"VisualVM's largest object retains {largest['retained']} bytes, but {retained} here")
    ours = median_milliseconds([JCOREADDR, "leaks", "--quiet", core.path], RUNS)
    yield figure("VisualVM's retained sizes", theirs, "ms")
    yield target("VisualVM / leaks", theirs / ours, ">=", 20, "x")
