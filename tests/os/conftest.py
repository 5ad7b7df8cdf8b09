import subprocess

import pytest

from support import ROOT


@pytest.fixture(scope="session")
def gcc_guest(tmp_path_factory):
    """gcc_guest("name.c", *options) is `guest` with GCC and glibc, and without -static."""
    built = {}

    def compile_once(name, *options):
        if (name, options) not in built:
            source = ROOT / "tests" / "guests" / name
            driver = "riscv64-linux-gnu-" + ("g++" if source.suffix == ".cc" else "gcc")
            program = built[name, options] = tmp_path_factory.mktemp("gcc") / source.stem
            include = f"-I{ROOT / 'workloads' / 'include'}"
            command = [driver, "-O1", "-w", include, source, *options, "-o", program]
            subprocess.run(command, check=True)
        return built[name, options]

    return compile_once
