"""The commands that resolve addresses: lookup, with its compressed oops, and annotate."""

from itertools import cycle

from analyzer import Analyzer
from truth import Point, Truth
from verdict import Record, Verdict, text_that

SAMPLES_PER_LABEL = 4


def look_up(analyzer: Analyzer, points: list[Point], *options: str) -> list[Record]:
    return analyzer.records("lookup", *options, stdin="".join(f"{p.address:#x}\n" for p in points))


def check_points(analyzer: Analyzer, points: list[Point], verdict: Verdict, *options: str) -> None:
    records = look_up(analyzer, points, *options)
    verdict.match("lookup's count of answers", len(points), len(records))
    for point, record in zip(points, records):
        verdict.match(point.label, {"address": hex(point.address), **point.expect}, record)
        if record["status"] != "exact":
            verdict.require("reason", bool(record.get("reason")), f"is missing from {record}")


def check_compressed_oops(analyzer: Analyzer, truth: Truth, verdict: Verdict) -> None:
    mistakes = [Point("null page", 0, {"kind": "unmapped", "hint": None})]
    if truth.vm["oops"]["compressed"]:
        samples = truth.records["narrow"]
        low, high = (int(sample["narrow"], 16) for sample in samples)
        targets = [{"kind": "object", "address": sample["address"], "object": sample["address"],
                    "class": sample["class"]} for sample in samples]
        check_points(analyzer, [Point("--narrow", value, {**target, "narrow": hex(value)})
                                for value, target in zip((low, high), targets)], verdict, "--narrow")

        hinted = {"kind": "unmapped", "hint": text_that("a hint", lambda text: "oop" in text)}
        mistakes.append(Point("two oops in a word", high << 32 | low,
                              {**hinted, "candidates": targets}))
        mistakes.append(Point("an oop as an address", low, {**hinted, "candidates": targets[:1]}))
    check_points(analyzer, [p for p in mistakes if not truth.is_mapped(p.address)], verdict)


def sample(points: list[Point]) -> list[Point]:
    by_label: dict[str, list[Point]] = {}
    for point in points:
        by_label.setdefault(point.label, []).append(point)
    return [point for group in by_label.values() for point in group[-SAMPLES_PER_LABEL:]]


def check_annotate(analyzer: Analyzer, points: list[Point], verdict: Verdict) -> None:
    data = sample(points)
    code = [point for point in data
            if point.expect.get("kind") in ("compiled", "interpreter", "stub", "native")]
    accesses = list(zip(cycle(code), cycle("RW"), data))
    lines = ["# a comment", *(f"{pc.address:#x}: {access} {target.address:#x}"
                              for pc, access, target in accesses), "#eof"]
    trace = "\n".join(lines) + "\n"

    # The addresses are those of the core's own moment, which a made-up trace cannot show.
    records = analyzer.records("annotate", "--epoch", "0", stdin=trace)
    verdict.match("annotate's count of answers", len(accesses), len(records))
    for number, (record, (pc, access, target)) in enumerate(zip(records, accesses), start=2):
        # After a read of bytecodes, an interpreted access is given that method, as approximate.
        followed = pc.expect["kind"] == "interpreter" and "frames" in record["code"]
        expected = pc.expect | {"status": "approximate"} if followed else pc.expect
        verdict.match("annotate", {"line": number, "access": access, "code": expected,
                                   "data": target.expect}, record)

    annotated = [line.partition("\t") for line in analyzer.text("annotate", stdin=trace).splitlines()]
    verdict.match("annotate's copy of the trace", lines, [line for line, _, _ in annotated])
    for (_, _, labels), (_, _, target) in zip(annotated[1:], accesses):
        name = target.expect.get("field") or target.expect.get("symbol") or ""
        verdict.require("annotate's labels", bool(labels) and name in labels,
                        f"{labels!r} does not name the {target.label} {name}")
