"""The measurements that papers show. Each takes a run or a sweep, unless it says otherwise."""

from __future__ import annotations

import os
from collections.abc import Sequence

import numpy as np
import pandas as pd

from farside.analysis import files, tables
from farside.analysis.source import Source
from farside.errors import InputError

Path = str | os.PathLike[str]
LATENCY_PARTS = ["nlb", "queue", "network", "translation", "fault", "memory"]
_BUCKET_BITS = 6  # A bucket holds the values that share this many leading bits.


def _by_statistic(rows: pd.DataFrame, by: str = "run") -> pd.DataFrame:
    sums = rows.groupby([by, "statistic"], observed=True)["value"].sum().unstack()
    return sums.set_axis(list(sums.columns), axis=1)


def cycle_breakdown(path: Path, region: str = "all", by_node: bool = False) -> pd.DataFrame:
    """Core cycles spent issuing and in each kind of stall. They add up to `core.cycles`."""
    source = Source.of(path)
    if by_node:
        source.only_run("a breakdown by node")
    sums = _by_statistic(source.rows("core", region), "node" if by_node else "run")
    parts = {"instructions": "issue"}
    parts |= {name: name[6:] for name in sums.columns if name.startswith("stall_")}
    frame = sums.reindex(columns=list(parts)).rename(columns=parts)
    return frame.reset_index() if by_node else source.labelled(frame)


def latency_breakdown(path: Path, region: str = "all") -> pd.DataFrame:
    """The mean cycles of a remote operation in each part of its way, and their `total`."""
    source = Source.of(path)
    parts = {f"latency_{part}": part for part in LATENCY_PARTS} | {"operation_cycles": "total"}
    sums = _by_statistic(source.rows("nic", region)).reindex(columns=[*parts, "operations"])
    operations = sums.pop("operations")
    means = sums.rename(columns=parts).div(operations.where(operations > 0), axis=0)
    return source.labelled(means.assign(operations=operations))


def histograms(of: str) -> list[str]:
    """The histograms that a unit, or one full name, stands for."""
    known = [name for name, (_, about) in files.declared().items() if about.startswith("Histogram")]
    chosen = [name for name in known if of in (name, name.partition(".")[0])]
    if not chosen:
        raise InputError(f"'{of}' is not a histogram; there are {', '.join(known)}")
    return chosen


def _buckets(source: Source, of: str, region: str) -> pd.DataFrame:
    statistics = [name.partition(".")[2] for name in histograms(of)]
    rows = source.rows(of.partition(".")[0], region)
    rows = rows[rows["statistic"].isin(statistics)]
    merged = rows.groupby(["run", "index"])["value"].sum().reset_index()
    low = merged["index"].to_numpy()
    width = 1 << np.maximum(np.frexp(low)[1].astype("int64") - _BUCKET_BITS, 0)
    return pd.DataFrame(
        {"run": merged["run"], "low": low, "high": low + width - 1, "count": merged["value"]}
    )


def histogram(path: Path, of: str = "latency", region: str = "all") -> pd.DataFrame:
    """The `count` of values from `low` to `high` cycles, merged over the nodes.

    `latency` is every remote operation, and `latency.load` one kind.
    """
    source = Source.of(path)
    buckets = _buckets(source, of, region).set_index("run")
    return source.labels.join(buckets, how="inner").reset_index()


def percentiles(
    path: Path,
    of: str = "latency",
    region: str = "all",
    at: Sequence[float] = (50, 90, 99, 99.9),
) -> pd.DataFrame:
    """`count`, and columns such as `p99.9`: the least value with that share at or below it.

    Each is the middle of its bucket, which is within 1.6% of the true value.
    """
    if not all(0 < percent <= 100 for percent in at):
        raise InputError("a percentile must be above 0 and at most 100")
    source = Source.of(path)
    rows = {}
    for run, buckets in _buckets(source, of, region).groupby("run"):
        seen = buckets["count"].cumsum().to_numpy()
        middles = ((buckets["low"] + buckets["high"]) / 2).to_numpy()
        # Rounding first keeps 99.9% of 1000 from becoming the 1000th.
        ranks = np.ceil(np.round(np.asarray(at) * seen[-1] / 100, 6))
        rows[run] = [seen[-1], *middles[np.searchsorted(seen, ranks)]]
    names = ["count", *(f"p{percent:g}" for percent in at)]
    return source.labelled(pd.DataFrame(list(rows.values()), list(rows), names, dtype="float64"))


def traffic(path: Path, region: str = "all") -> pd.DataFrame:
    """For one run, the bytes that each node (row) sent to each node (column)."""
    source = Source.of(path)
    source.only_run("a traffic matrix")
    rows = source.rows("traffic", region)
    nodes = int(source.rows("node")["node"].max()) + 1
    matrix = np.zeros((nodes, nodes), dtype="int64")
    matrix[rows["node"], rows["index"]] = rows["value"]
    return pd.DataFrame(matrix).rename_axis(index="source", columns="destination")


def links(path: Path) -> pd.DataFrame:
    """For each router port that sent anything: packets, bytes, and the share of its bandwidth."""
    source = Source.of(path)
    rows = source.rows("link").rename(columns={"node": "router", "index": "port"})
    sums = rows.groupby(["run", "router", "port", "statistic"], observed=True)["value"].sum()
    used = sums.unstack().reindex(columns=["packets", "bytes"])
    used = used.set_axis(["packets", "bytes"], axis=1).reset_index(["router", "port"])
    spelt = [run.result and run.result.config.get("network.bandwidth") for run in source.runs]
    capacity = tables.table(source)["seconds"] * [tables.rate(str(text)) for text in spelt]
    used["utilisation"] = used["bytes"].to_numpy() / capacity.reindex(used.index).to_numpy()
    return source.labels.join(used, how="inner").reset_index()


def functions(path: Path, region: str = "all") -> pd.DataFrame:
    """Core cycles in each guest `function` over all nodes, and their `share`, the largest first."""
    source = Source.of(path)
    sums = source.rows("function", region).groupby(["run", "index"])["value"].sum().reset_index()
    names = {run: files.read_functions(source.runs[run].path) for run in set(sums["run"])}
    places = zip(sums["run"], sums["index"], strict=True)
    sums["function"] = [names[run].get(address) or "(no function)" for run, address in places]
    frame = sums.groupby(["run", "function"])["value"].sum().rename("cycles").reset_index()
    frame["share"] = frame["cycles"] / frame.groupby("run")["cycles"].transform("sum")
    frame = source.labels.join(frame.set_index("run"), how="inner").reset_index()
    return frame.sort_values(["run", "cycles"], ascending=[True, False], ignore_index=True)
