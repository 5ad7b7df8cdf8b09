"""list_symbols.py ARCHIVE OUTPUT: writes assembly that asks for every symbol of an archive.

Linked before any archive, it makes the linker take each from the first archive that has it: the
program's own, or else Farside's. Otherwise Zig's weak definitions, which all come in one object,
would take the place of any that had not been asked for yet.
"""

import sys
from pathlib import Path

# The index is the first member, after the signature and a header that holds its size in decimal.
# It has a count, that many offsets and then the names.
archive = Path(sys.argv[1]).read_bytes()
index = archive[68 : 68 + int(archive[56:66])]
count = int.from_bytes(index[:4], "big")
names = index[4 + 4 * count :].decode().split("\0")[:count]
Path(sys.argv[2]).write_text("".join(f".globl {name}\n" for name in names))
