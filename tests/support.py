"""What end-to-end tests share, besides the fixtures of conftest.py."""

import functools
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FARSIDE = Path(sys.executable).with_name("farside")
SPIKE = Path(importlib.util.find_spec("riscv").origin).parent / "data" / "bin" / "spike"
HAVE_SST = shutil.which("sst-config") is not None
# Large grids of cases are sampled unless this is set.
EVERY_CASE = bool(os.environ.get("FARSIDE_EVERY_CASE"))
BUILTIN = {"memory.model": "builtin", "network.model": "builtin"}


def compile_guest(name, options, folder):
    """Compiles tests/guests/`name` into `folder`, and returns the program."""
    source = ROOT / "tests" / "guests" / name
    program = folder / source.stem
    driver = "c++" if source.suffix == ".cc" else "cc"
    subprocess.run([FARSIDE, driver, "-O2", "-Wall", *options, source, "-o", program], check=True)
    return program


def total(result, name, region="all", node=None):
    """The sum of a statistic such as "nlb.misses", over every node or for one."""
    unit, statistic = name.split(".")
    stats = result.stats
    rows = stats[(stats.unit == unit) & (stats.statistic == statistic) & (stats.region == region)]
    if node is not None:
        rows = rows[rows.node == node]
    assert len(rows) > 0, f"{name} is absent from region {region}"
    return int(rows.value.sum())


def simulated(result):
    """Everything that must not depend on the engine, the ranks or the threads."""
    files = [result.path / "stats.csv", *sorted(result.path.glob("std*/*.txt"))]
    contents = {str(file.relative_to(result.path)): file.read_bytes() for file in files}
    return result.status, result.message, result.cycles, result.exit_codes, contents


def sst_command(ranks=1):
    return [*(["mpirun", "-np", str(ranks)] if ranks > 1 else []), "sst"]


@functools.cache
def sst_environment():
    """The environment of a shell after eval "$(farside env)"."""
    script = 'eval "$("$0" env)" && env -0'
    listing = subprocess.check_output(["sh", "-c", script, FARSIDE], text=True)
    return dict(entry.split("=", 1) for entry in listing.split("\0") if entry)
