"""One self-contained HTML page for a run or a sweep."""

from __future__ import annotations

import os
from collections.abc import Container
from pathlib import Path

import pandas as pd
from matplotlib import ticker

from farside import catalogue, folders, manifest
from farside.analysis import energy_model, files, measurements, plots, tables
from farside.analysis.energy_costs import Costs, read_costs
from farside.analysis.page import Page
from farside.analysis.source import Source
from farside.errors import InputError
from farside.result import Result

_SECONDS = ticker.EngFormatter("s", places=2)
_MOST_BARS = 48
_MOST_CURVES = 12
_MOST_OUTPUTS = 8
_MOST_CHARACTERS = 20_000
_ENERGY = (
    "Counts times a table of costs, with no leakage: good for comparing runs, not for a power "
    "budget."
)
_LATENCY = (
    "From issue to the last response. Network includes the pass through each NIC and any wait for "
    "a link; queue is the wait inside a NIC; translation, fault and memory are mostly the target's."
)


def report(
    path: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    region: str = "all",
    costs: Costs = None,
    overwrite: bool = False,
) -> Path:
    """Writes the page, by default as report.html in the folder, and returns its path."""
    source = Source(path)
    folder = source.path.parent if source.path.is_file() else source.path
    target = Path(out).expanduser() if out is not None else folder / "report.html"
    if target.exists() and not overwrite:
        raise InputError(f"'{target}' exists; give --overwrite, or another file with --out")
    if target.exists() and not target.is_file():
        raise InputError(f"'{target}' is not a file; give the page's name with --out")
    write = _sweep_page if source.is_sweep else _run_page
    folders.write_whole(target, write(source, region, read_costs(costs)).html())
    return target


def _run_page(source: Source, region: str, costs: pd.DataFrame) -> Page:
    result = Result(source.path)
    nodes = int(result.config["nodes"])
    name = f"{Path(str(result.config.get('program', ''))).name} {result.config.get('args', '')}"
    page = Page(f"{name.strip()[:80]} on {nodes:,} node{'' if nodes == 1 else 's'}")
    if not result.ok:
        page.notice(f"{result.status}: {result.message}")
    for warning in result.summary["warnings"]:
        page.notice(f"Warning: {warning}")
    damage = result.damage()
    if damage:
        page.notice(f"The folder is damaged: {manifest.describe(damage)}.")
    if result.tables:
        _headline(page, source, result, region)
        _cores(page, source, region)
        _communication(page, source, region, nodes)
        _energy(page, source, region, costs)
        _statistics(page, source, region)
    _output(page, result, damage)
    _configuration(page, result.config, result)
    return page


def _headline(page: Page, source: Source, result: Result, region: str) -> None:
    row = tables.table(source, "core.cycles", "nic.operations", region=region).to_dict("records")[0]
    models = [result.config.get(key, "-") for key in ("network.model", "memory.model")]
    page.facts(
        {
            "Status": result.status,
            "Region": "whole run" if region == "all" else region,
            "Cycles": row["cycles"],
            "Simulated time": _SECONDS(row["seconds"]) if row["seconds"] >= 0 else None,
            "Instructions": row["instructions"],
            "IPC of a core": row["instructions"] / (row["core.cycles"] or float("nan")),
            "Remote operations": row["nic.operations"],
            "Engine": result.summary["engine"],
            "Network": models[0],
            "Memory": models[1],
            "Host time": f"{result.host_seconds:,.2f} s",
        }
    )
    wanted = {"node": "cycles", "core": "instructions", "nic": "operations"}
    columns = {}
    for unit, statistic in wanted.items():
        stats = source.stats
        rows = stats[(stats["unit"] == unit) & (stats["statistic"] == statistic)]
        by_region = rows.groupby("region", observed=True)["value"]
        columns[statistic] = by_region.max() if unit == "node" else by_region.sum()
    regions = pd.DataFrame(columns).rename(columns={"operations": "remote operations"})
    if len(regions) > 1:
        regions = regions.sort_values("cycles", ascending=False).reset_index()
        caption = "Regions, with the cycles of the slowest node. --region reports on one."
        page.table(regions, caption, folded=len(regions) > 8)


