"""Speed-ups against a baseline, and their geometric mean."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from farside.errors import InputError


def axes_of(table: pd.DataFrame) -> list[str]:
    """A sweep's tables put its axes before `status`."""
    if "status" not in table:
        raise InputError("the table has no `status`; use one from Sweep.table or analysis.table")
    return list(table.columns[: list(table.columns).index("status")])


def speedup(
    table: pd.DataFrame, baseline: Mapping[str, object], of: str = "seconds"
) -> pd.DataFrame:
    """Adds `speedup`: the baseline's `of` over each run's own.

    `baseline` gives one or more axes, as in `{"nlb.entries": 2}`, and a run is compared with the
    baseline that shares its other axes. It is NaN unless both runs were ok.
    """
    axes = axes_of(table)
    for name in baseline:
        if name not in axes:
            raise InputError(f"the baseline's '{name}' is not one of the axes: {', '.join(axes)}")
    if of not in table:
        raise InputError(f"the table has no column '{of}'")
    chosen = (table[list(baseline)] == pd.Series(dict(baseline), dtype=object)).all(axis=1)
    if not chosen.any():
        raise InputError(f"no run has {dict(baseline)}")
    others = [table[axis] for axis in axes if axis not in baseline]
    groups = others or [pd.Series(0, index=table.index)]
    if chosen.groupby(groups, observed=True, sort=False).sum().max() > 1:
        raise InputError(f"several runs have {dict(baseline)} and agree on the other axes")
    values = table[of].astype("float64").where(table["status"] == "ok")
    reference = values.where(chosen).groupby(groups, observed=True, sort=False).transform("max")
    return table.assign(speedup=reference / values)


def geomean(values: Iterable[float]) -> float:
    """NaN if there are no values or any is NaN, so that a failed run cannot drop out unseen."""
    numbers = pd.Series(list(values), dtype="Float64").to_numpy("float64", na_value=np.nan)
    if (numbers <= 0).any():
        raise InputError("a geometric mean needs positive values")
    return float(np.exp(np.log(numbers).mean())) if len(numbers) else float("nan")
