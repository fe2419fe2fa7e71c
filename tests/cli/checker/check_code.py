"""The code cache: nmethods against CompiledMethodLoad and -XX:+LogCompilation, stubs against
DynamicCodeGenerated, and the interpreter against -XX:+PrintInterpreter."""

import html
import re
from functools import cache
from typing import Iterable

from analyzer import Analyzer
from truth import Point, Truth, type_name
from verdict import Like, Record, Verdict, address_in, one_of, text_that

CALL_SIZES = {62: 5, 183: 4}  # by ELF machine: x86-64 and AArch64
LONGEST_INSTRUCTION = 15


def log_elements(log: str, tag: str) -> list[dict[str, str]]:
    """The log of a stopped VM is not yet well-formed XML."""
    return [dict(re.findall(r"(\w+)='([^']*)'", element))
            for element in re.findall(rf"^<{tag} .*", log, re.MULTILINE)]


def method_keys(truth: Truth, method: Record) -> Record:
    name = truth.comparable_name(type_name(method["class"]))
    return {"class": text_that(name, lambda text: truth.comparable_name(text) == name),
            "method": method["method"], "descriptor": method["descriptor"]}


def frames(truth: Truth, entry: Record) -> list[Record]:
    outermost = entry["frames"][-1]
    return [{**method_keys(truth, frame), "kind": "compiled" if frame is outermost else "inlined",
             "bci": frame["bci"], "file": frame.get("file"), "line": frame.get("line")}
            for frame in entry["frames"]]


@cache
def compilations(truth: Truth) -> dict[str, Record]:
    """The VM's own account of each nmethod, by the start of its code."""
    log = truth.read("compilation.xml")
    retired = {element["compile_id"] for element in log_elements(log, "make_not_entrant")}
    osr_bcis = {task["compile_id"]: int(task["osr_bci"])
                for task in log_elements(log, "task_queued") if "osr_bci" in task}
    if truth.vm["feature"] == 8:  # which overwrites the bci when it retires the code
        osr_bcis = {task: bci for task, bci in osr_bcis.items() if task not in retired}
    return {hex(int(element["entry"], 16)): {
        "blob": hex(int(element["address"], 16)),
        "compile_id": int(element["compile_id"]),
        "tier": int(element.get("level", 0)),
        "osr": element.get("compile_kind") == "osr",
        "osr_bci": osr_bcis.get(element["compile_id"]),
        "state": "not_entrant" if element["compile_id"] in retired else "in_use",
    } for element in log_elements(log, "nmethod")}


@cache
def logged_methods(truth: Truth) -> dict[str, str]:
    return {hex(int(element["entry"], 16)): element["method"]
            for element in log_elements(truth.read("compilation.xml"), "nmethod")}


def nmethod_keys(truth: Truth, nmethod: Record) -> Record:
    """All method handle intrinsics share one jmethodID, so only the log tells them apart."""
    if nmethod["class"] == "Ljava/lang/invoke/MethodHandle;":
        _, name, descriptor = html.unescape(logged_methods(truth)[nmethod["start"]]).split()
        nmethod = {**nmethod, "method": name, "descriptor": descriptor}
    return method_keys(truth, nmethod)


def nmethod_points(truth: Truth, nmethod: Record) -> Iterable[Point]:
    whole = {"kind": "compiled", **compilations(truth)[nmethod["start"]]}
    del whole["osr_bci"]
    start = int(nmethod["start"], 16)
    stubs = [range(int(stub["start"], 16), int(stub["start"], 16) + stub["size"])
             for stub in truth.records["stub"]] if nmethod["class"] == "LHot;" else []

    yield Point("nmethod header", int(whole["blob"], 16), {**whole, "part": "header"})
    if not nmethod.get("pcs"):
        yield Point("nmethod without a table", start,
                    {**whole, "frames": [nmethod_keys(truth, nmethod)]})
    # An instruction takes the first entry whose pc is strictly greater.
    for entry in nmethod.get("pcs", []):
        pc = int(entry["pc"], 16)
        if pc == start:
            continue
        expect = {**whole, "frames": frames(truth, entry), "status": one_of("exact", "approximate")}
        far = pc - start > LONGEST_INSTRUCTION
        yield Point("first pc of a range", start, {**expect, "status": "approximate"} if far else expect)
        yield Point("last pc of a range", pc - 1, expect)
        # The opcode alone might be the tail of another instruction; a known target rules that out.
        if any(int(entry.get("callee", "0"), 16) in stub for stub in stubs):
            yield Point("call instruction", pc - CALL_SIZES[truth.elf_machine], {**expect, "status": "exact"})
        start = pc


