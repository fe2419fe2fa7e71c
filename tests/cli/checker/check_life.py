"""Holds a core of a JVM that has lived to what it counted itself: corpus/make-life, or Tomcat."""

import json
import subprocess
from typing import NamedTuple

from analyzer import Analyzer
from check_heap import FIRST_WITH_FILLER_CLASSES, totals_by_class
from truth import Truth, type_name, without_address
from verdict import Record, Verdict

PARTIAL = 3

# Before it, JVMTI gives the size of a mirror's Klass as that of the mirror.
FIRST_WITH_SIZES_OF_MIRRORS = 9

# The JVM's own threads may wake between its census and the core.
MAX_ALLOCATED_LATER = 500

MAX_FLAGGED = 100


class Answer(NamedTuple):
    records: list[Record]
    partial: bool
    stderr: str


def ask(analyzer: Analyzer, verdict: Verdict, command: str, *arguments: str, stdin: str = "") -> Answer:
    words = [str(analyzer.program), command, str(analyzer.core), *arguments, "--format", "json"]
    done = subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8", timeout=300,
                          check=False)
    print(done.stderr, end="")
    partial = done.returncode == PARTIAL
    verdict.require(f"exit status of {command}", done.returncode == 0 or (partial and bool(done.stderr)),
                    f"{done.returncode}: {done.stderr:.1000}")
    records = ([json.loads(done.stdout or "{}")] if command in ("info", "verify")
               else [json.loads(line) for line in done.stdout.splitlines()])
    return Answer(records, partial, done.stderr)


def totals(answer: Answer) -> dict[str, list[int]]:
    return totals_by_class((without_address(row["class"]), row["instances"], row["bytes"])
                           for row in answer.records)


def check_tallies(topic: str, answer: Answer, most: str, truth: Truth, verdict: Verdict) -> bool:
    """Each count is at least what the program holds, and at most its `most`. True if one is short."""
    found = totals(answer)
    short = False
    for tally in truth.records["tally"]:
        count, size = found.get(without_address(tally["class"]), [0, 0])
        short |= count < tally["held"]
        verdict.require(topic, size == count * tally["size"] and count <= tally[most]
                        and (count >= tally["held"] or answer.partial),
                        f"{count} instances in {size} bytes, for {tally}")
    return short


def check_census(histogram: Answer, info: Record, truth: Truth, verdict: Verdict) -> bool:
    """True if a count is short, which a partial result may be by a few objects."""
    census = totals_by_class((without_address(type_name(row["class"])), row["instances"], row["bytes"])
                             for row in truth.records["census"] if "/vm/Filler" not in row["class"])
    if info["jdk"]["feature"] < FIRST_WITH_FILLER_CLASSES:
        del census["int[]"]  # the census plugs each open TLAB with one
    found = totals(histogram)
    verdict.require("census", len(census) > 100, f"has only {len(census)} classes")
    # Without this flag, G1 shows JVMTI even the objects that its marks call dead, which we leave out.
    shows_dead = info["gc"] == "G1" and any(
        (flag["name"], flag["value"]) == ("ClassUnloadingWithConcurrentMark", "false") for flag in info["flags"])
    missing = 0 if shows_dead else sum(max(0, count - found.get(name, [0])[0]) for name, (count, _) in census.items())
    if histogram.partial and 0 < missing <= MAX_FLAGGED:
        return True
    for name, (count, size) in census.items():
        ours = found.get(name, [0, 0])
        fits = ours[0] <= count + MAX_ALLOCATED_LATER if shows_dead else ours[0] >= count and ours[1] >= size
        verdict.require("histo against JVMTI", fits, f"{name}: {ours}, not {[count, size]}")
    # The other collectors keep from JVMTI some or all of the unreachable objects, which we count.
    if info["gc"] in ("Serial", "Parallel", "Epsilon", "CMS"):
        surplus = sum(found.get(name, [0])[0] - count for name, (count, _) in census.items())
        verdict.require("histo against JVMTI", surplus <= MAX_ALLOCATED_LATER, f"{surplus} more objects")
    return False


def check_samples(analyzer: Analyzer, info: Record, truth: Truth, verdict: Verdict) -> None:
    samples = truth.records["sample"]
    answer = ask(analyzer, verdict, "lookup", stdin="".join(f"{each['address']}\n" for each in samples))
    verdict.require("lookup", len(answer.records) == len(samples) > 0, f"{len(answer.records)} answers")
    for sample, found in zip(samples, answer.records):
        expected = {"status": "exact", "kind": "object", "offset": 0, "size": sample["size"],
                    "class": without_address(type_name(sample["class"]))}
        if expected["class"] == "java.lang.Class" and info["jdk"]["feature"] < FIRST_WITH_SIZES_OF_MIRRORS:
            del expected["size"]
        verdict.match("lookup", expected, {**found, "class": without_address(found.get("class", ""))})


def check_life(analyzer: Analyzer, truth: Truth, verdict: Verdict) -> str:
    """Gives the outcome, as check_known_counts in tests/cli/corpus.bash does."""
    idle = bool(truth.records["sample"])
    info = ask(analyzer, verdict, "info").records[0]
    histogram = ask(analyzer, verdict, "histo")
    short = check_tallies("histo", histogram, "made", truth, verdict)
    verdict.require("histo", len(histogram.records) > 100 or histogram.partial, "has too few classes")

    live = ask(analyzer, verdict, "histo", "--live")
    exact_roots = not live.partial and "may be dead" not in live.stderr
    check_tallies("histo --live", live, "held" if exact_roots else "made", truth, verdict)

    verification = ask(analyzer, verdict, "verify")
    checked = verification.records[0]
    verdict.match("verify", {"findings": []}, checked)
    # Tomcat's classes have custom loaders, and these two collectors may keep no marks. What only the
    # C heap then leads to may be left of an unloaded class, and is flagged (docs/architecture.md).
    in_doubt = (histogram.partial and not truth.records["tally"] and info["gc"] in ("Shenandoah", "ZGC")
                and info["heap"]["unparsed"] == 0)
    if idle:
        verdict.require("an idle JVM", in_doubt or not (histogram.stderr or live.partial or verification.partial),
                        "is not read whole")
        verdict.match("verify", {"objects": sum(row["instances"] for row in histogram.records)}, checked)
        check_samples(analyzer, info, truth, verdict)
    if truth.records["census"]:
        short |= check_census(histogram, info, truth, verdict)
    return "short" if short else "flagged" if histogram.partial else "exact"
