"""Compares jcoreaddr's answers on a folder from corpus/make-core with the truth recorded there.

usage: python3 tests/cli/checker subject|javac|life FOLDER

For the first two, then makes the report, deletes the core, and asks the index the same questions.
For a life, leaves the outcome in FOLDER/outcome.
"""

import gc
import json
import os
import sys
from pathlib import Path

import check_code
import check_heap
import check_life
import check_lookup
import check_vm
from analyzer import Analyzer
from truth import Truth
from verdict import Verdict


def check_subject(analyzer: Analyzer, truth: Truth, verdict: Verdict) -> None:
    points = truth.points + check_heap.points(truth)
    if truth.records["nmethod"]:
        points += check_code.points(truth)
        check_code.check_listing(analyzer, truth, verdict)
    check_lookup.check_points(analyzer, points, verdict)
    check_lookup.check_compressed_oops(analyzer, truth, verdict)
    check_lookup.check_annotate(analyzer, points, verdict)
    check_vm.check_info(analyzer, truth, verdict)
    check_heap.check_histogram(analyzer, truth, verdict)
    check_heap.check_objects(analyzer, truth, verdict)
    check_heap.check_layouts(analyzer, truth, verdict)


def check_index(analyzer: Analyzer, verdict: Verdict) -> None:
    report = analyzer.make_report()
    verdict.require("report.txt", (report / "report.txt").stat().st_size > 0, "is empty")
    analyzer.validate("report", [json.loads((report / "report.json").read_text("utf-8"))])
    analyzer.core.unlink()
    for query, answer in analyzer.answers.items():
        verdict.same_text(f"{query.command} from the index", answer, analyzer.run(report, query))


def main() -> int:
    checks = {"subject": check_subject, "javac": check_heap.check_against_jhsdb}
    if len(sys.argv) != 3 or sys.argv[1] not in (*checks, "life"):
        sys.exit(__doc__)
    gc.disable()  # the records form no cycles, and searching them for some takes a tenth of the time
    folder = Path(sys.argv[2])
    verdict = Verdict()
    analyzer = Analyzer(Path(os.environ["JCOREADDR"]), folder / "core", verdict)
    try:
        if sys.argv[1] == "life":
            (folder / "outcome").write_text(check_life.check_life(analyzer, Truth(folder), verdict))
        else:
            checks[sys.argv[1]](analyzer, Truth(folder), verdict)
            check_index(analyzer, verdict)
    finally:
        print(verdict.summary())
    return 1 if verdict.failures else 0


sys.exit(main())
