"""Holding a result folder against the list of its files in run.json."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from farside.errors import InputError

HOSTS_FAULT = "the host could not "  # In the message of a run that met a full disk.
_MOST_NAMED = 5
_NOT_UTF8 = "\ufffd"  # What run.json has in place of such a byte, so the name is not the file's.


def damage(folder: Path, sizes: Mapping[str, int]) -> dict[str, str]:
    """What is wrong with each file that does not have its size."""
    faults = {name: _fault(folder / name, sizes[name]) for name in sizes if _NOT_UTF8 not in name}
    return {name: fault for name, fault in faults.items() if fault}


def damaged(folder: Path, faults: Mapping[str, str]) -> InputError:
    return InputError(f"'{folder}' is damaged: {describe(faults)}; copy it again, or run it again")


def describe(faults: Mapping[str, str]) -> str:
    named = [f"{name} {fault}" for name, fault in itertools.islice(faults.items(), _MOST_NAMED)]
    more = len(faults) - len(named)
    return ", ".join(named) + (f", and so on for {more:,} more files" if more else "")


def _fault(path: Path, expected: int) -> str:
    try:
        size = path.stat().st_size
        if size > expected:  # Git and others give a text file Windows' line ends.
            size = len(path.read_bytes().replace(b"\r\n", b"\n"))
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    if size == expected:
        return ""
    return f"{'is cut short' if size < expected else 'has grown'} ({size:,} of {expected:,} bytes)"


def of_format_1(folder: Path, summary: Mapping[str, Any]) -> dict[str, int]:
    """Format 1 lists no files. This gives those that are there, and refuses evident damage."""
    needed = []
    if summary["status"] != "interrupted" and HOSTS_FAULT not in summary["message"]:
        needed = ["stats.csv", "functions.csv", *["links.csv"] * (summary["engine"] == "embedded")]
        if any(folder.glob("sst_[0-9]*.csv")):
            needed += [f"sst_{rank}.csv" for rank in range(summary.get("ranks") or 0)]
    faults = {name: "is missing" for name in needed if not (folder / name).is_file()}

    tables = ["stats.csv", "functions.csv", "links.csv", "sst.csv", "sst_[0-9]*.csv"]
    patterns = [*tables, "std*/*.txt"] if (folder / "stats.csv").exists() else []
    paths = [
        path for pattern in patterns for path in sorted(folder.glob(pattern)) if path.is_file()
    ]
    for table in (path for path in paths if path.suffix == ".csv"):
        rows = table.read_bytes()
        lacks_nodes = rows.count(b",node,0,all,cycles,") < summary["config"]["nodes"]
        if not rows.endswith(b"\n") or (table.name == "stats.csv" and lacks_nodes):
            faults[table.name] = "is cut short"
    if faults:
        raise damaged(folder, faults)
    return {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths}
