"""Running a user's own build of the RiVEC benchmark suite, and the AraOS paper's figures for it.

RiVEC is by Ramírez and others (ACM TACO 17(4), 2020). The arguments are those of its commit
32a14dd, and each program's time is the one that it prints for its kernel.
"""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from farside.errors import InputError
from farside.result import Result

SIZES = ("simtiny", "simsmall")
# The binary for each of the paper's columns.
FORMS = {"S": "serial", "V": "vector", "Vu": "unordered"}


@dataclass(frozen=True)
class Program:
    name: str
    timing: str  # What comes just before its time in its output.
    arguments: tuple[str, ...]  # By size, as is `paper`.
    paper: tuple[tuple[float, float, float], ...]  # Table 1: S in seconds, V and Vu.
    sums: bool = False  # If it has no ordered sum, Vu is V.
    second: float = 1  # In the unit that it prints.

    def binary(self, suite: Path, form: str) -> Path:
        return suite / f"_{self.name}" / "bin" / f"{self.name}_{FORMS[form]}.exe"

    def words(self, suite: Path, size: str) -> list[str]:
        """Raises InputError if an input is missing."""
        words = shlex.split(self.arguments[SIZES.index(size)])
        inputs = {word: suite / f"_{self.name}" / word for word in words if "input/" in word}
        for path in inputs.values():
            if not path.is_file():
                raise InputError(f"{self.name} at {size} needs '{path}', which is not there")
        return [str(inputs.get(word, word)) for word in words]

    def seconds(self, result: Result) -> float:
        found = re.search(rf"{self.timing}\s*(\d+\.\d+)", result.stdout())
        if found is None:
            raise InputError(f"{self.name} printed no time; see '{result.path}'")
        return float(found[1]) / self.second


# fmt: off
PROGRAMS = (
    Program("axpy", "axpy time:", ("256", "512"), ((0.194, 4.34, 4.34), (0.386, 4.28, 4.28))),
    Program("blackscholes", "Kernel took",
            ("1 input/in_512.input prices.txt", "1 input/in_4K.input prices.txt"),
            ((0.874, 8.38, 8.38), (6.99, 8.37, 8.37))),
    Program("canneal", r"thread\.Run\(\)",
            ("1 100 300 input/100.nets 8", "1 10000 2000 input/100000.nets 32"),
            ((0.0196, 0.49, 0.52), (17.5, 0.71, 0.78)), sums=True),
    Program("jacobi-2d", "time:", ("32 2 grid.txt", "128 10 grid.txt"),
            ((0.00397, 1.87, 1.87), (0.292, 3.94, 3.94))),
    Program("lavaMD", "Total time:",
            tuple(f"-cores 1 -boxes1d {n} -outputFile forces.txt" for n in (1, 4)),
            ((0.0345, 2.96, 4.56), (21.3, 1.87, 2.92)), sums=True),
    Program("matmul", "(?:serial|intrinsics) time:", ("input/data_64.in", "input/data_128.in"),
            ((0.224, 2.72, 3.76), (1.82, 3.02, 3.56)), sums=True),
    Program("particlefilter", "PARTICLE FILTER TOOK",
            ("-x 128 -y 128 -z 2 -np 256", "-x 128 -y 128 -z 8 -np 1024"),
            ((0.0997, 1.08, 1.08), (2.62, 1.14, 1.14))),
    Program("pathfinder", "SMALLEST PATH:", ("input/data_tiny.in", "input/data_small.in"),
            ((0.0746, 3.72, 3.72), (10.6, 7.07, 7.07))),
    Program("somier", "(?:seq|vec) time", ("2 64", "4 64"),
            ((13.6, 3.35, 3.35), (41.0, 3.36, 3.36)), second=1e6),
    Program("spmv", "(?:serial|intrinsics) time:",
            ("input/football.mtx input/football.verif", "input/lhr07.mtx input/lhr07.verif"),
            ((0.000423, 0.95, 1.04), (0.134, 1.42, 1.89)), sums=True),
    Program("streamcluster", "Kernel took",
            ("3 10 128 128 128 10 none centres.txt 1",
             "10 20 128 4096 4096 1000 none centres.txt 1"),
            ((4.08, 1.97, 4.18), (330, 1.94, 3.72)), sums=True),
    Program("swaptions", "Routine took", ("-ns 8 -sm 512 -nt 1", "-ns 8 -sm 4096 -nt 1"),
            ((1.84, 2.60, 2.61), (14.1, 2.68, 2.67))),
)
# fmt: on


def cases(suite: Path, size: str) -> dict[str, dict[str, object]]:
    """A sweep's case, named as in "axpy V", for each binary of a program that has S and V."""
    if size not in SIZES:
        raise InputError(f"the RiVEC size '{size}' is not one of {', '.join(SIZES)}")
    found: dict[str, dict[str, object]] = {}
    for program in PROGRAMS:
        forms = [form for form in FORMS if program.binary(suite, form).is_file()]
        if forms[:2] == ["S", "V"]:
            words = program.words(suite, size)
            for form in forms:
                binary = str(program.binary(suite, form))
                found[f"{program.name} {form}"] = {"program": binary, "args": words}
    if not found:
        pair = " and ".join(f"'{PROGRAMS[0].binary(suite, form)}'" for form in ("S", "V"))
        raise InputError(f"'{suite}' holds no pair of RiVEC binaries, such as {pair}")
    return found