def _cores(page: Page, source: Source, region: str) -> None:
    page.heading("Cycles")
    page.figure(
        plots.cycle_breakdown(source, region),
        "Issuing instructions, or stalled for each cause. Wait is sleep in wrs.nto, as in a "
        "barrier, and idle is having no thread.",
    )
    if len(source.rows("function", region)):
        page.figure(
            plots.functions(source, region), "The costliest guest functions, stalls included."
        )


def _communication(page: Page, source: Source, region: str, nodes: int) -> None:
    page.heading("Communication")
    if not len(source.rows("latency", region)):
        page.paragraphs("No remote operation completed.")
        return
    page.figure(plots.latency_breakdown(source, region), _LATENCY)
    kinds = {name.partition(".")[2]: name for name in measurements.histograms("latency")}
    rows = {kind: measurements.percentiles(source, name, region) for kind, name in kinds.items()}
    rows["all"] = measurements.percentiles(source, "latency", region)
    table = pd.concat(rows, names=["operation"]).drop(columns="status").dropna().reset_index(0)
    page.figure(plots.latency_tail(source, region=region), "The tail of each kind of operation.")
    page.table(table, "Percentiles of latency in cycles, good to 1.6%.")
    if nodes > 1 and len(source.rows("traffic", region)):
        page.figure(plots.traffic(source, region), "Requests and responses, with their headers.")
    used = measurements.links(source)
    if len(used):
        page.figure(plots.links(source), "Link use over the whole run. White ports sent nothing.")
        busiest = used.nlargest(10, "bytes").drop(columns=["run", "status"])
        busiest["utilisation (%)"] = 100 * busiest.pop("utilisation")
        page.table(busiest, "The busiest links", folded=True)


def _energy(page: Page, source: Source, region: str, costs: pd.DataFrame) -> None:
    page.heading("Energy")
    if len(source.runs) <= _MOST_BARS:
        page.figure(plots.energy(source, region, costs), _ENERGY)
    if source.is_sweep:
        page.table(energy_model.energy(source, region, costs), "Joules by run", folded=True)
    page.table(costs, "The costs and their sources", folded=True)


def _statistics(page: Page, source: Source, region: str) -> None:
    page.heading("Statistics")
    stats = source.stats[source.stats["region"] == region]
    by_node = stats.groupby(["unit", "statistic", "node"], observed=True)["value"].sum()
    sums = by_node.groupby(["unit", "statistic"], observed=True).agg(["sum", "min", "max"])
    names = [".".join(pair) for pair in sums.index]
    about = [files.declared().get(name, ("", "")) for name in names]
    table = sums.set_axis(["sum", "least node", "most node"], axis=1).reset_index(drop=True)
    table.insert(0, "statistic", names)
    table = table.join(pd.DataFrame(about, columns=["measure", "meaning"]))
    page.table(table.sort_values("statistic"), "Every statistic, over all nodes", folded=True)


def _output(page: Page, result: Result, damage: Container[str]) -> None:
    streams = [(name, node) for name in ("stdout", "stderr") for node in result.writers(name)]
    streams = [(name, node) for name, node in streams if f"{name}/{node}.txt" not in damage]
    if streams:
        page.heading("Output")
    for name, node in sorted(streams, key=lambda stream: stream[1])[:_MOST_OUTPUTS]:
        with (result.path / name / f"{node}.txt").open(errors="replace") as file:
            words = file.read(_MOST_CHARACTERS)
            cut = f" (the first {_MOST_CHARACTERS:,} characters)" if file.read(1) else ""
        page.listing(words, f"Node {node}, {name}{cut}", folded=node != streams[0][1])
    if len(streams) > _MOST_OUTPUTS:
        page.paragraphs(f"The result folder has {len(streams) - _MOST_OUTPUTS:,} more.")


