"""Dynamic energy, as counts times a table of costs. Leakage and clocks are left out."""

from __future__ import annotations

import os
from pathlib import Path

import pandas as pd

from farside.analysis import tables
from farside.analysis.source import Source
from farside.errors import InputError

Costs = str | os.PathLike[str] | pd.DataFrame | None


def read_costs(costs: Costs = None) -> pd.DataFrame:
    """Rows of `part`, `statistic`, `picojoules` for each count, and `source`."""
    if not isinstance(costs, pd.DataFrame):
        path = Path(__file__).with_name("energy.csv") if costs is None else costs
        try:
            costs = pd.read_csv(path, skipinitialspace=True, keep_default_na=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read the energy table '{path}': {error}") from error
    if missing := {"part", "statistic", "picojoules"} - set(costs.columns):
        raise InputError(f"the energy table lacks the columns {', '.join(sorted(missing))}")
    picojoules = pd.to_numeric(costs["picojoules"], errors="coerce")
    if not (picojoules >= 0).all():
        wrong = costs["statistic"][~(picojoules >= 0)].iloc[0]
        raise InputError(f"the energy of {wrong} must be a number of picojoules, 0 or more")
    return costs.assign(picojoules=picojoules)


def energy(path: str | os.PathLike[str], region: str = "all", costs: Costs = None) -> pd.DataFrame:
    """Joules in each part, and their `total`. A part that a run does not count is NaN.

    Links, Merlin and memHierarchy are counted for the whole run only, so a region lacks them.
    """
    source, rows = Source.of(path), read_costs(costs)
    counts = tables.table(source, *rows["statistic"], region=region)
    joules = counts[list(rows["statistic"])] * rows["picojoules"].to_numpy() * 1e-12
    parts = joules.T.groupby(rows["part"].to_numpy(), sort=False).sum(min_count=1).T
    return source.labelled(parts.assign(total=parts.sum(axis=1, min_count=1)))
