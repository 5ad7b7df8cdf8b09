import functools
import subprocess

import pytest

from support import ROOT


@pytest.fixture(scope="session")
def both(guest, tmp_path_factory):
    """both("name.c") gives the program as `farside cc` builds it, and as GCC does with glibc."""

    @functools.cache
    def build(name):
        source = ROOT / "tests" / "guests" / name
        program = tmp_path_factory.mktemp("glibc") / source.stem
        options = ["-O2", "-w", "-static", "-fno-builtin", f"-I{ROOT / 'workloads' / 'include'}"]
        subprocess.run(
            ["riscv64-linux-gnu-gcc", *options, source, "-lm", "-o", program], check=True
        )
        return guest(name, "-fno-builtin"), program

    return build
