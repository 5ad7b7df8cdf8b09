"""Starting a job on either engine. A job is the text of each key that the simulator is given."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from farside import paths, simulator
from farside.errors import InputError
from farside.progress import Console, Watcher
from farside.result import Result

ENGINES = ("embedded", "sst")
MOST_THREADS = 1024
REFERENCE_MODELS = {"memory.model": "memhierarchy", "network.model": "merlin"}


class Resolved(NamedTuple):
    texts: dict[str, str]  # Every key, as results spell it.
    values: dict[str, Any]  # The same in bytes, picoseconds and hertz.


def resolve(job: Mapping[str, str]) -> Resolved:
    """Raises InputError for a job that would be refused, or that SST cannot be given."""
    for key, text in job.items():
        if text.encode(errors="replace").decode() != text:
            raise InputError(f"{key}: {text!a} is not UTF-8, which SST needs; use another name")
    done = subprocess.run(_embedded("check", job), capture_output=True, check=False)
    if done.returncode != 0:
        raise InputError(
            done.stderr.decode(errors="replace").removeprefix(simulator.PREFIX).strip()
        )
    return Resolved(**json.loads(done.stdout))


def new_folder(program: str) -> Path:
    """Creates the next free `results/PROGRAM-N`."""
    for number in itertools.count(1):
        folder = Path("results", f"{Path(program).name}-{number}").absolute()
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"cannot create {folder} ({error.strerror}); give --out") from error
        return folder
    raise AssertionError


def run(
    job: Mapping[str, str],
    engine: str | None,
    ranks: int = 1,
    threads: int = 1,
    watcher: Watcher | None = None,
) -> Result:
    if job.get("stdin") == "-" and ranks > 1:  # MPI would give it to the first rank alone.
        with tempfile.NamedTemporaryFile(prefix="farside-stdin-") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
            copy.flush()
            return run({**job, "stdin": copy.name}, engine, ranks, threads, watcher)
    watcher = watcher or Console()
    engine = choose_engine(job, engine, ranks, threads)
    if engine == "sst":
        from farside import element

        job = {**REFERENCE_MODELS, **job}
        command = _sst(ranks, threads)
    out = Path(job["out"]) if "out" in job else new_folder(job["program"])
    out = Path(os.path.realpath(out))  # A guest may be able to change a link on the way.
    placed = {**job, "out": str(out)}
    try:
        if engine == "sst":
            resolve(placed)
            variables = {**element.environment(), "FARSIDE_JOB": json.dumps(placed)}
        else:
            command, variables = _embedded("run", placed), {}
        return simulator.execute(command, variables, out, watcher, job.get("stdin") == "-")
    except BaseException:
        if "out" not in job:
            with contextlib.suppress(OSError):
                out.rmdir()  # Only if nothing was written.
        raise


def choose_engine(job: Mapping[str, str], engine: str | None, ranks: int, threads: int) -> str:
    if ranks < 1 or threads < 1:
        raise InputError("ranks and threads must each be 1 or more")
    if threads > MOST_THREADS:
        raise InputError(f"{threads} threads pass the limit of {MOST_THREADS}; use more ranks")
    if engine not in (*ENGINES, None):
        raise InputError(f"engine '{engine}' is not one of {', '.join(ENGINES)}")
    if engine == "embedded" and ranks * threads > 1:
        raise InputError("the embedded engine is serial; use --engine sst for ranks or threads")
    wants_sst = ranks * threads > 1 or any(
        job.get(key, "").strip().lower() == model for key, model in REFERENCE_MODELS.items()
    )
    return engine or ("sst" if wants_sst else "embedded")


def _embedded(verb: str, job: Mapping[str, str]) -> list[str]:
    return [str(paths.ENGINE), verb, *(f"{key}={value}" for key, value in job.items())]


def _sst(ranks: int, threads: int) -> list[str]:
    if shutil.which("sst") is None:
        raise InputError("`sst` is not on PATH; install SST 16, or use --engine embedded")
    if ranks > 1 and shutil.which("mpirun") is None:
        raise InputError("`mpirun` is not on PATH; add the MPI that SST was built with")
    launcher = ["mpirun", "-np", str(ranks)] if ranks > 1 else []
    script = Path(__file__).with_name("wiring") / "launch.py"
    return [*launcher, "sst", str(script), "--", str(threads)]
