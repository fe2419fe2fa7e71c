"""Turns the results of the matrix into the tables of docs/support.md and tests/matrix/README.md."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from results import Result, case_of

Row = dict[int, list[tuple[str, Result]]]  # by release, each result with its collector


def cell(entries: list[tuple[str, Result]], with_counts: bool) -> str:
    failed = sorted({collector for collector, result in entries if result.status == "failed"})
    passed = [result for _, result in entries if result.status == "passed"]
    if failed:
        return f"**fails**: {', '.join(failed)}" if with_counts else "**fails**"
    if not passed:
        return "not run" if entries else "-"
    if not with_counts:
        return "yes"
    cores = sum((Counter(result.tally or {"exact": 1}) for result in passed), Counter[str]())
    others = [f"{cores[outcome]} {outcome}" for outcome in ("flagged", "short") if cores[outcome]]
    return f"{cores.total()} ({', '.join(others)})" if others else str(cores.total())


def table(title: str, rows: dict[str, Row], with_counts: bool) -> str:
    releases = sorted({release for row in rows.values() for release in row})
    lines = [[title, *map(str, releases)], ["---"] * (len(releases) + 1)]
    for name, row in sorted(rows.items()):
        if with_counts:
            collectors = sorted({collector for entries in row.values() for collector, _ in entries})
            name += f" ({', '.join(collectors)})"
        lines.append([name, *(cell(row.get(release, []), with_counts) for release in releases)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def replace_table(page: Path, name: str, new_table: str) -> Path:
    place = re.compile(rf"(?<=<!-- generated: {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    text, count = place.subn(lambda _: f"\n{new_table}\n", page.read_text("utf-8"))
    if count != 1:
        raise ValueError(f"{page} must have one place for the table of {name}, and has {count}")
    page.write_text(text, "utf-8")
    return page


def rewrite(top: Path, results: list[Result]) -> list[Path]:
    """Writes each table into its page under the top source folder, and gives those pages."""
    collectors: dict[str, Row] = defaultdict(lambda: defaultdict(list))
    situations: dict[str, Row] = defaultdict(lambda: defaultdict(list))
    for result in results:
        if case := case_of(result.name):
            row = situations[case.situation] if case.situation else collectors[case.collector]
            row[case.release].append((case.collector, result))

    return [replace_table(top / "docs/support.md", "collectors",
                          table("Collector", collectors, False)),
            replace_table(top / "tests/matrix/README.md", "situations",
                          table("Situation", situations, True))]
