"""Check the installation by running small jobs, and say how to fix what is missing.

Exits with 1 if something that is installed does not work. SST and MPI are optional.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from farside import compiler
from farside.cluster import Cluster
from farside.errors import InputError
from farside.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def _gups(folder: Path, engine: str, ranks: int = 1) -> Result:
    cluster = Cluster(nodes=2, settings={"l2.size": "64KiB"})
    result = cluster.run("gups", [2], out=folder / "out", engine=engine, ranks=ranks)
    if not result.ok:
        raise InputError(result.message)
    return result


def _embedded(folder: Path) -> str:
    versions = _gups(folder, "embedded").summary["versions"]
    return f"Farside {versions['farside']}, Spike {versions['spike']}"


def _compiler(folder: Path) -> str:
    (folder / "probe.c").write_text("#include <shmem.h>\n")
    command = compiler.command("cc", ["-c", "probe.c"])
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise InputError(f"{done.stderr.strip()}; install Farside again")
    return subprocess.check_output(compiler.command("cc", ["--version"]), text=True).splitlines()[0]


def _sst(folder: Path) -> str:
    from farside import element

    for name in ("merlin", "memHierarchy"):
        command = [str(element.sst_config().with_name("sst-info")), name]
        if b"Component 0" not in subprocess.run(command, capture_output=True, check=False).stdout:
            raise InputError(f"SST has no {name} element; install sst-elements ({element.GUIDE})")
    version = _gups(folder, "sst").summary["versions"]["sst"]
    return f"SST {version}, Merlin and memHierarchy, with the element in {element.folder()}"


def _mpi(folder: Path) -> str:
    if _gups(folder, "sst", ranks=2).summary["ranks"] != 2:
        raise InputError("`mpirun` is not of the MPI that SST was built with; put that on PATH")
    return "two ranks"


# Each is a name, the programs that it needs, and a check that returns what it found.
_CHECKS: list[tuple[str, list[str], Callable[[Path], str]]] = [
    ("embedded engine", [], _embedded),
    ("compiler", [], _compiler),
    ("SST", ["sst"], _sst),
    ("MPI", ["sst", "mpirun"], _mpi),
]
_REMEDIES = {
    "sst": "install SST 16 (https://sst-simulator.org), then run `farside element`",
    "mpirun": "add the MPI that SST was built with",
}


def main(options: argparse.Namespace) -> int:
    code = 0
    for name, needed, check in _CHECKS:
        if absent := [program for program in needed if shutil.which(program) is None]:
            print(f"absent  {name}: `{absent[0]}` is not on PATH; {_REMEDIES[absent[0]]}")
            continue
        with tempfile.TemporaryDirectory() as folder:
            try:
                print(f"ok      {name}: {check(Path(folder))}", flush=True)
            except InputError as error:
                print(f"BROKEN  {name}: {error}", flush=True)
                code = 1
    return code
