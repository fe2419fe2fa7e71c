"""The cores that the benchmarks share, each made and indexed when first needed."""

import json
import os
import zlib
from functools import cached_property
from pathlib import Path
from typing import Any

from measure import BenchError, Command, output, progress

JCOREADDR = Path(os.environ["JCOREADDR"])
CORPUS = Path(os.environ["TOP_SRCDIR"]) / "corpus"
PROGRAM = CORPUS / "bench" / "Population.java"
MARKER_CLASS = "Population$Marker"


def query(*arguments: str | Path) -> list[dict[str, Any]]:
    lines = output([JCOREADDR, *arguments, "--format", "json"]).splitlines()
    if not lines:
        raise BenchError(f"jcoreaddr {arguments[0]} printed nothing")
    return [json.loads(line) for line in lines]


class Core:
    """A core of `count` objects, whose report is known to hold them all."""

    def __init__(self, path: Path, count: int, report: Path) -> None:
        self.path = path
        self.count = count
        self.index = report / "index.jcx"
        self.report_command: Command = [JCOREADDR, path, "--report", "-o", report]
        output(self.report_command)
        self.used_heap: int = query("info", self.index)[0]["heap"]["used"]
        self.population = {
            row["class"]: (row["instances"], row["bytes"])
            for row in query("histo", self.index)
            if row["class"].startswith("Population$") and not row["class"].endswith("[]")
        }
        found = sum(
            instances * (2 if name == "Population$Buffer" else 1)
            for name, (instances, _) in self.population.items()
        )
        if found != count:
            raise BenchError(f"{path} holds {count} objects of Population, but {found} were found")

    def __str__(self) -> str:
        return f"{self.count:,} objects"


class Workload:
    def __init__(self, jdk: Path, large_count: int, cores: Path, scratch: Path) -> None:
        if not (jdk / "bin" / "jhsdb").exists():
            raise BenchError(f"no JDK in {jdk}: run build-aux/install-packages bench")
        self.jdk = jdk
        self.large_count = large_count
        self.cores = cores
        self.scratch = scratch

    @cached_property
    def small(self) -> Core:
        return self.core(self.large_count // 10)

    @cached_property
    def large(self) -> Core:
        return self.core(self.large_count)

    def core(self, count: int, name: str = "population", machine: Command = (),
             collector: str = "G1") -> Core:
        """`machine` holds the options of make-core that choose another JDK or CPU."""
        # A kept core is of no use once the program or the JDK has changed.
        recipe = zlib.crc32(PROGRAM.read_bytes() + (self.jdk / "release").read_bytes())
        folder = self.cores / f"{name}-{count}-{recipe:08x}"
        finished = folder / "finished"
        if not finished.exists():
            progress(f"making a core of {count:,} objects")
            heap = f"-Xmx{32 + count * 56 // 2**20}m"
            recipe_options: Command = ["--jdk", self.jdk, *machine, folder, PROGRAM, heap]
            output([CORPUS / "make-core", *recipe_options, f"-XX:+Use{collector}GC", "--", str(count)])
            finished.touch()
        return Core(folder / "core", count, self.scratch / f"{name}-{count}.report")
