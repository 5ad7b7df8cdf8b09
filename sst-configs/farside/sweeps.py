"""Sweeps: running every point of a grid, and the folder that holds them.

sweep.json lists the points. Each run lies in runs/FINGERPRINT, and gets that name only once it is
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

from farside import folders, grid
from farside.errors import InputError
from farside.result import FORMAT, Result, read_index

if TYPE_CHECKING:
    import pandas as pd


class Run:
    """One point of a sweep. `result` is None if it was refused or has not run yet."""

    def __init__(self, labels: Mapping[str, grid.Label], path: Path) -> None:
        self.labels = dict(labels)
        self.path = path
        self.result = Result(path) if (path / "run.json").exists() else None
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
        listing = read_index(self.index, "sweep", ("axes", "runs"))
        self.axes: list[str] = listing["axes"]
        try:
            self.runs = [Run(run["labels"], self.path / run["run"]) for run in listing["runs"]]
        except (KeyError, TypeError) as error:
            raise InputError(f"'{self.index}' is damaged: {error!r}") from error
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

    A run already in `out` is reused if the simulator, the keys and the contents of every file that
    they name are the same. List in `inputs` the files that the program opens by itself.
    """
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
        runs = [
            {"labels": point.labels, "run": f"runs/{name}"}
            for point, name in zip(points, names, strict=True)
        ]
        _write_index(folder, {"format": FORMAT, "axes": list(axes), "runs": runs})
        runner = Runner(folder.absolute() / "runs", fingerprints)
        reused = runner.complete(dict(zip(names, points, strict=True)), jobs)
        done = Sweep(folder)
    done.reused = reused
    if all(run.status == "refused" for run in done):
        raise InputError(f"every run was refused; the first: {done.runs[0].message}")
    return done


def _default_folder(points: Sequence[grid.Point]) -> Path:
    """The same request finds the same folder, and so resumes."""
    digest = hashlib.sha256(json.dumps(points, sort_keys=True).encode()).hexdigest()[:8]
    return Path("results", f"{Path(points[0].job['program']).name}-sweep-{digest}")


def _write_index(folder: Path, listing: Mapping[str, object]) -> None:
    """A different earlier sweep stays readable, as sweep-N.json."""
    index, text = folder / "sweep.json", json.dumps(listing, indent=1) + "\n"
    if index.exists() and index.read_text(encoding="utf-8", errors="replace") != text:
        earlier = (folder / f"sweep-{number}.json" for number in itertools.count(1))
        index.rename(next(path for path in earlier if not path.exists()))
    folders.write_whole(index, text)
