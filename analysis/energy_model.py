"""Dynamic energy, as counts times a table of costs. Leakage and clocks are left out."""

from __future__ import annotations

import os

import pandas as pd

from farside.analysis import tables
from farside.analysis.energy_costs import Costs, read_costs
from farside.analysis.source import Source


def energy(path: str | os.PathLike[str], region: str = "all", costs: Costs = None) -> pd.DataFrame:
    """Joules in each part, and their `total`. A part that a run does not count is NaN.

    Links, Merlin and memHierarchy are counted for the whole run only, so a region lacks them.
    """
    source, rows = Source.of(path), read_costs(costs)
    counts = tables.table(source, *rows["statistic"], region=region)
    joules = counts[list(rows["statistic"])] * rows["picojoules"].to_numpy() * 1e-12
    parts = joules.T.groupby(rows["part"].to_numpy(), sort=False).sum(min_count=1).T
    return source.labelled(parts.assign(total=parts.sum(axis=1, min_count=1)))
