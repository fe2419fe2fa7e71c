"""Runs tests/matrix, and the tests in tests/cli that are named for a release and a collector.

    TRIES   cores for each busy case of tests/matrix (default: 20)
    MATRIX  a regular expression; runs only the tests whose "FOLDER/FILE.bats NAME" it matches
    JOBS    tests at a time (default: 2)

The TAP and results.json go to matrix-results in the build folder. A filtered run replaces only its
own results there. Once every test has a result, the tables in docs/support.md and
tests/matrix/README.md are rewritten.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import tables
from results import Result, case_of, parse_tap

TESTS = Path(__file__).resolve().parents[1]
OUTPUT = Path("matrix-results")


class Batch(NamedTuple):
    """One run of bats, which cannot run tests side by side without GNU parallel."""

    file: Path
    release: int
    names: list[str]


def key(file: Path, name: str) -> str:
    return f"{file.relative_to(TESTS)} {name}"


def list_tests() -> list[tuple[Path, str]]:
    return [(file, name) for folder in ("matrix", "cli")
            for file in sorted((TESTS / folder).glob("*.bats"))
            for name in re.findall(r'^@test "(.*?)" \{', file.read_text("utf-8"), re.MULTILINE)
            if folder == "matrix" or case_of(name)]


def batches(tests: list[tuple[Path, str]]) -> list[Batch]:
    groups: dict[tuple[Path, int], list[str]] = {}
    for file, name in tests:
        case = case_of(name)
        if not case:
            print(f"not in the tables, for its name: {key(file, name)}", file=sys.stderr)
        groups.setdefault((file, case.release if case else 0), []).append(name)
    return [Batch(file, release, names) for (file, release), names in groups.items()]


def run(batch: Batch) -> dict[str, Result]:
    folder = batch.file.parent.name
    tries = (os.environ.get("TRIES") or "20") if folder == "matrix" else "1"
    pattern = "|".join(re.sub(r"[][\\.*+?^$(){}|]", r"\\\g<0>", name) for name in batch.names)
    tap = subprocess.run(["bats", "--tap", "--filter", f"^({pattern})$", batch.file],
                         env={**os.environ, "TRIES": tries}, stdout=subprocess.PIPE,
                         stderr=subprocess.STDOUT, encoding="utf-8", errors="replace",
                         check=False).stdout
    log = OUTPUT / f"{folder}-{batch.file.stem}-{batch.release}.tap"
    log.write_text(tap, "utf-8")
    results = {key(batch.file, result.name): result for result in parse_tap(tap, batch.names)}
    for name, result in results.items():
        detail = f"(see {log})" if result.status == "failed" else result.tally or ""
        print(f"{result.status}: {name} {detail}", flush=True)
    return results


def main() -> int:
    tests = list_tests()
    wanted = os.environ.get("MATRIX", "")
    chosen = [test for test in tests if re.search(wanted, key(*test))]
    if not chosen:
        sys.exit(f"no test matches MATRIX={wanted}")
    OUTPUT.mkdir(exist_ok=True)
    store = OUTPUT / "results.json"
    earlier = json.loads(store.read_text("utf-8")) if wanted and store.exists() else {}
    known = {name: Result(*fields) for name, fields in earlier.items()}
    fresh: dict[str, Result] = {}
    with ThreadPoolExecutor(int(os.environ.get("JOBS") or 2)) as pool:
        for results in pool.map(run, batches(chosen)):
            fresh |= results
            known |= results
            store.write_text(json.dumps(known), "utf-8")

    if all(key(*test) in known for test in tests):
        for page in tables.rewrite(TESTS.parent, [known[key(*test)] for test in tests]):
            print(f"rewrote {page.relative_to(TESTS.parent)}")

    statuses = [result.status for result in fresh.values()]
    print(", ".join(f"{statuses.count(each)} {each}" for each in ("passed", "failed", "skipped")))
    return 1 if "failed" in statuses else 0


if __name__ == "__main__":
    sys.exit(main())
