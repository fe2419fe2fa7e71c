"""Hides entries of HotSpot's tables in a core, one at a time, and checks what that costs.

usage: hide_entries.py OUTDIR COUNT|all [KEY...]

OUTDIR has a core of Demo, which is changed and restored. COUNT keys are drawn by $SEED from those
that jcoreaddr asks for, besides the KEYs. Each answer must equal that of the intact core, or name
the key: as partial, as refused, or in a warning if it only leaves facts out. A KEY of the form
NAME+ is not hidden: that constant is raised by one.
"""

import json
import mmap
import os
import random
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HOTSPOT = Path(__file__).resolve().parents[2] / "src/hotspot"
PT_LOAD, PT_NOTE, NT_FILE = 1, 4, 0x46494C45
STRIDES = {"Structs": 48, "Types": 40, "IntConstants": 16, "LongConstants": 16}

# Rows of these capabilities have nothing to do with counting objects.
APART_FROM_HEAP = {"VERSION", "ARGUMENTS", "FLAG_ORIGINS", "SOURCE_FILES", "HASHES", "CARDS", "METHODS",
                   "LINES", "METADATA", "CODE", "CODELETS", "FRAMES", "LOCKS", "OOP_MAPS", "HANDLES"}

Answer = subprocess.CompletedProcess[str]


class Core:
    def __init__(self, path: Path) -> None:
        with path.open("r+b") as file:
            self.data = mmap.mmap(file.fileno(), 0)
        (first,), (count,) = struct.unpack_from("<Q", self.data, 32), struct.unpack_from("<H", self.data, 56)
        self.segments = [struct.unpack_from("<I4xQQ8xQ", self.data, first + 56 * i) for i in range(count)]
        self.base, self.libjvm = min(self.mappings_of_libjvm())
        self.image = self.libjvm.read_bytes()

    def mappings_of_libjvm(self) -> Iterator[tuple[int, Path]]:
        at = next(offset for kind, offset, _, _ in self.segments if kind == PT_NOTE)
        while True:
            name_size, size, kind = struct.unpack_from("<III", self.data, at)
            body = at + 12 + (name_size + 3 & ~3)
            if kind == NT_FILE:
                break
            at = body + (size + 3 & ~3)
        (count,) = struct.unpack_from("<Q", self.data, body)
        for i, name in enumerate(self.data[body + 16 + 24 * count:body + size].split(b"\0")):
            if name.endswith(b"/libjvm.so"):
                yield struct.unpack_from("<Q", self.data, body + 16 + 24 * i)[0], Path(name.decode())

    def offset(self, address: int) -> int:
        return next(int(offset + address - start) for kind, offset, start, size in self.segments
                    if kind == PT_LOAD and 0 <= address - start < size)

    def word(self, address: int) -> int:
        return int(struct.unpack_from("<Q", self.data, self.offset(address))[0])

    def text(self, pointer: int) -> str:
        start = self.word(pointer) - self.base
        return self.image[start:self.image.index(0, start)].decode()

    def entries(self) -> Iterator[tuple[str, int]]:
        """Each key, with the address of the pointer to its first name."""
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", self.libjvm], text=True)
        for value, table in re.findall(rf"(\w+) \w gHotSpotVM({'|'.join(STRIDES)})\b", symbols):
            entry = self.word(self.base + int(value, 16))
            while self.word(entry):
                name = self.text(entry)
                yield (f"{name}::{self.text(entry + 8)}" if table == "Structs"
                       else f"sizeof {name}" if table == "Types" else name), entry
                entry += STRIDES[table]

    def add_to_words(self, addresses: list[int], amount: int) -> None:
        for address in addresses:
            struct.pack_into("<Q", self.data, self.offset(address), self.word(address) + amount)


