"""What the live JVM recorded in a folder from corpus/make-core; see corpus/README.md."""

import json
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from verdict import Like, Record, ending_in, one_of

PRIMITIVES = {"Z": "boolean", "B": "byte", "C": "char", "S": "short", "I": "int", "J": "long",
              "F": "float", "D": "double"}
COLLECTOR_FLAGS = {"UseSerialGC": "Serial", "UseParallelGC": "Parallel", "UseG1GC": "G1",
                   "UseEpsilonGC": "Epsilon", "UseConcMarkSweepGC": "CMS",
                   "UseShenandoahGC": "Shenandoah", "UseZGC": "ZGC"}
FIRST_WITH_HIDDEN_CLASSES = 15
FIRST_WITH_ONLY_GENERATIONAL_ZGC = 24


class Point(NamedTuple):
    """An address, and the keys that its record must have."""

    label: str
    address: int
    expect: Record


class Flag(NamedTuple):
    value: str
    is_default: bool
    on_command_line: bool  # never true on JDK 8, which does not say


def type_name(signature: str) -> str:
    """Turns a JVMTI class signature into what Class.getTypeName() gives."""
    element = signature.lstrip("[")
    name = PRIMITIVES.get(element) or element[1:-1].translate(str.maketrans("/.", "./"))
    return name + "[]" * (len(signature) - len(element))


def without_address(name: str) -> str:
    """Drops the suffix that tells apart the anonymous or hidden classes of one name."""
    return re.sub(r"[./+](0x[0-9a-f]+|[0-9]+)(?=(\[\])*$)", "", name)


class Truth:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.points: list[Point] = []
        self.records: dict[str, list[Record]] = defaultdict(list)
        for record in map(json.loads, self.read("truth.jsonl").splitlines()):
            if "record" in record:
                self.records[record.pop("record")].append(record)
                continue
            suffixes = {key: ending_in(end) for key, end in record.get("ends", {}).items()}
            expect = {"status": "exact", **record["expect"], **suffixes}
            self.points.append(Point(record["label"], int(record["address"], 16), expect))

    def read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8", errors="replace")

    @property
    def vm(self) -> Record:
        return self.records["vm"][0]

    @cached_property
    def elf_machine(self) -> int:
        with (self.folder / "core").open("rb") as core:
            return int.from_bytes(core.read(20)[18:], "little")

    @cached_property
    def flags(self) -> dict[str, Flag]:
        """From -XX:+PrintFlagsFinal. JDK 8 marks a changed flag by ":=", later ones by origin."""
        rows = re.findall(r"^ *\w+ (\w+) +(:?)= (.*?) *\{[^}]*\}(?: \{(.*)\})?$",
                          self.read("jvm.log"), re.MULTILINE)
        return {name: Flag(value, not changed and origin in ("", "default"), "command" in origin)
                for name, changed, value, origin in rows}

    @cached_property
    def collector(self) -> str:
        return next(name for flag, name in COLLECTOR_FLAGS.items() if self.flag_is(flag, "true"))

    def flag_is(self, name: str, value: str) -> bool:
        return name in self.flags and self.flags[name].value == value

    @cached_property
    def is_generational(self) -> bool:
        if self.collector == "ZGC":
            return (self.flag_is("ZGenerational", "true")
                    or self.vm["feature"] >= FIRST_WITH_ONLY_GENERATIONAL_ZGC)
        if self.collector == "Shenandoah":
            return self.flag_is("ShenandoahGCMode", "generational")
        return self.collector != "Epsilon"

    def spaces(self, generation: str) -> tuple[str, ...]:
        """The spaces that may hold the objects that HeapTruth.java meant for a generation."""
        if generation == "humongous" and self.collector in ("G1", "Shenandoah"):
            return ("humongous",)
        if not self.is_generational:
            return ("heap",)
        if self.collector in ("Shenandoah", "ZGC"):
            # These promote when they see fit.
            return ("young",) if generation in ("eden", "survivor") else ("young", "old")
        return ("old" if generation == "humongous" else generation,)

    def space(self, generation: str) -> Like:
        return one_of(*self.spaces(generation))

    def comparable_name(self, name: str) -> str:
        """Older releases end an anonymous class's name in a number that they make up when asked."""
        return without_address(name) if self.vm["feature"] < FIRST_WITH_HIDDEN_CLASSES else name

    @cached_property
    def declared_fields(self) -> dict[str, list[str]]:
        """The fields of each class in the order of its class file, from javap."""
        classes = re.findall(r"^[a-z ]*class ([\w.$]+).*?\{$(.*?)^\}", self.read("javap.txt"),
                             re.MULTILINE | re.DOTALL)
        return {name: re.findall(r"^[^({\n]* (\S+);$", body, re.MULTILINE) for name, body in classes}

    def is_mapped(self, address: int) -> bool:
        ranges = re.findall(r"^(\w+)-(\w+) ", self.read("maps"), re.MULTILINE)
        return any(int(start, 16) <= address < int(end, 16) for start, end in ranges)
