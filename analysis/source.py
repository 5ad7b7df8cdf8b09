"""A run or a sweep, seen alike: some runs, and the statistics of them all."""

from __future__ import annotations

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from farside import catalogue
from farside.analysis import files
from farside.errors import InputError, suggestion
from farside.sweeps import Run, Sweep


class Source:
    """Reads the statistics once, so pass one of these to several functions in place of a path."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self.is_sweep = self.path.is_file() or (self.path / "sweep.json").exists()
        if self.is_sweep:
            sweep = path if isinstance(path, Sweep) else Sweep(self.path)
            self.axes, self.runs = sweep.axes, sweep.runs
        elif (self.path / "run.json").exists():
            self.axes, self.runs = [], [Run({}, self.path)]
        else:
            raise InputError(
                f"'{self.path}' is not a result folder: it has no run.json or sweep.json"
            )

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    @staticmethod
    def of(path: str | os.PathLike[str]) -> Source:
        return path if isinstance(path, Source) else Source(path)

    @cached_property
    def stats(self) -> pd.DataFrame:
        """The columns of stats.csv, and `run`, which counts from 0."""
        results = [run.result for run in self.runs]
        if not self.is_sweep and not any(result and result.tables for result in results):
            raise InputError(f"'{self.path}' has no statistics: {self.runs[0].message}")
        with ThreadPoolExecutor(min(4, len(os.sched_getaffinity(0)))) as pool:
            frames = list(pool.map(files.read_statistics, results))
        numbers = np.repeat(np.arange(len(frames), dtype="int32"), [len(one) for one in frames])
        return files.stack(frames).assign(run=numbers)

    @cached_property
    def labels(self) -> pd.DataFrame:
        """One row for each run: its place on each axis, and its status."""
        rows = [{**run.labels, "status": run.status} for run in self.runs]
        return pd.DataFrame(rows).rename_axis("run")

    def config(self, keys: Iterable[str] | None = None) -> pd.DataFrame:
        """One row for each run, with these keys or all, less those that are axes."""
        rows = [run.result.config if run.result else {} for run in self.runs]
        frame = pd.DataFrame(rows, dtype=object).convert_dtypes()
        if keys is not None:
            keys = [key if key in frame else catalogue.check_key(key) for key in keys]
            frame = frame.reindex(columns=keys)
        return frame.drop(columns=self.axes, errors="ignore").rename_axis("run")

    def regions(self) -> list[str]:
        return list(self.stats["region"].cat.categories)

    def rows(self, unit: str, region: str = "all") -> pd.DataFrame:
        """One unit's rows in one region. A region that no run has is refused."""
        stats, regions = self.stats, self.regions()
        if regions and region not in regions:
            raise InputError(
                f"no run has a region '{region}'; {suggestion(region, regions)}"
                f"there are {', '.join(regions[:20])}"
            )
        return stats[(stats["unit"] == unit) & (stats["region"] == region)]

    def labelled(self, by_run: pd.DataFrame) -> pd.DataFrame:
        """Puts a sweep's labels before columns that are indexed by run. Every run gets a row."""
        labels: Any = self.labels
        frame: pd.DataFrame = labels.join(by_run.rename_axis(index="run", columns=None))
        return frame

    def only_run(self, what: str) -> Run:
        if self.is_sweep:
            raise InputError(f"{what} is for one run; pick one with Sweep.result(...)")
        return self.runs[0]
