"""usage: compare_stacks.py live|running|crash:PLACE FOLDER

Compares FOLDER/threads.jsonl with the live JVM's record, the program's source or the crash log.
"""

import json
import re
import struct
import sys
from pathlib import Path
from typing import Any

Record = dict[str, Any]

# What each place of corpus/java/Crash.java calls, innermost first, down to Crash.main.
CRASH_CHAINS = {
    "c1": "compiled:Crash.inner Crash.middle Crash.outer",
    "c2": "compiled:Crash.inner Crash.middle Crash.outer",
    "interpreter": "interpreted:Crash.follow",
    "stub": "stub:Crash.copy",
    "vm": "native:Crash.inner Crash.middle Crash.outer",
    "jni": "native:balance_of Java_Crash_readField Crash.readField",
    "upcall": "native:balance_of Crash.readField Java_Stacks_callBack Stacks.callBack",
    "overflow": "native:descend descend descend Crash.recurseForever",
    "null": "native:Java_Crash_callNull Crash.callNull",
}

# The calls of corpus/java/Climber.java, outermost first.
RUNGS = "run rung1Interpreted rung2C2 rung3Interpreted rung4C1 rung5C2 rung6C1 rung7C2".split()
PT_LOAD = 1


def read_lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def require_equal(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"{what}:\n  found    {found}\n  expected {expected}")


def java_frames(thread: Record) -> list[Record]:
    return [frame for frame in thread["frames"] if "method" in frame]


def name_of(frame: Record) -> str:
    return f"{frame['class']}.{frame['method']}" if "method" in frame else frame.get("symbol", "")


def places(frames: list[Record]) -> list[object]:
    # The suffix of a hidden class differs between the JVM's own interfaces.
    return [(re.sub(r"[/+].*", "", frame["class"]), frame["method"], frame.get("line"),
             frame.get("file")) for frame in frames]


def compare_locks(thread: Record, truth: Record) -> None:
    name, locks = truth["name"], thread.get("locks", [])
    awaited: Record = next((lock for lock in locks if lock["relation"] != "held"), {})
    require_equal(f"{name} awaits", awaited.get("class"), truth.get("awaits"))
    require_equal(f"{name} waits for", awaited.get("owner", {}).get("name"), truth.get("owner"))
    require_equal(f"{name} is deadlocked", thread["deadlocked"], truth["deadlocked"])
    # Like jstack, we list a monitor in the frame that locked it, though wait() has given it up.
    held = [(lock["class"], sum("method" in frame for frame in thread["frames"][:lock["frame"]]))
            for lock in locks if lock["relation"] == "held" and lock["object"] != awaited.get("object")]
    recorded = [(lock["class"], lock["depth"]) for lock in truth["held"] if lock["depth"] >= 0]
    require_equal(f"{name} holds", sorted(held), sorted(recorded))


def compare_live(threads: list[Record], folder: Path) -> None:
    by_id = {thread.get("id"): thread for thread in threads}
    recorded = [line for line in read_lines(folder / "truth.jsonl") if line["record"] == "stack"]
    require_equal("there are recorded threads", bool(recorded), True)
    for truth in recorded:
        thread = by_id[truth["id"]]
        for key in ("name", "state", "daemon", "virtual"):
            require_equal(f"{key} of {truth['name']}", thread[key], truth.get(key, False))
        frames = places(java_frames(thread))
        if truth.get("virtual"):
            # The JVM leaves out the frames of the continuation itself, at either end.
            frames, truth["frames"] = ([frame for frame in side if ".Continuation" not in str(frame)]
                                       for side in (frames, truth["frames"]))
            if truth["name"] == "notified virtual":  # the JVM reports no locks of virtual threads
                require_equal("its deadlock", (thread["deadlocked"], thread["locks"][0]["class"]),
                              (True, "Stacks$GivenUp"))
            else:
                require_equal(f"{truth['name']} is mounted", "tid" in thread, "mounted" in truth["name"])
        else:
            compare_locks(thread, truth)
        require_equal(f"frames of {truth['name']}", frames, places(truth["frames"]))
    require_equal("stacks that end early", [t for t in threads if "incomplete" in t], [])
    require_equal("crashed threads", [t for t in threads if t["crashed"]], [])


def logged_java_frames(log: str) -> list[tuple[str, int | None]]:
    """Each with its bci if it is interpreted. The log has only the outermost of inlined frames."""
    section = re.search(r"^Java frames:.*?\n\n", log, re.MULTILINE | re.DOTALL)
    section = section or re.search(r"^Native frames:.*?\n\n", log, re.MULTILINE | re.DOTALL)
    rows = re.findall(r"^([jJ]) .*?([\w.$+/]+)\(\S*?(?:\+(\d+))?(?: |$)", section[0] if section else "",
                      re.MULTILINE)
    return [(re.sub(r"[/+].*\.", ".", name), int(bci) if kind == "j" else None) for kind, name, bci in rows]


