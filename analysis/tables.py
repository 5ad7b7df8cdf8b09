"""Reading a result folder's statistics."""

from __future__ import annotations

import os

import pandas as pd

from farside.errors import InputError
from farside.result import Result

_COLUMNS = {
    "node": "int64",
    "unit": "str",
    "index": "int64",
    "region": "str",
    "statistic": "str",
    "value": "int64",
}


def load(path: str | os.PathLike[str]) -> pd.DataFrame:
    """One row for each node, unit, index, region and statistic. The whole run is region `all`."""
    result = Result(path)
    source = result.path / "stats.csv"
    if not source.exists():
        raise InputError(f"'{result.path}' has no statistics: {result.message}")
    stats = pd.read_csv(source, dtype=_COLUMNS, keep_default_na=False, encoding_errors="replace")
    # The apostrophe keeps spreadsheets from running a guest's text as a formula.
    stats["region"] = stats["region"].str.removeprefix("'")
    return stats
