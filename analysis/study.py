"""The study harness. A study is one file with a docstring and `def run(study: Study)`.

The docstring's first line is its title, and the rest its introduction. docs/studies.md has more.
"""

from __future__ import annotations

import inspect
import itertools
import os
import re
import runpy
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from farside import folders, plugins, sweeps
from farside.analysis import studies, text
from farside.analysis.claims import Claim, Ours, Paper, above, below, between
from farside.analysis.page import Page
from farside.errors import InputError

__all__ = ["Study", "above", "below", "between", "bundled", "run_study"]

_Size = TypeVar("_Size")
_CLAIMS = "claims.csv"  # Written last, so it marks a finished study.
_COLUMNS = ["claim", "where", "paper", "ours", "kind", "gap", "verdict", "cause"]


class Study:
    """What a study's `run` works with. Figures, tables and notes reach the page in their order."""

    def __init__(
        self, path: Path, about: str, quick: bool, args: Sequence[str], how: Mapping[str, Any]
    ) -> None:
        self.path = path
        self.quick = quick
        self.args = list(args)  # The words after -- on the command line.
        self.claims: list[Claim] = []
        self.title, _, self._introduction = inspect.cleandoc(about).partition("\n")
        self._how = how
        self._body = Page("")
        self._names: set[str] = set()

    def size(self, quick: _Size, full: _Size) -> _Size:
        return quick if self.quick else full

    def sweep(
        self,
        name: str,
        program: Any,
        vary: Mapping[str, Any] | None = None,
        *,
        may_fail: bool = False,
        **options: Any,
    ) -> sweeps.Sweep:
        """`farside.sweep`, into a folder of this name. A run that is not ok stops the study."""
        out = self.path / "sweeps" / self._new("sweep", name)
        runs = sweeps.sweep(program, vary, out=out, **{**self._how, **options})
        for run in runs:
            if run.status != "ok" and not may_fail:
                raise InputError(f"sweep '{name}', {run.name}: {run.status}: {run.message}")
        return runs

    def figure(self, name: str, figure: Figure, caption: str = "") -> None:
        """Saves NAME.png and NAME.pdf."""
        self._new("figure", name)
        figure.savefig(self.path / f"{name}.png", dpi=150)
        figure.savefig(self.path / f"{name}.pdf", metadata={"CreationDate": None})
        self._body.figure(figure, caption)

    def table(self, name: str, table: pd.DataFrame, caption: str = "") -> None:
        """Saves NAME.csv. An index is kept if it has a name other than `run`."""
        if any(level not in (None, "run") for level in table.index.names):
            table = table.reset_index()
        if f"{name}.csv" == _CLAIMS:
            raise InputError("the table of claims is named 'claims'; choose another name")
        folders.write_whole(self.path / f"{self._new('table', name)}.csv", text.to_csv(table))
        self._body.table(table, caption)

    def section(self, heading: str, words: str = "") -> None:
        self._body.heading(heading)
        self.note(words)

    def note(self, words: str) -> None:
        self._body.paragraphs(words)

    def prediction(
        self, claim: str, paper: Paper, ours: Ours, unit: str = "", cause: str = "", where: str = ""
    ) -> None:
        """A figure that follows from the model. `cause` says why ours differs, if it does."""
        self._claim(claim, "prediction", paper, ours, unit, cause, where)

    def input(
        self, claim: str, paper: Paper, ours: Ours, unit: str = "", cause: str = "", where: str = ""
    ) -> None:
        """A figure that the model was given, so that agreement shows nothing."""
        self._claim(claim, "input", paper, ours, unit, cause, where)

    def claims_table(self) -> pd.DataFrame:
        return pd.DataFrame([claim.row() for claim in self.claims], columns=_COLUMNS)

    def summary(self) -> str:
        """The claims, for a terminal."""
        lines = [self.title + (" (quick sizes)" if self.quick else "")]
        for row in self._readable_claims().to_dict("records"):
            gap = f" ({row['gap']})" if row["gap"] != "-" else ""
            paper = f"paper {row['paper']}, " if row["paper"] != "-" else ""
            lines += ["", row["claim"]]
            lines += [f"  {paper}ours {row['ours']}{gap}; {row['kind']}, {row['verdict']}"]
            lines += textwrap.wrap(row["cause"], 98, initial_indent="  ", subsequent_indent="  ")
        return "\n".join(lines) + "\n"

    def finish(self) -> None:
        page = Page(self.title.removesuffix("."))
        if self.quick:
            page.notice("Quick sizes: these figures show that the study runs. Do not quote them.")
        page.paragraphs(self._introduction)
        if self.claims:
            page.heading("Claims")
            page.table(
                self._readable_claims().loc[:, lambda claims: (claims != "").any()],
                "An input was given to the model, and a prediction follows from it. A value "
                "agrees within 1% or inside the paper's bounds, and is near within 30%.",
            )
        if self._body.blocks and self._body.blocks[0]["kind"] != "heading":
            page.heading("Results")
        page.blocks += self._body.blocks
        folders.write_whole(self.path / "report.html", page.html())
        folders.write_whole(self.path / _CLAIMS, text.to_csv(self.claims_table()))

    def _claim(self, claim: str, kind: str, paper: Any, ours: Any, *words: str) -> None:
        paper, ours = (one.item() if isinstance(one, np.generic) else one for one in (paper, ours))
        if ours is None or ours is pd.NA:
            ours = float("nan")
        if not isinstance(ours, int | float | str):
            raise InputError(f"claim '{claim}': our value is a {type(ours).__name__}, not a number")
        self.claims.append(Claim(claim, kind, paper, ours, *(" ".join(w.split()) for w in words)))

    def _readable_claims(self) -> pd.DataFrame:
        table = self.claims_table()
        return table.assign(gap=["-" if pd.isna(gap) else f"{gap:+.0%}" for gap in table["gap"]])

    def _new(self, kind: str, name: str) -> str:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise InputError(f"the {kind} '{name}' names a file; use letters, digits, - and _")
        if f"{kind} {name}" in self._names:
            raise InputError(f"the study has a {kind} named '{name}' already")
        self._names.add(f"{kind} {name}")
        return name


