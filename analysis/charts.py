"""Lines, bars and stacks of any table's columns, in one style. `plots` offers them all.

Each returns its Figure, or draws on `ax`. Runs that are not ok are left out, with a note.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from farside.analysis import files, text
from farside.errors import InputError, suggestion

# Okabe and Ito's colours, which stay apart for colour-blind readers. More than eight do not, so
# further series use them again, each round with a pattern of its own.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#F0E442", "#555555")
_HATCHES = ("", "/////", "....", "xxxx")
_DASHES = ("-", "--", ":", "-.")
_MARKERS = "osD^vP<X"
Names = str | Sequence[str] | None


def fill(number: int) -> dict[str, Any]:
    """The style of a series' bars."""
    lap, colour = divmod(number, len(COLOURS))
    hatch = _HATCHES[lap % len(_HATCHES)]
    ink = "black" if COLOURS[colour] == "#F0E442" else "white"  # White does not show on yellow.
    return {"facecolor": COLOURS[colour], "hatch": hatch, "edgecolor": ink, "linewidth": 0}


def stroke(number: int) -> dict[str, Any]:
    """The style of a series' line."""
    lap, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": _DASHES[lap % len(_DASHES)]}


def plain(words: object, most: int = 60) -> str:
    """Text that Matplotlib will draw as it is, cut to fit."""
    shown = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", "?", str(words))
    return (shown if len(shown) <= most else shown[: most - 1] + "…").replace("$", r"\$")


def canvas(ax: Axes | None, height: float = 3.8, width: float = 8) -> tuple[Figure, Axes]:
    ax = ax or Figure(figsize=(width, height), layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    figure: Any = ax.figure
    return figure, ax


def finish(
    ax: Axes, handles: Sequence[Any], names: Sequence[str], about: str, **labels: Any
) -> None:
    """`labels` are those of Axes.set, such as title, xlabel and ylim."""
    if any(names):
        ax.legend(
            handles,
            [plain(name, 40) for name in names],
            title=plain(about, 40),
            loc="upper left",
            bbox_to_anchor=(1, 1),
            frameon=False,
            fontsize="small",
            alignment="left",
            ncols=1 + len(names) // 20,
        )
    ax.set(**labels)


def readable(axis: Any) -> None:
    """Numbers as in tables, in place of offsets and powers."""
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: text.number(float(value))))
    axis.set_minor_formatter(ticker.NullFormatter())


def axis_label(column: str) -> str:
    """With the measure, if the column is a statistic."""
    measure = files.declared().get(column, ("",))[0]
    return plain(f"{column} ({measure})" if measure else column)


def lines(
    table: pd.DataFrame,
    x: str,
    y: str | Sequence[str],
    by: Names = None,
    *,
    ax: Axes | None = None,
    **labels: Any,
) -> Figure:
    """`y` against `x`, one line for each value of `by`.

    Rows that share both, such as seeds, show as their mean and range. Other keywords go to
    Axes.set: title, xlabel, ylabel, yscale and so on.
    """
    figure, ax = canvas(ax)
    table = _usable(table, ax, x, y, by)
    values = list(table[x].unique())
    numeric = pd.api.types.is_numeric_dtype(table[x])
    if numeric:
        values.sort()
    places = np.array(values, dtype="float64") if numeric else np.arange(len(values))
    handles, names = [], []
    for number, (name, spread) in enumerate(_series(table, x, y, by)):
        style, marker = stroke(number), _MARKERS[number % len(_MARKERS)]
        spread = spread.reindex(values)
        there = spread["mean"].notna().to_numpy()
        handles += ax.plot(places[there], spread["mean"][there], marker=marker, ms=5, **style)
        ax.vlines(places, spread["min"], spread["max"], color=style["color"], linewidth=1)
        names.append(name)
    if numeric and len(values) > 2 and places[0] > 0 and places[-1] >= 8 * places[0]:
        steps = np.diff(places)
        if steps[-1] >= 2 * steps[0]:
            ax.set_xscale("log")
    ax.set_xscale(labels.pop("xscale", ax.get_xscale()))
    ax.set_yscale(labels.pop("yscale", "linear"))
    readable(ax.xaxis)
    readable(ax.yaxis)
    if len(values) <= 12 or not numeric:
        _name_ticks(ax, places, [text.number(value) for value in values])
    if ax.get_yscale() == "linear" and (table[_listed(y)].fillna(0) >= 0).all(axis=None):
        ax.set_ylim(0, ax.get_ylim()[1] * 1.04)
    ax.grid(axis="y", color="#e6e9ee")
    finish(ax, handles, names, ", ".join(_listed(by)), **{**_labels(x, y), **labels})
    return figure


