"""The two general tables: every statistic in tidy form, and one row for each run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from farside.analysis import files
from farside.analysis.source import Source
from farside.errors import InputError, suggestion

_OVER = ("sum", "mean", "min", "max")
_PREFIXES = {"": 1, "k": 10**3, "K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}


def load(path: str | os.PathLike[str], config: Iterable[str] | bool | None = None) -> pd.DataFrame:
    """One row for each node, unit, index, region and statistic, with its measure and meaning.

    The whole run is region `all`, and what a model does not count has no row. A sweep adds `run`,
    its axes and `status`; a run of it that left no statistics keeps one row, with no value.
    `config` lists the keys to add as columns, and True adds them all. By default a run gets all,
    and a sweep those that differ between its runs.
    """
    source = Source.of(path)
    stats = source.stats
    if config is None or config is True:
        keys = source.config()
        if source.is_sweep and config is None:
            keys = keys.loc[:, keys.nunique() > 1]
    else:
        keys = source.config([config] if isinstance(config, str) else config or ())
    if source.is_sweep:
        stats = _with_a_row_for_each(stats, len(source.runs))
        keys = source.labels.join(keys)

    run = stats["run"].to_numpy()
    columns: dict[Any, Any] = dict(stats.items())
    columns |= _described(stats)
    for name, values in keys.items():
        is_number = pd.api.types.is_numeric_dtype(values)
        columns[name] = pd.Series((values if is_number else _categories(values)).array.take(run))
    if not source.is_sweep:
        del columns["run"]
        for name in ("unit", "region", "statistic", "measure", "meaning"):
            columns[name] = columns[name].astype("str")
    return pd.DataFrame(columns, copy=False)


def table(
    path: str | os.PathLike[str], *statistics: str, region: str = "all", over: str = "sum"
) -> pd.DataFrame:
    """One row for each run: its axes, `status`, `cycles`, `seconds`, `instructions` and statistics.

    A statistic is named as in `nlb.misses`. Each node's units are added up, and then `over` takes
    the nodes' sum, mean, min or max. A region's cycles are those of its slowest node, and `seconds`
    is simulated time. What a run does not count is NaN.
    """
    if over not in _OVER:
        raise InputError(f"over='{over}' is not one of {', '.join(_OVER)}")
    source = Source.of(path)
    results = {number: run.result for number, run in enumerate(source.runs) if run.result}
    cycles: pd.Series[Any]
    retired: pd.Series[Any]
    if region == "all":
        ended = {n: one for n, one in results.items() if one.tables}
        cycles = pd.Series({n: one.cycles for n, one in ended.items()}, dtype="int64")
        retired = pd.Series({n: one.instructions for n, one in ended.items()}, dtype="int64")
    else:
        cycles = _reduced(source, "node.cycles", region, "max")
        retired = _reduced(source, "core.instructions", region, "sum")
    periods = {n: period(str(one.config.get("node.clock"))) for n, one in results.items()}
    seconds = cycles * pd.Series(periods, dtype="float64")
    columns: dict[str, Any] = {"cycles": cycles, "seconds": seconds, "instructions": retired}
    columns |= {name: _reduced(source, name, region, over) for name in statistics}
    runs = source.labels.index
    return source.labelled(pd.DataFrame({name: one.reindex(runs) for name, one in columns.items()}))


def check_statistic(name: str) -> None:
    if name not in files.declared():
        raise InputError(
            f"unknown statistic '{name}'; {suggestion(name, files.declared())}"
            "`farside params --statistics` lists them"
        )


def rate(text: str) -> float:
    """A frequency or bandwidth as results spell it, such as 2GHz, in hertz or bytes a second."""
    parsed = re.fullmatch(r"([\d.]+) ?([kKMGT]?)(i?)(Hz|B/s)", text)
    if parsed is None:
        return float("nan")
    scale = _PREFIXES[parsed[2]]
    return float(parsed[1]) * (1024 ** round(np.log10(scale) / 3) if parsed[3] else scale)


def period(clock: str) -> float:
    """In seconds. The models round it to whole picoseconds."""
    return float(np.floor(1e12 / rate(clock) + 0.5) / 1e12)


def _reduced(source: Source, name: str, region: str, over: str) -> pd.Series[float]:
    unit, _, statistic = name.partition(".")
    rows = source.rows(unit, region)
    rows = rows[rows["statistic"] == statistic]
    if rows.empty:
        check_statistic(name)  # One that has rows may come from another library's model.
    reduced: pd.Series[float] = (
        rows.groupby(["run", "node"])["value"].sum().groupby("run").agg(over)
    )
    return reduced


def _categories(values: pd.Series[Any]) -> pd.Series[Any]:
    """In the order of the sweep."""
    return values.astype(pd.CategoricalDtype(list(values.dropna().unique())))


def _with_a_row_for_each(stats: pd.DataFrame, runs: int) -> pd.DataFrame:
    empty = np.flatnonzero(np.bincount(stats["run"], minlength=runs) == 0)
    if len(empty) == 0:
        return stats
    padded = stats.astype(dict.fromkeys(["node", "index", "value"], "Int64"))
    padded = padded.reindex(range(len(stats) + len(empty)))
    padded["run"] = np.concatenate([stats["run"], empty]).astype("int32")
    return padded.sort_values("run", kind="stable", ignore_index=True)


def _described(stats: pd.DataFrame) -> dict[str, pd.Series[str]]:
    """The columns `measure` and `meaning`, looked up once for each pair of categories."""
    units, names = stats["unit"].cat, stats["statistic"].cat
    # A row with no statistic has the code -1, which finds the last entry here.
    about = [
        files.declared().get(f"{unit}.{name}", ("", ""))
        for unit in [*units.categories, ""]
        for name in [*names.categories, ""]
    ]
    width = len(names.categories) + 1
    unit_codes = units.codes.to_numpy().astype("int32")
    pairs = np.where(unit_codes < 0, -1, unit_codes * width + names.codes.to_numpy())
    return {
        column: pd.Series(pd.Categorical([texts[place] for texts in about]).take(pairs))
        for place, column in enumerate(("measure", "meaning"))
    }