def bundled() -> dict[str, str]:
    """The title of each study, by name."""
    modules = {name: plugins.load(studies, name) for name in plugins.names(studies)}
    return {name: str(module.__doc__).splitlines()[0] for name, module in modules.items()}


def run_study(
    name: str | os.PathLike[str],
    *,
    quick: bool = False,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    engine: str | None = None,
    jobs: int | None = None,
    args: Sequence[str] = (),
) -> Study:
    """Runs a bundled study, or a file whose name ends in .py."""
    name = os.fspath(name)
    if not name.endswith(".py"):
        declared = vars(plugins.load(studies, name))
    elif Path(name).is_file():
        declared = runpy.run_path(name)
    else:
        raise InputError(f"there is no study file '{name}'")
    if not callable(declared.get("run")):
        raise InputError(f"'{name}' is not a study: it needs `def run(study)`")

    stem = Path(name).stem
    if out is None:
        kind = "quick" if quick else "study"
        numbered = (Path("results", f"{stem}-{kind}-{number}") for number in itertools.count(1))
        out = next(path for path in numbered if overwrite or not (path / _CLAIMS).exists())
    folder = Path(out).expanduser()
    with folders.holding(folder, "study"):
        if (folder / _CLAIMS).exists() and not overwrite:
            raise InputError(f"'{folder}' holds a finished study; choose another, or --overwrite")
        (folder / _CLAIMS).unlink(missing_ok=True)
        how = {"engine": engine, "jobs": jobs}
        study = Study(folder, declared.get("__doc__") or stem, quick, args, how)
        declared["run"](study)
        study.finish()
    return study