def bars(
    table: pd.DataFrame,
    x: str,
    y: str | Sequence[str],
    by: Names = None,
    *,
    ax: Axes | None = None,
    **labels: Any,
) -> Figure:
    """As `lines`, with a group of bars at each `x`."""
    figure, ax = canvas(ax)
    table = _usable(table, ax, x, y, by)
    values = list(table[x].unique())
    series = list(_series(table, x, y, by))
    width = 0.8 / max(len(series), 1)
    handles = []
    for number, (_, spread) in enumerate(series):
        spread = spread.reindex(values)
        places = np.arange(len(values)) - 0.4 + width * (number + 0.5)
        handles.append(ax.bar(places, spread["mean"], width, **fill(number)))
        ax.vlines(places, spread["min"], spread["max"], color="black", linewidth=1)
    _name_ticks(ax, np.arange(len(values)), [text.number(value) for value in values])
    ax.set_yscale(labels.pop("yscale", "linear"))
    readable(ax.yaxis)
    ax.grid(axis="y", color="#e6e9ee")
    names = [name for name, _ in series]
    finish(ax, handles, names, ", ".join(_listed(by)), **{**_labels(x, y), **labels})
    return figure


def stacks(
    table: pd.DataFrame,
    parts: Sequence[str],
    by: Names = None,
    *,
    ax: Axes | None = None,
    **labels: Any,
) -> Figure:
    """A horizontal bar for each row, named by the columns `by` and made of those in `parts`."""
    figure, ax = canvas(ax, height=1)
    table = _usable(table, ax, parts, by)
    places, left = np.arange(len(table)), np.zeros(len(table))
    handles, names = [], []
    for number, part in enumerate(parts):
        sizes = table[part].fillna(0).to_numpy("float64")
        if sizes.any():
            handles.append(ax.barh(places, sizes, 0.7, left, **fill(number)))
            names.append(f"{part}: {text.number(sizes[0])}" if part and len(table) == 1 else part)
            left += sizes
    rows = table[_listed(by)].astype(object).to_numpy()
    ax.set_yticks(places, [plain(", ".join(map(str, row)), 40) for row in rows])
    ax.tick_params("y", length=0)
    ax.set_ylim(len(table) - 0.4, -0.6)
    readable(ax.xaxis)
    ax.grid(axis="x", color="#e6e9ee")
    if figure.get_figheight() == 1:
        figure.set_figheight(max(1.0 + 0.26 * len(table), 0.9 + 0.21 * len(names), 1.8))
    finish(ax, handles, names, "", **{"ylabel": plain(", ".join(_listed(by))), **labels})
    return figure


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def _labels(x: str, y: Names) -> dict[str, str]:
    return {"xlabel": axis_label(x), "ylabel": axis_label(y) if isinstance(y, str) else ""}


def _usable(table: pd.DataFrame, ax: Axes, *columns: Names) -> pd.DataFrame:
    known = [str(name) for name in table.columns]
    for name in itertools.chain(*map(_listed, columns)):
        if name not in table:
            raise InputError(
                f"the table has no column '{name}'; {suggestion(name, known)}"
                f"it has {', '.join(known)}"
            )
    if "status" not in table or len(table) == 1 or (table["status"] == "ok").all():
        return table
    ok = table[table["status"] == "ok"]
    note = f"{len(table) - len(ok)} of {len(table)} left out: not ok"
    ax.set_title(note, loc="right", fontsize="small", color="#b3261e")
    return ok


def _series(table: pd.DataFrame, x: str, y: Names, by: Names) -> Iterator[tuple[str, pd.DataFrame]]:
    """The name of each line, and its mean, min and max at each x."""
    groups: Any = table.groupby(_listed(by), sort=False, observed=True) if by else [((), table)]
    for key, rows in groups:
        for column in _listed(y):
            words = [*map(str, key), *([] if isinstance(y, str) else [column])]
            values = rows[column].astype("float64").groupby(rows[x], observed=True, sort=False)
            yield ", ".join(words), values.agg(["mean", "min", "max"])


def _name_ticks(ax: Axes, places: Any, names: list[str]) -> None:
    ax.set_xticks(places, [plain(name, 28) for name in names])
    ax.set_xticks([], minor=True)
    if len(names) * max(map(len, names), default=0) > 64:
        ax.tick_params("x", labelrotation=30)
        for label in ax.get_xticklabels():
            label.set_horizontalalignment("right")