def compare_crash(thread: Record, place: str, folder: Path) -> None:
    require_equal("the first thread", (thread["crashed"], thread["name"]), (True, "main"))
    require_equal("why it ends early", thread.get("incomplete"), None)
    kind, chain = CRASH_CHAINS[place].split(":")
    require_equal("the top frame", thread["frames"][0]["kind"].replace("inlined", "compiled"), kind)
    names = iter(map(name_of, thread["frames"]))
    require_equal("calls that are missing", [n for n in [*chain.split(), "Crash.main"] if n not in names], [])
    if place == "overflow":  # with no stack left for its handler, the JVM writes no log
        return
    log = (folder / "hs_err.log").read_text("latin-1")
    pc, tid = re.findall(r"at pc=(\w+), pid=\d+, tid=(\w+)", log)[0]
    # JDK 8 reports a fault in a stub as an internal error, with the pc in its message.
    pc = next(iter(re.findall(r"vtable stubs at pc (\w+)", log)), pc)
    require_equal("the faulting pc", int(thread["frames"][0]["pc"], 16), int(pc, 16))
    if not tid.startswith("0x"):  # JDK 8 gives the pthread
        require_equal("the tid", thread["tid"], int(tid))
    ours = [(re.sub(r"[/+].*\.", ".", name_of(frame)),
             frame.get("bci", 0) if frame["kind"] == "interpreted" else None)
            for frame in java_frames(thread) if frame["kind"] != "inlined"]
    logged = logged_java_frames(log)
    # The JVM's own walk may give up after the top frame, or not get past a stub.
    require_equal("the Java frames", ours[:len(logged)], logged)
    if place in ("vm", "jni", "upcall", "null"):
        require_equal("the number of Java frames", len(ours), len(logged))


def read_int(core: Path, address: int) -> int:
    with core.open("rb") as file:
        table, count = struct.unpack("<32xQ16xH6x", file.read(64))
        file.seek(table)
        for kind, offset, start, size in struct.iter_unpack("<I4xQQ8xQ16x", file.read(56 * count)):
            if kind == PT_LOAD and 0 <= address - start < size:
                file.seek(offset + address - start)
                return int.from_bytes(file.read(4), "little")
    sys.exit(f"the core lacks {address:#x}")


def compare_climbers(whole: list[Record], folder: Path) -> None:
    """Each has recorded a rung that must be on its stack, so a skipped caller shows."""
    [offsets] = [line for line in read_lines(folder / "truth.jsonl") if line["record"] == "climber"]
    objects = [int(line["address"], 16) for line in read_lines(folder / "climbers.jsonl")]
    rungs = {read_int(folder / "core", start + offsets["id_offset"]):
             read_int(folder / "core", start + offsets["rung_offset"]) for start in objects}
    for thread in whole:
        recorded = rungs[thread["id"]]
        found = [frame["method"] for frame in reversed(java_frames(thread)) if frame["class"] == "Climber"]
        if found not in (RUNGS[:recorded + 1], RUNGS[:recorded + 2]):
            sys.exit(f"a climber on rung {recorded} has the frames {json.dumps(thread['frames'])}")


def count_running(threads: list[Record], folder: Path) -> None:
    """A stack that is cut only counts against us. One that is whole must be the program's."""
    running = [t for t in threads if re.match("running |climber", t.get("name", "")) and t["state"] == "RUNNABLE"
               and "Climber.awaitStart" not in map(name_of, t["frames"])]
    whole = [thread for thread in running if "incomplete" not in thread]
    if climbers := [thread for thread in whole if thread["name"] == "climber"]:
        compare_climbers(climbers, folder)
    for thread in (thread for thread in whole if thread["name"] != "climber"):
        # Between two PcDescs, what is inlined is a guess and says so.
        names = [name_of(frame) for frame in reversed(java_frames(thread))
                 if frame["kind"] != "inlined" or "approximate" not in frame]
        own = [name for name in names if re.fullmatch(r"Running\.[a-z]+", name)]
        expected = ["Running.work", "Running." + thread["name"].split()[1]]
        require_equal(f"the base of {thread['name']}", (names[0], own[:1]),
                      ("java.lang.Thread.run", expected[:1]))
        if not any("approximate" in frame and frame.get("method") == "work" for frame in thread["frames"]):
            require_equal(f"the task of {thread['name']}", own[:2], expected[:len(own)])
    for thread in running:
        if "incomplete" in thread:
            print(json.dumps(thread), file=sys.stderr)
    print(len(whole), len(running))


def main() -> None:
    mode, folder = sys.argv[1], Path(sys.argv[2])
    threads = read_lines(folder / "threads.jsonl")
    if mode == "live":
        compare_live(threads, folder)
    elif mode == "running":
        count_running(threads, folder)
    else:
        compare_crash(threads[0], mode.removeprefix("crash:"), folder)


if __name__ == "__main__":
    main()
