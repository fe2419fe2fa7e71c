"""Adds empty segments to a core, and counts them as the kernel does past 65,534.

usage: python3 pad_core.py CORE COUNT
"""

import struct
import sys
from pathlib import Path

FILE_HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
SEGMENT = struct.Struct("<IIQQQQQQ")
SECTION = struct.Struct("<IIQQQQIIQQ")
PT_LOAD, PN_XNUM, PAGE, UNUSED_ADDRESS = 1, 0xFFFF, 4096, 0x6000_0000_0000


def pad(core: Path, count: int) -> None:
    data = memoryview(core.read_bytes())
    *start, table, _, flags, size, _, old_count, _, _, _ = FILE_HEADER.unpack_from(data)
    contents = table + old_count * SEGMENT.size
    growth = count * SEGMENT.size
    with core.open("wb") as file:
        file.write(FILE_HEADER.pack(*start, size, len(data) + growth, flags, size, SEGMENT.size,
                                    PN_XNUM, SECTION.size, 1, 0))
        for kind, access, offset, *rest in SEGMENT.iter_unpack(data[table:contents]):
            file.write(SEGMENT.pack(kind, access, offset + growth, *rest))
        for i in range(count):
            file.write(SEGMENT.pack(PT_LOAD, 0, 0, UNUSED_ADDRESS + 2 * i * PAGE, 0, 0, PAGE, PAGE))
        file.write(data[contents:])
        file.write(SECTION.pack(0, 0, 0, 0, 0, 1, 0, old_count + count, 0, 0))


if __name__ == "__main__":
    pad(Path(sys.argv[1]), int(sys.argv[2]))
