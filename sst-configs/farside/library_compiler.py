"""Compiles and links an allocation library for the engine: freestanding RV64IM.

The build runs this file by itself for the bundled libraries, so it imports nothing of Farside.
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

_OPTIONS = [
    *("-target", "riscv64-freestanding-none", "-mcpu=generic_rv64+m", "-std=gnu23", "-O2"),
    *("-ffreestanding", "-nostdlib", "-fno-sanitize=undefined", "-fno-stack-protector"),
    *("-fomit-frame-pointer", "-ffunction-sections", "-Wl,--gc-sections"),
    "-Wl,--image-base=0x10000",  # Where components/alloc/library_hart.cc expects it.
]


def command(guest: Path, source: Path, output: Path, options: Sequence[str] = ()) -> list[str]:
    # Inside `sst`, the interpreter is not the one that has the compiler's package.
    beside = Path(__file__).resolve().parents[1] / "ziglang" / "zig"
    zig = [str(beside)] if beside.is_file() else [sys.executable, "-m", "ziglang"]
    inputs = [str(source.absolute()), str(guest / "lib" / "alloc_start.c")]
    includes = ["-isystem", str(guest / "include")]
    return [*zig, "cc", *_OPTIONS, *includes, *options, *inputs, "-o", str(output.absolute())]


if __name__ == "__main__":
    _guest, _source, _output = map(Path, sys.argv[1:4])
    sys.exit(subprocess.run(command(_guest, _source, _output, sys.argv[4:])).returncode)
