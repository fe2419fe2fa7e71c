"""Orders the segments and mapped files of a kernel's core by size, as kernel.core_sort_vma=1 does.

usage: python3 sort_core.py CORE
"""

import mmap
import struct
import sys

from pad_core import FILE_HEADER, PT_LOAD, SEGMENT

NOTE = struct.Struct("<III")
FILE_ROW = struct.Struct("<QQQ")
NT_FILE, ROWS_START = 0x46494C45, 16


def padded(size: int) -> int:
    return (size + 3) // 4 * 4


def find_file_note(core: mmap.mmap, position: int) -> tuple[int, int]:
    while True:
        name_size, size, kind = NOTE.unpack_from(core, position)
        position += NOTE.size + padded(name_size)
        if kind == NT_FILE:
            return position, position + size
        position += padded(size)


def sort_by_size(core: mmap.mmap) -> None:
    *_, table, _, _, _, _, count, _, _, _ = FILE_HEADER.unpack_from(core)
    notes, *loads = SEGMENT.iter_unpack(core[table:table + count * SEGMENT.size])
    assert all(load[0] == PT_LOAD for load in loads)
    loads.sort(key=lambda load: int(load[5]))
    core[table + SEGMENT.size:table + count * SEGMENT.size] = b"".join(SEGMENT.pack(*load) for load in loads)

    rank = {load[3]: place for place, load in enumerate(loads)}
    start, end = find_file_note(core, notes[2])
    names = start + ROWS_START + FILE_ROW.size * struct.unpack_from("<Q", core, start)[0]
    files = sorted(zip(FILE_ROW.iter_unpack(core[start + ROWS_START:names]), core[names:end].split(b"\0")),
                   key=lambda file: rank[file[0][0]])
    core[start + ROWS_START:end] = (b"".join(FILE_ROW.pack(*row) for row, _ in files)
                                    + b"".join(name + b"\0" for _, name in files))


if __name__ == "__main__":
    with open(sys.argv[1], "r+b") as stream, mmap.mmap(stream.fileno(), 0) as mapped:
        sort_by_size(mapped)