def _configuration(page: Page, config: dict[str, int | str], result: Result) -> None:
    page.heading("Configuration")
    known = catalogue.parameters()
    rows = [
        (key, str(value), known.get(key, {}).get("meaning", "")) for key, value in config.items()
    ]
    table = pd.DataFrame(rows, columns=["key", "value", "meaning"])
    defaults = table["key"].map(lambda key: known.get(key, {}).get("default"))
    page.table(table[table["value"] != defaults], "The keys that differ from their defaults.")
    page.table(table, "Every key", folded=True)
    versions = result.summary["versions"].items()
    page.paragraphs("Versions: " + ", ".join(f"{name} {text}" for name, text in versions) + ".")


def _sweep_page(source: Source, region: str, costs: pd.DataFrame) -> Page:
    table = tables.table(source, "nic.operations", region=region)
    axes = [axis for axis in source.axes if table[axis].nunique() > 1]
    page = Page(f"Sweep over {', '.join(axes)}" if axes else "Sweep of one run")
    counts = table["status"].value_counts()
    page.facts(
        {"Runs": len(table), **{str(name): n for name, n in counts.items()}, "Region": region}
    )
    for run in source.runs:
        if damage := run.result and run.result.damage():
            page.notice(f"The folder of {run.name} is damaged: {manifest.describe(damage)}.")
    page.heading("Runs")
    if axes and "ok" in counts:
        _run_times(page, table, axes)
    page.table(table, "A region's cycles are those of its slowest node; seconds are simulated.")
    troubled = [(run.name, run.status, run.message) for run in source.runs if run.status != "ok"]
    if troubled:
        page.table(
            pd.DataFrame(troubled, columns=["run", "status", "cause"]), "Runs that are not ok."
        )
    if "ok" not in counts:
        return page

    few = len(table) <= _MOST_BARS
    page.heading("Cycles")
    if few:
        page.figure(plots.cycle_breakdown(source, region), "Issuing, or stalled for each cause.")
    page.table(measurements.cycle_breakdown(source, region), "Core cycles by run", folded=few)
    if table["nic.operations"].any():
        page.heading("Communication")
        if few:
            page.figure(plots.latency_breakdown(source, region), _LATENCY)
        page.table(measurements.latency_breakdown(source, region), "Mean cycles by run", folded=few)
        if len(table) <= _MOST_CURVES:
            page.figure(plots.latency_tail(source, region=region), "The tail of each run.")
        page.table(
            measurements.percentiles(source, region=region), "Latency percentiles, in cycles."
        )
    _energy(page, source, region, costs)
    first = next(run.result for run in source.runs if run.result)
    shared = source.config().loc[:, lambda keys: keys.nunique() == 1].columns
    _configuration(page, {key: first.config[key] for key in shared if key in first.config}, first)
    return page


def _run_times(page: Page, table: pd.DataFrame, axes: list[str]) -> None:
    """Time against each axis in turn. Seeds are repeats, unless there is nothing else."""
    axes = [axis for axis in axes if axis != "seed"] or axes
    unit, scale = plots.prefix_for(table["seconds"].max())
    table = table.assign(seconds=table["seconds"] * scale)
    for axis in axes[:4]:
        others = [other for other in axes if other != axis]
        while others and len(table.groupby(others)) > _MOST_CURVES:
            others.pop()
        draw = plots.lines if pd.api.types.is_numeric_dtype(table[axis]) else plots.bars
        merged = len(table.groupby([axis, *others])) < len(table)
        page.figure(
            draw(table, axis, "seconds", others, ylabel=f"simulated time ({unit}s)"),
            f"Time against {axis}." + (" Each point is the mean and range of its runs." * merged),
        )
