"""Tables and numbers as text."""

from __future__ import annotations

import numbers
from typing import Any

import pandas as pd


def number(value: Any) -> str:
    """Whole numbers in full, others to four figures, and nothing as a dash."""
    if value is None or pd.isna(value):
        return "-"
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return str(value)
    if isinstance(value, numbers.Integral):
        return f"{int(value):,}"
    return f"{value:,.0f}" if 1000 <= abs(float(value)) < 1e15 else f"{value:.4g}"


def cells(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(object).map(number)


def to_console(table: pd.DataFrame) -> str:
    return cells(table).to_string(index=False) + "\n"


def to_csv(table: pd.DataFrame) -> str:
    """As in stats.csv, an apostrophe goes before text that a spreadsheet would run as a formula."""

    def guarded(cell: Any) -> Any:
        risky = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r'"))
        return "'" + cell if risky else cell

    safe = table.rename(columns=guarded)
    for name, column in list(safe.items()):
        if not pd.api.types.is_numeric_dtype(column):
            safe[name] = column.astype(object).map(guarded)
    return safe.to_csv(index=False, lineterminator="\r\n")
