"""Reading a table of energy costs, as people write one in a spreadsheet or an editor."""

from __future__ import annotations

import io
import math
import os
import re
import unicodedata
from pathlib import Path

import pandas as pd

from farside.analysis import files
from farside.errors import InputError

Costs = str | os.PathLike[str] | pd.DataFrame | None
_COLUMNS = ["part", "statistic", "picojoules"]
_NOT_PARTS = ("total", "status", "run")  # The table of energies has these columns of its own.


def read_costs(costs: Costs = None) -> pd.DataFrame:
    """Rows of `part`, `statistic`, `picojoules` for each count, and any other columns."""
    if isinstance(costs, pd.DataFrame):
        return _checked(costs, "the energy table", "row", ",")
    path = Path(__file__).with_name("energy.csv") if costs is None else Path(costs).expanduser()
    name = f"the energy table '{path}'"
    try:
        text = path.read_text(encoding="utf-8-sig")
        header = re.search(r"(?im)^(?=.*statistic)(?=.*picojoules).*?([,;\t|])", text)
        if header is None:
            raise InputError(f"it has no line with the headings {', '.join(_COLUMNS)}")
        above = text.count("\n", 0, header.start())
        cells = pd.read_csv(
            io.StringIO("\n" * above + text[header.start() :]),
            sep=header[1],
            skiprows=above,
            header=None,
            dtype=str,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text; save it as CSV UTF-8") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {name}: {str(error).strip()}") from error
    cells.index += above + 1
    return _checked(cells[1:].set_axis(list(cells.iloc[0]), axis=1), name, "line", header[1])


def _checked(table: pd.DataFrame, name: str, place: str, separator: str) -> pd.DataFrame:
    table = table.rename(columns=lambda heading: str(heading).strip().lower())
    for column in _COLUMNS:
        if (count := list(table.columns).count(column)) != 1:
            raise InputError(f"{name} has {count} columns headed {column}; it needs one")
    table = table.loc[:, (table.columns != "") & ~table.columns.duplicated()]
    words = table[_COLUMNS].astype(object).fillna("").map(_plain)
    has_cost = ((words["statistic"] != "") | (words["picojoules"] != "")).to_numpy()
    if not has_cost.any():
        raise InputError(f"{name} has no costs; give it a row for each statistic")

    parts: dict[str, str] = {}  # Each keeps its first spelling.
    statistics = {statistic.lower(): statistic for statistic in files.declared()}
    rows = []
    for number, part, statistic, cost in words[has_cost].itertuples():
        try:
            if not part or not statistic:
                raise InputError(f"it has no {'statistic' if part else 'part'}; fill in every row")
            if part.lower() in _NOT_PARTS:
                raise InputError(f"the result has a column '{part}' already; rename the part")
            picojoules = _picojoules(cost, separator)
        except InputError as error:
            raise InputError(f"{name}, {place} {number}: {error}") from None
        part = parts.setdefault(part.casefold().rstrip("."), part)
        rows.append((part, statistics.get(statistic.lower(), statistic), picojoules))
    others = table[has_cost].drop(columns=_COLUMNS).reset_index(drop=True)
    return pd.DataFrame(rows, columns=_COLUMNS).join(others)


def _plain(cell: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(cell)).split())


def _picojoules(text: str, separator: str) -> float:
    """Where semicolons separate the cells, a point may group digits, as a comma may anywhere."""
    digits = re.sub(r"(?<=\d)[ '\u2019](?=\d{3}\b)", "", text)
    marks = ",." if separator == ";" else ","
    if re.fullmatch(rf"[1-9]\d{{0,2}}[{marks}]\d{{3}}", digits):
        whole, fraction = re.split("[,.]", digits)
        raise InputError(
            f"'{text}' is ambiguous; write either {whole}{fraction} or {whole}.{fraction}0"
        )
    if "," in digits and "." in digits:  # The first of the two groups digits.
        digits = digits.replace(min(",.", key=digits.index), "")
    value = float(pd.to_numeric(digits.replace(",", "."), errors="coerce"))
    if not 0 <= value < math.inf:
        raise InputError(f"'{text}' is not a finite number of picojoules, 0 or more")
    return value
