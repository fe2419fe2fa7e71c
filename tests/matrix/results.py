"""The outcome of each test of the matrix, from the TAP that bats prints."""

import re
from typing import NamedTuple

NAME = re.compile(r"(?:(\w+): )?JDK (\d+), "
                  r"([^:]*\b(?:Serial|Parallel|G1|Epsilon|CMS|Shenandoah|ZGC)\b[^:]*)(?:: (.+))?")
VERDICT = re.compile(r"(ok|not ok) \d+ (.*?)( # skip.*)?")


class Case(NamedTuple):
    release: int
    collector: str
    situation: str  # empty for the plain check of a release and collector


class Result(NamedTuple):
    name: str
    status: str  # passed, failed or skipped
    tally: dict[str, int]  # cores by outcome; see check_known_counts in tests/cli/corpus.bash


def case_of(name: str) -> Case | None:
    """A name may start with a platform, as in "AArch64: JDK 21, G1", which is part of the situation."""
    match = NAME.fullmatch(name)
    if not match:
        return None
    return Case(int(match[2]), match[3], ": ".join(filter(None, (match[1], match[4]))))


def parse_tap(tap: str, names: list[str]) -> list[Result]:
    """A test prints its tallies before its verdict. One without a verdict has failed."""
    results = {name: Result(name, "failed", {}) for name in names}
    tally: dict[str, int] = {}
    for line in tap.splitlines():
        if line.startswith("# tally:"):
            for outcome, count in re.findall(r"(\w+)=(\d+)", line):
                tally[outcome] = tally.get(outcome, 0) + int(count)
        elif match := VERDICT.fullmatch(line):
            status = "failed" if match[1] != "ok" else "skipped" if match[3] else "passed"
            results[match[2]] = Result(match[2], status, tally)
            tally = {}
    return list(results.values())