def wanted_keys() -> dict[str, set[str]]:
    """The capabilities of each key."""
    keys: dict[str, set[str]] = {}
    rows = (HOTSPOT / "vm/entry_rows.h").read_text()
    for capability, texts in re.findall(r'^ROW\w*\(\w+, (\w+),[^"]*((?:\s*"[^"]*")+)', rows, re.MULTILINE):
        for key in "".join(re.findall('"([^"]*)"', texts)).split("|"):
            keys.setdefault(key, set()).add(capability)
    for pattern in re.findall(r'"([^"|]*\?[^"|]*)', (HOTSPOT / "gc/zgc_heap.c").read_text()):
        keys.setdefault(pattern.replace("?", "Z"), set()).add("Z")
    return keys


def ask(core: Path, command: list[str]) -> Answer:
    return subprocess.run([os.environ["JCOREADDR"], command[0], core, *command[1:], "--format=json", "-j1"],
                          capture_output=True, text=True, check=False, timeout=120)


def records(answer: Answer) -> list[object]:
    return [json.loads(line) for line in answer.stdout.splitlines()]


def only_omits(given: object, intact: object) -> bool:
    if isinstance(given, dict) and isinstance(intact, dict):
        return given.get("status") == "unknown" or all(
            only_omits(value, intact.get(key)) for key, value in given.items() if key != "notes")
    if isinstance(given, list) and isinstance(intact, list):
        rest = iter(intact)
        return all(any(only_omits(item, other) for other in rest) for item in given)
    return given in (intact, None, "")


def fault_of(key: str, command: list[str], given: Answer, intact: Answer) -> str | None:
    if given.returncode not in (0, 1, 3):
        return f"ended with {given.returncode}"
    if command[0] == "threads" and not given.stdout:
        return "lost even the native stacks"
    if (given.returncode, given.stdout) == (intact.returncode, intact.stdout):
        return None
    if key not in given.stderr:
        return "differs and does not name the key"
    if given.returncode == 0 and not only_omits(records(given), records(intact)):
        return "differs and is not partial"
    return None


def plan_commands(out: Path) -> list[list[str]]:
    truth = [json.loads(line) for line in (out / "truth.jsonl").read_text().splitlines()]
    addresses = [fact["address"] for fact in truth if "label" in fact]
    account = json.loads(ask(out / "core", ["objects", "Demo$Account"]).stdout.splitlines()[0])["address"]
    return [["info"], ["histo"], ["histo", "--live"], ["threads"], ["lookup", *addresses], ["inspect", account]]


def main() -> int:
    out = Path(sys.argv[1])
    core, wanted = Core(out / "core"), wanted_keys()
    places: dict[str, list[int]] = {}
    raised: dict[str, list[int]] = {}
    for key, pointer in core.entries():
        if key in wanted:
            places.setdefault(key, []).append(pointer)  # moving it on drops the name's first letter
        if f"{key}+" in sys.argv:
            raised[f"{key}+"] = [pointer + 8]
    keys = sorted(places)
    if sys.argv[2] != "all":
        keys = sys.argv[3:] + random.Random(os.environ.get("SEED", "1")).sample(keys, int(sys.argv[2]))
    commands = plan_commands(out)
    intact = [ask(out / "core", command) for command in commands]
    if any(answer.returncode for answer in intact):
        sys.exit(f"the intact core is not read whole: {intact[0].stderr}")

    faults = costly = 0
    for change in keys:
        key, words = change.removesuffix("+"), (places | raised)[change]
        core.add_to_words(words, 1)
        try:
            answers = [ask(out / "core", command) for command in commands]
        finally:
            core.add_to_words(words, -1)
        costly += any(key in answer.stderr for answer in answers)
        for command, given, whole in zip(commands, answers, intact, strict=True):
            fault = fault_of(key, command, given, whole)
            if command == ["histo"] and key in wanted and wanted[key] <= APART_FROM_HEAP and (
                    given.returncode or given.stdout != whole.stdout):
                fault = "lost what does not need the key"
            if command == ["histo"] and change in raised and given.returncode != 3:
                fault = "took no notice of the constant"
            if fault:
                faults += 1
                print(f"without {key}, {' '.join(command[:2])} {fault}: {given.stderr}", flush=True)
    print(f"{len(keys)} keys hidden, {costly} of them missed, {faults} faults")
    return 1 if faults or not costly else 0


if __name__ == "__main__":
    sys.exit(main())
