"""Checks that a core with its sidecar knows all that either knows alone, in every epoch.

usage: compare_joined.py CORE SIDECAR
"""

import json
import os
import subprocess
import sys
from collections import Counter
from typing import Any, Iterator

Record = dict[str, Any]

# An odd number of words, so that the probes fall on every member of a structure.
STRIDE = 8 * 257
LARGEST_PROBED_SEGMENT = 64 << 20
FACTS = ("class", "field", "method", "member", "thread", "tid", "bci", "compile_id", "symbol", "label")


def run(*words: str, stdin: str = "") -> list[Record]:
    done = subprocess.run([os.environ["JCOREADDR"], *words, "--quiet", "--format", "json"], input=stdin,
                          capture_output=True, text=True, check=False)
    assert done.returncode in (0, 3), done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def probes(core: str) -> str:
    table = subprocess.check_output(["readelf", "-lW", core], text=True)
    segments = [(int(row[2], 16), int(row[4], 16)) for row in map(str.split, table.splitlines())
                if row[:1] == ["LOAD"]]
    return "".join(f"{address:#x}\n" for start, size in segments if size <= LARGEST_PROBED_SEGMENT
                   for address in range(start, start + size, STRIDE))


def losses(alone: list[Record], joined: list[Record]) -> Iterator[str]:
    for known, answer in zip(alone, joined, strict=True):
        lost = [key for key in FACTS if key in known and key not in answer]
        if known["status"] != "unknown" and (lost or answer["status"] == "unknown"):
            yield f"{known['kind']} {known.get('what', '')} loses {lost or 'all'}"


def main(core: str, sidecar: str) -> int:
    addresses = probes(core)
    joined = [core, "--sidecar", sidecar]
    of_core = run("lookup", core, stdin=addresses)
    assert {"method_data", "java_thread", "klass"} <= {answer.get("what") for answer in of_core}
    found = Counter(losses(of_core, run("lookup", *joined, stdin=addresses)))
    for epoch in range(len(run("info", sidecar)[0]["epochs"])):
        then = run("lookup", *joined, "--epoch", str(epoch), stdin=addresses)
        alone = run("lookup", sidecar, "--epoch", str(epoch), stdin=addresses)
        found.update(f"epoch {epoch}: {loss}" for loss in losses(alone, then))
        # Metadata stays where it is for as long as no class is unloaded.
        lasting = [i for i, answer in enumerate(of_core) if answer["kind"] == "metadata"]
        found.update(f"epoch {epoch}: the core's {loss}"
                     for loss in losses([of_core[i] for i in lasting], [then[i] for i in lasting]))
    for loss, count in found.items():
        print(count, loss)
    return 1 if found else 0


sys.exit(main(*sys.argv[1:]))
