"""A plot for each measurement, and `lines`, `bars` and `stacks` for any table.

Each returns a Matplotlib Figure, to change or to `savefig`. Other keywords, such as `title`, go to
Axes.set, and `ax` draws on your own axes.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from farside.analysis import charts, energy_model, measurements
from farside.analysis.charts import bars, lines, stacks
from farside.analysis.energy_costs import Costs
from farside.analysis.measurements import Path
from farside.analysis.source import Source

__all__ = [
    "bars",
    "cycle_breakdown",
    "energy",
    "functions",
    "latency_breakdown",
    "latency_tail",
    "lines",
    "links",
    "stacks",
    "traffic",
]

_MOST_BARS = 16
_MOST_CELLS = 256


def prefix_for(largest: float) -> tuple[str, float]:
    """The SI prefix in which values up to this one read best, and the factor that goes with it."""
    return next(((name, by) for name, by in (("", 1), ("m", 1e3)) if largest * by >= 1), ("µ", 1e6))


def _parts(table: pd.DataFrame, after: str) -> list[str]:
    names = list(table.columns)
    return [name for name in names[names.index(after) + 1 :] if name != "total"]


def cycle_breakdown(path: Path, region: str = "all", share: bool = False, **labels: Any) -> Figure:
    """The cycles of the mean core, for each run of a sweep or each node of a run.

    So a faster run has a shorter bar, unless `share` scales each to 100%. Many nodes are shown in
    groups of neighbours.
    """
    source = Source.of(path)
    by = "run" if source.is_sweep else "node"
    table = measurements.cycle_breakdown(source, region, by_node=not source.is_sweep)
    parts = _parts(table, "status" if source.is_sweep else "node")
    cores = source.rows("core", region).drop_duplicates(["run", "node", "index"]).groupby(by).size()
    counts = cores.reindex(table.index if source.is_sweep else table["node"]).to_numpy()
    table[parts] = table[parts].div(counts, axis=0)
    if not source.is_sweep and len(table) > _MOST_BARS:
        groups = table.groupby(np.arange(len(table)) // -(-len(table) // _MOST_BARS))
        table = groups.mean().assign(node=groups["node"].agg(lambda n: f"{n.min()}-{n.max()}"))
    if share:
        table[parts] = 100 * table[parts].div(table[parts].sum(axis=1), axis=0)
        labels = {"xlabel": "share of core cycles (%)", "xlim": (0, 100), **labels}
    labels = {"xlabel": "cycles of the mean core", **labels}
    return stacks(table, parts, source.axes if source.is_sweep else "node", **labels)


def latency_breakdown(path: Path, region: str = "all", **labels: Any) -> Figure:
    source = Source.of(path)
    table = measurements.latency_breakdown(source, region)
    labels = {"xlabel": "mean latency of a remote operation (cycles)", **labels}
    return stacks(table, measurements.LATENCY_PARTS, source.axes, **labels)


def energy(path: Path, region: str = "all", costs: Costs = None, **labels: Any) -> Figure:
    source = Source.of(path)
    table = energy_model.energy(source, region, costs)
    parts = _parts(table, "status")
    prefix, scale = prefix_for(table["total"].max())
    table[parts] *= scale
    return stacks(table, parts, source.axes, **{"xlabel": f"dynamic energy ({prefix}J)", **labels})


def latency_tail(
    path: Path, of: str = "latency", region: str = "all", ax: Axes | None = None, **labels: Any
) -> Figure:
    """The share of a histogram at or above each value: for each run of a sweep, or each kind."""
    source = Source.of(path)
    if source.is_sweep:
        merged = measurements.histogram(source, of, region)
        curves = {
            ", ".join(map(str, run.labels.values())): merged[merged["run"] == number]
            for number, run in enumerate(source.runs)
            if run.status == "ok"
        }
    else:
        kinds = measurements.histograms(of)
        curves = {
            name.partition(".")[2]: measurements.histogram(source, name, region) for name in kinds
        }
    curves = {name: buckets for name, buckets in curves.items() if len(buckets)}
    figure, ax = charts.canvas(ax)
    handles = []
    for number, buckets in enumerate(curves.values()):
        share = 100 * buckets["count"][::-1].cumsum()[::-1] / buckets["count"].sum()
        middles = (buckets["low"] + buckets["high"]) / 2
        handles += ax.step(
            middles, share, marker="o" if len(share) == 1 else "", **charts.stroke(number)
        )
    if curves:
        ax.set(xscale="log", yscale="log")
        for axis, (low, high) in ((ax.xaxis, ax.get_xlim()), (ax.yaxis, ax.get_ylim())):
            steps = (1,) if high > 300 * low else (1, 2, 5)
            axis.set_major_locator(
                ticker.LogLocator(subs=steps) if high > 5 * low else ticker.MaxNLocator(6)
            )
            charts.readable(axis)
    ax.grid(color="#e6e9ee")
    labels = {"xlabel": "latency (cycles)", "ylabel": "share at least this slow (%)", **labels}
    charts.finish(ax, handles, list(curves), ", ".join(source.axes), **labels)
    return figure


def traffic(path: Path, region: str = "all", ax: Axes | None = None, **labels: Any) -> Figure:
    """For one run. With many nodes, a cell adds up a block of neighbours."""
    matrix = measurements.traffic(path, region).to_numpy()
    nodes = len(matrix)
    block = -(-nodes // _MOST_CELLS)
    starts = np.arange(0, nodes, block)
    cells = np.add.reduceat(np.add.reduceat(matrix, starts, axis=0), starts, axis=1)
    figure, ax = charts.canvas(ax, height=4.8, width=6.2)
    what = "bytes sent" + (f", in blocks of {block} by {block} nodes" if block > 1 else "")
    _heat(figure, ax, cells, what, (nodes, nodes), "equal")
    ax.set(**{"xlabel": "destination node", "ylabel": "source node", **labels})
    return figure


def links(path: Path, ax: Axes | None = None, **labels: Any) -> Figure:
    """For one run, the share of each router port's bandwidth that it used."""
    source = Source.of(path)
    source.only_run("a map of links")
    used = measurements.links(source)
    shape = (int(used["port"].max()) + 1, int(used["router"].max()) + 1) if len(used) else (1, 1)
    cells = np.zeros(shape)
    cells[used["port"].astype(int), used["router"].astype(int)] = 100 * used["utilisation"]
    figure, ax = charts.canvas(ax, height=2.8)
    _heat(figure, ax, cells, "utilisation (%)", shape, "auto")
    ax.set(**{"xlabel": "router", "ylabel": "output port", **labels})
    return figure


def functions(path: Path, region: str = "all", most: int = 12, **labels: Any) -> Figure:
    """For one run, the guest functions that took the most core cycles."""
    source = Source.of(path)
    source.only_run("a profile")
    top = measurements.functions(source, region).head(most)
    table = pd.DataFrame({"function": top["function"], "": 100 * top["share"]})
    labels = {"xlabel": "share of core cycles (%)", "ylabel": "", **labels}
    return stacks(table, [""], "function", **labels)


def _heat(
    figure: Figure, ax: Axes, cells: Any, what: str, shape: tuple[int, int], aspect: Any
) -> None:
    """A cell with nothing stays white."""
    used = cells[cells > 0]
    low, high = (used.min(), used.max()) if len(used) else (1, 1)
    image = ax.imshow(
        np.ma.masked_equal(cells, 0),
        norm=colors.LogNorm(low, high) if high > 100 * low else colors.Normalize(0, high),
        extent=(-0.5, shape[1] - 0.5, shape[0] - 0.5, -0.5),
        aspect=aspect,
        interpolation="nearest",
    )
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(ticker.MaxNLocator(8, integer=True, min_n_ticks=1))
    charts.readable(figure.colorbar(image, ax=ax, label=what).ax.yaxis)
