"""Runs jcoreaddr, holds its JSON to the schemas, and remembers each answer for the index test."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

import schemas
from verdict import Record, Verdict


class Query(NamedTuple):
    command: str
    arguments: tuple[str, ...]
    stdin: str


class Analyzer:
    def __init__(self, program: Path, core: Path, verdict: Verdict) -> None:
        self.program = program
        self.core = core
        self.verdict = verdict
        self.answers: dict[Query, str] = {}

    def run(self, source: Path, query: Query) -> str:
        """Every core of the corpus is healthy, so any exit status but 0 is a failure."""
        words = [str(self.program), query.command, str(source), *query.arguments]
        done = subprocess.run(words, input=query.stdin, capture_output=True, encoding="utf-8",
                              timeout=120, check=False)
        self.verdict.require("exit status", done.returncode == 0,
                             f"{done.returncode} from {' '.join(words):.200}: {done.stderr:.3000}")
        return done.stdout

    def text(self, command: str, *arguments: str, stdin: str = "") -> str:
        query = Query(command, arguments, stdin)
        if query not in self.answers:
            self.answers[query] = self.run(self.core, query)
        return self.answers[query]

    def records(self, command: str, *arguments: str, stdin: str = "") -> list[Record]:
        output = self.text(command, *arguments, "--format", "json", stdin=stdin)
        if command in ("info", "layout"):
            records = [json.loads(output or "{}")]
        else:
            records = [json.loads(line) for line in output.splitlines()]
        self.validate("address" if command == "lookup" else command, records)
        return records

    def make_report(self) -> Path:
        subprocess.run([self.program, self.core, "--report"], stdout=subprocess.DEVNULL,
                       timeout=120, check=True)
        return self.core.with_name(self.core.name + ".report")

    def validate(self, schema: str, records: list[Record]) -> None:
        complaint = schemas.first_violation(schema, records, schemas.shape)
        self.verdict.require(f"schema {schema}", not complaint, complaint)
