"""usage: arm_accesses.py JCOREADDR COUNT

Holds what `crash` says of random AArch64 instructions to GNU objdump's text of them. Each
instruction gets a made-up log in the working folder, with random registers.
"""

import json
import os
import random
import re
import struct
import subprocess
import sys

PC = 0xFFFF80001000
WORD = 2**64

# Fixed bits and their mask. The rarer classes have rows of their own, or they would never be drawn.
CLASSES = [(0, 0), (0x08000000, 0x0A000000), (0x38000000, 0x3B000000), (0x38200000, 0x3F200C00),
           (0x38200800, 0x3B200C00), (0x08007C00, 0x3F007C00), (0x081F7C00, 0x3F1F7C00),
           (0x0C000000, 0xBE1F0000), (0x38BFC000, 0x3FFFFC00), (0xD50B7420, 0xFFFFFFE0),
           (0xA4004000, 0xBE00E000), (0xA400A000, 0xBE1FA000)]

UPDATES = r"casp?|swp|(ld|st)(add|clr|eor|set|[su]m(ax|in))"
# What jcoreaddr need not explain, though it must not explain it wrongly: pointer authentication, memory
# tags, 64-byte and block copies, and scalable vectors but for SVE's plain loads and stores.
OPTIONAL = r"^(ldra|stz?2?g|ldg|(ld|st)64b|cpy|set)|\b(z\d|p\d|za)"
PLAIN_SVE = r"(ld|st)1s?[bhwd] \{z\d+\.[bhsd]\}, p\d(/z)?, \[\w+(, x\d+(, lsl #\d)?)?\]$"


def disassemble(words):
    with open("words", "wb") as file:
        file.write(struct.pack(f"<{len(words)}I", *words))
    listing = subprocess.check_output(
        ["aarch64-linux-gnu-objdump", "-Dz", "-b", "binary", "-m", "aarch64", f"--adjust-vma={PC}", "words"], text=True)
    return [" ".join(text.split("//")[0].split()) for text in re.findall(r"^ *\w+:\t\w{8} \t(.*)", listing, re.M)]


def offset_of(parts, registers):
    if not parts:
        return 0
    if parts[0].startswith("#"):
        return int(parts[0][1:], 0)
    value = registers.get("x" + parts[0][1:], 0)
    extension, _, shift = (parts[1] if len(parts) > 1 else "").partition(" #")
    if extension.endswith("xtw"):
        value %= 2**32
        value -= 2**32 if extension == "sxtw" and value >= 2**31 else 0
    return value << int(shift or 0)


def access_of(text, registers):
    """The verb and the address, or None for an instruction that touches no memory."""
    if text.startswith("dc zva"):
        return "writes", registers.get(text.split()[-1], 0)
    if not re.match("ld|st|cas|swp", text):
        return None
    verb = "updates" if re.match(UPDATES, text) else "reads" if text.startswith("ld") else "writes"
    brackets = re.search(r"\[((?:x\d+|sp)[^]]*)\]", text)
    if not brackets:
        return verb, int(text.split()[-1], 16)
    base, *rest = brackets[1].split(", ")
    return verb, (registers[base] + offset_of(rest, registers)) % WORD


def write_log(path, pc, word, registers):
    with open(path, "w") as log:
        print(f"#  SIGSEGV (0xb) at pc={pc:#x}, pid=7, tid=9", file=log)
        print("# Java VM: OpenJDK 64-Bit Server VM (21+1, mixed mode, linux-aarch64)\nRegisters:", file=log)
        print(*(f"R{i}={registers[f'x{i}']:#x}" for i in range(31)), sep="\n", file=log)
        print(f"\nTop of Stack: (sp={registers['sp']:#x})\n{registers['sp']:#x}:   {0:016x}\n", file=log)
        print(f"Instructions: (pc={pc:#x})\n{pc:#x}:   {word:08x}\n\nEND.", file=log)


def main(jcoreaddr, count):
    random.seed(os.environ.get("SEED", "1"))
    words = [bits | random.getrandbits(32) & ~mask for bits, mask in random.choices(CLASSES, k=int(count))]
    registers = {name: random.getrandbits(47) for name in ["sp", *(f"x{i}" for i in range(31))]}
    texts = disassemble(words)
    assert len(texts) == len(words)
    os.mkdir("logs")
    for i, word in enumerate(words):
        if not texts[i].startswith(".inst"):
            write_log(f"logs/{i}", PC + 4 * i, word, registers)

    accesses = wrong = 0
    for line in subprocess.check_output([jcoreaddr, "crash", "-q", "logs", "--format", "json"]).splitlines():
        crash = json.loads(line)
        text, said = texts[int(os.path.basename(crash["input"]))], crash["instruction"]
        explained = re.match(r"(\w+) (0x\w+)", said.get("explanation", ""))
        if not explained and re.search(OPTIONAL, text) and not re.match(PLAIN_SVE, text):
            continue
        expected = access_of(text, registers)
        accesses += bool(expected)
        # objdump writes "stadd" for an "ldadd" whose result is not wanted.
        is_misnamed = re.match(r"cas[^p]|swp|ld(add|clr|eor|set|[su]m)", text) and said["text"] != text
        if is_misnamed or expected != (explained and (explained[1], int(explained[2], 16))):
            wrong += 1
            print(f"{text}: expected {expected}, got {said}")
    print(f"{accesses} accesses, {wrong} wrong")
    return wrong or accesses < len(words) / 4


if __name__ == "__main__":
    sys.exit(bool(main(*sys.argv[1:])))