def stub_name(stub: Record) -> Like:
    """JVMTI and the VM differ over the suffix of adapters and the name of dispatch stubs."""
    name = stub["name"].split("(")[0]
    if name in ("vtable stub", "itable stub"):
        return one_of(name, "vtable chunks")
    return text_that(f"starts with {name}", lambda text: text.startswith(name))


def stub_points(truth: Truth) -> Iterable[Point]:
    stubs = [(int(stub["start"], 16), stub) for stub in truth.records["stub"] if stub["size"]]
    for start, stub in stubs:
        if stub["name"] == "Interpreter":
            continue
        for address in (start, start + stub["size"] - 1):
            # Some lie within others, or share their code.
            names = [stub_name(other) for at, other in stubs if at <= address < at + other["size"]]
            yield Point("stub", address, {"status": "exact", "kind": "stub", "name": one_of(*names)})


def interpreter_points(truth: Truth) -> Iterable[Point]:
    codelets = re.findall(r"^(\S.*?)  (?:\d+ (\w+)  )?\[(0x\w+), (0x\w+)\]  \d+ bytes$",
                          truth.read("jvm.log"), re.MULTILINE)
    assert len(codelets) > 200, "-XX:+PrintInterpreter listed too few codelets"
    for name, bytecode, start, end in codelets:
        expect = {"status": "exact", "kind": "interpreter", "name": name, "bytecode": bytecode or None}
        if start != end:
            yield Point("interpreter", int(start, 16), expect)
            yield Point("interpreter", int(end, 16) - 1, expect)


def points(truth: Truth) -> list[Point]:
    found = [point for each in truth.records["nmethod"] for point in nmethod_points(truth, each)]
    assert any(point.label == "call instruction" for point in found)
    return [*found, *stub_points(truth), *interpreter_points(truth)]


def listing(truth: Truth, nmethod: Record) -> Record:
    start = int(nmethod["start"], 16)
    end = start + nmethod["size"]
    compilation = compilations(truth)[nmethod["start"]]
    # Before JDK 17 JVMTI leaves the stubs out of the size.
    expect = {**nmethod_keys(truth, nmethod), **compilation, "start": nmethod["start"],
              "end": hex(end) if truth.vm["feature"] >= 17 else address_in(end, end + 0x10000),
              "entry": address_in(start, end), "verified_entry": address_in(start, end)}
    if compilation["osr"]:
        expect["osr_entry"] = address_in(start, end)
    return expect


def check_versions(analyzer: Analyzer, truth: Truth, method: str, verdict: Verdict) -> list[Record]:
    def by_id(record: Record) -> int:
        return int(record["compile_id"])

    expected = sorted((listing(truth, nmethod) for nmethod in truth.records["nmethod"]
                       if (nmethod["class"], nmethod["method"]) == ("LHot;", method)), key=by_id)
    for version in expected:
        for entry in truth.records["entry"]:
            if entry["method"] == method and version["state"] == "in_use":
                version["verified_entry"] = entry["address"]
    verdict.match(f"code Hot.{method}", expected,
                  sorted(analyzer.records("code", f"Hot.{method}"), key=by_id))
    return expected


def check_listing(analyzer: Analyzer, truth: Truth, verdict: Verdict) -> None:
    listed = {record["start"]: record for record in analyzer.records("code", "--pcs")}
    for nmethod in truth.records["nmethod"]:
        table = [{"pc": entry["pc"], "frames": frames(truth, entry)}
                 for entry in nmethod.get("pcs", [])]
        actual = listed.pop(nmethod["start"], {})
        verdict.match("code", listing(truth, nmethod), actual)
        verdict.match("code --pcs", table, actual.get("pcs", []))
    # JVMTI leaves out some wrappers of native methods, which the log has.
    for start, record in listed.items():
        verdict.match("code unknown to JVMTI", {**compilations(truth).get(start, {"start": None}),
                                                "tier": 0}, record)

    work = check_versions(analyzer, truth, "work", verdict)
    loop = check_versions(analyzer, truth, "loop", verdict)
    assert {3, 4} <= {version["tier"] for version in work}, "Hot.work lacks a tier"
    assert any(version["osr"] for version in loop), "Hot.loop was not replaced on stack"
