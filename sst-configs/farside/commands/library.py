"""Compile an allocation library.

`--set alloc.library=my_policy.c` does this by itself. Compile it first to see warnings, to pass
compiler options after --, or for an SST script that wires nodes by hand.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from farside import libraries
from farside.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE.c", type=Path)
    parser.add_argument("-o", dest="output", metavar="FILE", type=Path, required=True)


def main(options: argparse.Namespace) -> int:
    if options.output.suffix in (".c", ".h"):
        raise InputError(f"-o {options.output} would overwrite a source file; choose another name")
    print(
        libraries.build(options.source, options.output, options.guest_args), end="", file=sys.stderr
    )
    return 0
