"""Sweeps: running every point of a grid, and the folder that holds them.

sweep.json lists the points. Each run lies under runs/, and gets its name there only once it is
over, so a sweep that starts again runs just what is missing.
"""

from __future__ import annotations

import hashlib
import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from farside import folders, grid, manifest
from farside.errors import InputError
from farside.result import FORMAT, Result, read_index, require

if TYPE_CHECKING:
    import pandas as pd


class Run:
    """One point of a sweep. `result` is None if it was refused or has not run yet."""

    def __init__(self, labels: Mapping[str, grid.Label], path: Path) -> None:
        self.labels = dict(labels)
        self.path = path
        self.result = Result(path) if path.exists() else None
        if self.result is not None:
            self.status, self.message = self.result.status, self.result.message
        elif self.refusal.exists():
            self.status, self.message = "refused", self.refusal.read_text(encoding="utf-8")
        else:
            self.status, self.message = "pending", "the sweep stopped before this run was over"

    @property
    def refusal(self) -> Path:
        return self.path.with_suffix(".refused")

    def __repr__(self) -> str:
        return f"<Run {self.name}: {self.status}>"

    @property
    def name(self) -> str:
        return ", ".join(f"{axis}={label}" for axis, label in self.labels.items())


class Sweep:
    """A sweep's folder, or one of its earlier `sweep-N.json`. Iterating gives its runs in order."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.index = Path(path) if Path(path).is_file() else Path(path, "sweep.json")
        self.path = self.index.parent
        listing = read_index(self.index, "sweep", {"axes": list, "runs": list})
        self.axes: list[str] = listing["axes"]
        for entry in listing["runs"] or [None]:
            require(self.index, entry, {"labels": dict, "run": str})
            require(self.index, entry["labels"], dict.fromkeys(map(str, self.axes), grid.Label))
        self.runs = [Run(run["labels"], self.path / run["run"]) for run in listing["runs"]]
        lost = [run.path for run in self.runs if run.status == "pending"]
        if lost and listing.get("finished"):
            names = (os.path.relpath(path, self.path) for path in lost)
            raise manifest.damaged(self.path, dict.fromkeys(names, "is missing"))
        self.reused = 0  # How many runs the call of sweep() found already done.

    def __fspath__(self) -> str:
        return os.fspath(self.index)

    def __iter__(self) -> Iterator[Run]:
        return iter(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    def __repr__(self) -> str:
        return f"<Sweep {str(self.path)!r}: {len(self)} runs over {', '.join(self.axes)}>"

    @property
    def ok(self) -> bool:
        return all(run.status == "ok" for run in self.runs)

    def result(self, where: Mapping[str, object] | None = None, **labels: object) -> Result:
        """The one run with these labels, as in `runs.result({"nlb.entries": 8}, nodes=64)`."""
        wanted = {**(where or {}), **labels}
        found = [run for run in self.runs if wanted.items() <= run.labels.items()]
        if len(found) != 1:
            axes = ", ".join(self.axes)
            raise InputError(f"{len(found)} runs match {wanted}, not one; the axes are {axes}")
        if found[0].result is None:
            raise InputError(f"the run {wanted} has no result: {found[0].message}")
        return found[0].result

    def table(self, *statistics: str, region: str = "all", over: str = "sum") -> pd.DataFrame:
        """One row for each run: see `farside.analysis.table`."""
        from farside.analysis.tables import table

        return table(self, *statistics, region=region, over=over)


def sweep(
    program: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None,
    vary: Mapping[str, Any] | None = None,
    *,
    args: str | Iterable[object] = (),
    preset: str = "xbgas",
    settings: Mapping[str, object] | None = None,
    inputs: Iterable[str | os.PathLike[str]] = (),
    out: str | os.PathLike[str] | None = None,
    engine: str | None = None,
    ranks: int = 1,
    threads: int = 1,
    jobs: int | None = None,
) -> Sweep:
    """Runs the product of the axes in `vary`, `jobs` at a time, and returns every run.

    An axis is a key, or one of program, args, preset, engine, ranks and threads, with a list of
    values. It may also be any name with a dict of cases, each of which sets several keys:

        {"nodes": [4, 16], "machine": {"slow": {"nlb.entries": 2, "nic.window": 1}, "fast": {}}}

    A run already in `out` is reused if the simulator, the keys, the program and all that it read
    of the host's files are the same. So must be any further files and folders listed in `inputs`.
    """
    from farside import reuse
    from farside.fingerprint import Fingerprints
    from farside.sweep_runner import Runner

    axes = dict(vary or {})
    if isinstance(program, Sequence) and not isinstance(program, str):
        if "program" in axes:
            raise InputError("programs are listed twice; give them in one place")
        axes, program = {"program": program, **axes}, None
    if jobs is not None and jobs < 1:
        raise InputError("jobs must be 1 or more")
    how = dict(zip(grid.OF_THE_RUN, (program, args, preset, engine, ranks, threads), strict=True))
    points = grid.points(axes, {**how, **(settings or {})})
    fingerprints = Fingerprints([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
    names = [fingerprints.of(point) for point in points]

    folder = Path(out).expanduser() if out is not None else _default_folder(points)
    with folders.holding(folder, "sweep"):
        store = folder.absolute() / "runs"
        places = reuse.places(store, set(names), fingerprints)
        runs = [
            {"labels": point.labels, "run": f"runs/{places[name].name}"}
            for point, name in zip(points, names, strict=True)
        ]
        begun, finished = (
            json.dumps(
                {"format": FORMAT, "finished": over, "axes": [*axes], "runs": runs}, indent=1
            )
            for over in (False, True)
        )
        _keep_earlier_index(folder, unless_in=(begun, finished))
        folders.write_whole(folder / "sweep.json", begun + "\n")
        runner = Runner(store, fingerprints)
        reused = runner.complete(dict(zip(names, points, strict=True)), places, jobs)
        folders.write_whole(folder / "sweep.json", finished + "\n")
        done = Sweep(folder)
    done.reused = reused
    if all(run.status == "refused" for run in done):
        raise InputError(f"every run was refused; the first: {done.runs[0].message}")
    return done


def _default_folder(points: Sequence[grid.Point]) -> Path:
    """The same request finds the same folder, and so resumes."""
    digest = hashlib.sha256(json.dumps(points, sort_keys=True).encode()).hexdigest()[:8]
    return Path("results", f"{Path(points[0].job['program']).name}-sweep-{digest}")


def _keep_earlier_index(folder: Path, unless_in: Sequence[str]) -> None:
    """A different earlier sweep stays readable, as sweep-N.json."""
    index = folder / "sweep.json"
    if index.exists() and index.read_text("utf-8", errors="replace").rstrip() not in unless_in:
        earlier = (folder / f"sweep-{number}.json" for number in itertools.count(1))
        index.rename(next(path for path in earlier if not path.exists()))
