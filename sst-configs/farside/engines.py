"""Starting a job on either engine. A job is the text of each key that the simulator is given."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from farside import paths
from farside.errors import InputError
from farside.progress import Console, Watcher
from farside.result import Result

ENGINES = ("embedded", "sst")
REFERENCE_MODELS = {"memory.model": "memhierarchy", "network.model": "merlin"}
_PREFIX = "farside: "
_PROGRESS = re.compile(r"farside: at cycle (\d+)\n")
_NOISE = re.compile(rf"Simulation is complete|{_PROGRESS.pattern}")


class Resolved(NamedTuple):
    texts: dict[str, str]  # Every key, as results spell it.
    values: dict[str, Any]  # The same in bytes, picoseconds and hertz.


def resolve(job: Mapping[str, str]) -> Resolved:
    """Raises InputError for a job that would be refused."""
    done = subprocess.run(_embedded("check", job), capture_output=True, check=False)
    if done.returncode != 0:
        raise InputError(done.stderr.decode(errors="replace").removeprefix(_PREFIX).strip())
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


def sst_environment() -> dict[str, str]:
    """The variables with which plain `sst` finds the element library and this package."""
    added = {"SST_LIB_PATH": paths.ELEMENTS, "PYTHONPATH": paths.PYTHON_FOR_SST}
    return {
        name: os.pathsep.join(
            dict.fromkeys([str(folder), *filter(None, os.environ.get(name, "").split(os.pathsep))])
        )
        for name, folder in added.items()
    }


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
        job = {**REFERENCE_MODELS, **job}
        command = _sst(ranks, threads)
    out = Path(job["out"]) if "out" in job else new_folder(job["program"])
    placed = {**job, "out": str(out)}
    pass_input = job.get("stdin") == "-"
    try:
        if engine == "sst":
            resolve(placed)
            _execute(
                command,
                {**sst_environment(), "FARSIDE_JOB": json.dumps(placed)},
                watcher,
                pass_input,
            )
        else:
            _execute(_embedded("run", placed), {}, watcher, pass_input)
        if not (out / "run.json").exists():
            raise InputError("the simulator stopped before time started, with the error above")
    except InputError:
        if "out" not in job:
            with contextlib.suppress(OSError):
                out.rmdir()
        raise
    return Result(out)


def choose_engine(job: Mapping[str, str], engine: str | None, ranks: int, threads: int) -> str:
    if ranks < 1 or threads < 1:
        raise InputError("ranks and threads must each be 1 or more")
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
    if not paths.ELEMENTS.is_dir():
        raise InputError("Farside was built without SST; with sst-config on PATH, run `make build`")
    if ranks > 1 and shutil.which("mpirun") is None:
        raise InputError("`mpirun` is not on PATH; add the MPI that SST was built with")
    launcher = ["mpirun", "-np", str(ranks)] if ranks > 1 else []
    script = Path(__file__).with_name("wiring") / "launch.py"
    return [*launcher, "sst", "--num-threads", str(threads), str(script)]


def _execute(
    command: list[str], variables: Mapping[str, str], watcher: Watcher, pass_input: bool
) -> None:
    """Passes on what the simulator says, except that a refusal becomes an InputError."""
    said: list[str] = []
    with subprocess.Popen(
        command,
        stdin=None if pass_input else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, "FARSIDE_PROGRESS": "1", **variables},
        errors="replace",
    ) as process:
        assert process.stdout is not None
        try:
            watcher.started(process)
            for line in process.stdout:
                if progress := _PROGRESS.fullmatch(line):
                    watcher.reached(int(progress[1]))
                else:
                    said.append(line)
        except BaseException:
            process.send_signal(signal.SIGTERM)
            said += process.stdout
            raise
        finally:
            if process.wait() < 0:
                name = signal.Signals(-process.returncode).name
                said.append(f"{_PREFIX}the simulator was killed by {name}\n")
            said = [line for line in said if not _NOISE.match(line)]
            watcher.ended("" if process.returncode == 2 else "".join(said))
    if process.returncode == 2:
        ours = [line for line in said if line.startswith(_PREFIX)] or said
        raise InputError("".join(dict.fromkeys(ours)).removeprefix(_PREFIX).strip())
