"""Reading the files of one result folder into rows like those of stats.csv."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import union_categoricals

from farside import catalogue, sst_statistics
from farside.errors import InputError
from farside.result import Result

COLUMNS = {
    "node": "int64",
    "unit": "category",
    "index": "int64",
    "region": "category",
    "statistic": "category",
    "value": "int64",
}
_LINK = [
    ("link", "packets", "packets", "Sent from a router's port; node is the router, index the port"),
    ("link", "bytes", "bytes", "Those packets, in whole flits"),
]


@functools.cache
def declared() -> dict[str, tuple[str, str]]:
    """The measure and the meaning of each `unit.statistic`."""
    fields = ("unit", "statistic", "measure", "meaning")
    ours = [tuple(about[field] for field in fields) for about in catalogue.statistics()]
    return {
        f"{unit}.{statistic}": (measure, meaning)
        for unit, statistic, measure, meaning in [*ours, *_LINK, *sst_statistics.STATISTICS]
    }


def read_statistics(result: Result | None) -> pd.DataFrame:
    """Farside's own statistics, then the links', then Merlin's and memHierarchy's."""
    if result is None or not result.tables:
        return stack([])
    own = [name for name in ("stats.csv", "links.csv") if name in result.tables]
    frames = [_read(result.path / name, COLUMNS) for name in own]
    for frame in frames:
        frame["region"] = frame["region"].cat.rename_categories(_as_written)
    of_sst = [result.path / name for name in result.tables if name.startswith("sst")]
    return stack(frames + _read_sst(of_sst))


def read_functions(folder: Path) -> dict[int, str]:
    names = _read(folder / "functions.csv", {"index": "int64", "function": "str"})
    return dict(zip(names["index"], map(_as_written, names["function"]), strict=True))


def stack(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Joins rows without spelling out their categories."""
    frames = [frame for frame in frames if len(frame)]
    if len(frames) < 2:
        return frames[0] if frames else pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)
    columns: dict[str, Any] = {}
    for name, kind in COLUMNS.items():
        parts = [frame[name] for frame in frames]
        is_text = kind == "category"
        columns[name] = union_categoricals(parts) if is_text else pd.concat(parts).to_numpy()
    return pd.DataFrame(columns, copy=False)


def _as_written(text: str) -> str:
    """The apostrophe keeps spreadsheets from running a guest's text as a formula."""
    return text.removeprefix("'")


def _read(path: Path, columns: dict[str, str], **options: Any) -> pd.DataFrame:
    try:
        frame: pd.DataFrame = pd.read_csv(
            path,
            usecols=list(columns),
            dtype=dict(columns),
            na_filter=False,
            encoding_errors="backslashreplace",
            low_memory=False,
            **options,
        )
    except (OSError, ValueError) as error:
        raise InputError(f"'{path}' is damaged: {error}") from error
    return frame


def _read_sst(tables: Sequence[Path]) -> list[pd.DataFrame]:
    names = {"ComponentName": "str", "StatisticName": "str", "StatisticSubId": "str"}
    files = [path for path in tables if b"Sum.u64" in _first_line(path)]
    if not files:
        return []
    ranks = [_read(path, {**names, "Sum.u64": "int64"}, skipinitialspace=True) for path in files]
    raw = pd.concat(ranks, ignore_index=True)
    owners = _owners(set(raw["ComponentName"]))
    raw = raw[raw["ComponentName"].isin(list(owners))]
    rows = pd.DataFrame(
        {
            "node": [owners[name][0] for name in raw["ComponentName"]],
            "unit": [owners[name][1] for name in raw["ComponentName"]],
            "index": [(_numbers(port) or [0])[0] for port in raw["StatisticSubId"]],
            "region": "all",
            "statistic": raw["StatisticName"].to_numpy(),
            "value": raw["Sum.u64"].to_numpy(),
        }
    ).sort_values(["unit", "node", "index", "statistic"], ignore_index=True)

    ports = rows[rows["unit"] == "merlin_router"].assign(unit="link")
    packets = ports[ports["statistic"] == "send_packet_count"].assign(statistic="packets")
    bits = ports[ports["statistic"] == "send_bit_count"]
    links = pd.concat([packets, bits.assign(statistic="bytes", value=bits["value"] // 8)])
    return [links[links["value"] > 0].astype(COLUMNS), rows.astype(COLUMNS)]


def _first_line(path: Path) -> bytes:
    with path.open("rb") as lines:
        return lines.readline()


def _numbers(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _owners(components: set[str]) -> dict[str, tuple[int, str]]:
    """The node or router, and the unit, that each of SST's component names stands for."""

    def order(router: str) -> list[int]:
        # Merlin numbers a mesh, named rtr_XxY, along its first dimension first.
        return _numbers(router)[:: -1 if re.search(r"\dx\d", router) else 1]

    routers = sorted((name for name in components if "rtr" in name or name == "router"), key=order)
    owners = {name: (number, "merlin_router") for number, name in enumerate(routers)}
    units = {"": "merlin_nic", ".l2": "memhierarchy_l2", ".memory": "memhierarchy_dram"}
    for name in components:
        if part := re.fullmatch(r"node(\d+)(|\.l2|\.memory)", name):
            owners[name] = int(part[1]), units[part[2]]
    return owners
