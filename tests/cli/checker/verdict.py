"""Collects failed comparisons, so that one core shows all of its faults."""

import json
from collections import defaultdict
from itertools import zip_longest
from typing import Any, Callable

Record = dict[str, Any]

EXAMPLES_SHOWN = 3


class Like:
    """An expected value that is given by a test. None stands for a key that is left out."""

    def __init__(self, description: str, accepts: Callable[[Any], bool]) -> None:
        self.description = description
        self.accepts = accepts

    def __repr__(self) -> str:
        return f"<{self.description}>"


def one_of(*values: Any) -> Like:
    return Like(f"one of {values}", lambda actual: any(not difference(v, actual) for v in values))


def text_that(description: str, accepts: Callable[[str], bool]) -> Like:
    return Like(description, lambda value: isinstance(value, str) and accepts(value))


def ending_in(suffix: str) -> Like:
    return text_that(f"ends in {suffix}", lambda text: text.endswith(suffix))


def address_in(start: int, end: int) -> Like:
    return text_that(f"in [{start:#x}, {end:#x})", lambda text: start <= int(text, 16) < end)


def difference(expected: Any, actual: Any, path: str = "") -> str | None:
    """Describes the first mismatch. Objects may have more keys than expected; lists may not."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        parts = [(value, actual.get(key), f"{path}.{key}") for key, value in expected.items()
                 if value != actual.get(key)]
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        parts = [(value, actual[i], f"{path}[{i}]") for i, value in enumerate(expected)]
    elif expected.accepts(actual) if isinstance(expected, Like) else expected == actual:
        return None
    else:
        return f"{path or 'value'} is {actual!r}, not {expected!r}"
    return next(filter(None, (difference(*part) for part in parts)), None)


class Verdict:
    def __init__(self) -> None:
        self.comparisons = 0
        self.failures: dict[str, list[str]] = defaultdict(list)

    def require(self, topic: str, holds: bool, complaint: str) -> None:
        self.comparisons += 1
        if not holds:
            self.failures[topic].append(complaint)

    def match(self, topic: str, expected: Any, actual: Any) -> None:
        found = difference(expected, actual)
        self.require(topic, not found, f"{found:.400} in {json.dumps(actual):.500}" if found else "")

    def same_text(self, topic: str, expected: str, actual: str) -> None:
        pairs = zip_longest(expected.splitlines(), actual.splitlines())
        first = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
        self.require(topic, expected == actual, f"{first[1]!r:.500}, not {first[0]!r:.500}")

    def summary(self) -> str:
        lines = []
        for topic, complaints in self.failures.items():
            lines.append(f"{topic}: {len(complaints)} wrong")
            lines += [f"    {complaint}" for complaint in complaints[:EXAMPLES_SHOWN]]
        wrong = sum(map(len, self.failures.values()))
        return "\n".join([*lines, f"{wrong} of {self.comparisons} comparisons failed"])
