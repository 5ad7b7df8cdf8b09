"""A result folder. docs/results.md gives the format."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from farside.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
_FIELDS = ("status", "message", "exit_codes", "cycles", "instructions", "host_seconds", "config")


def read_index(source: Path, kind: str, fields: Iterable[str]) -> dict[str, Any]:
    """The run.json of a `result` folder, or the sweep.json of a `sweep` folder."""
    try:
        index: dict[str, Any] = json.loads(source.read_text(encoding="utf-8-sig"))
        version = int(index["format"])
    except OSError as error:
        cause = f"cannot read {source.name} ({error.strerror})"
        raise InputError(f"'{source.parent}' is not a {kind} folder: {cause}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"'{source}' is damaged: {error!r}") from error
    if version > FORMAT:
        raise InputError(f"'{source.parent}' has format {version}; it needs a newer Farside")
    if missing := [field for field in fields if field not in index]:
        raise InputError(f"'{source}' is damaged: it has no {missing[0]}")
    return index


class Result:
    """One run: `summary` is its run.json, and `stats` its statistics as a DataFrame."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.summary = read_index(self.path / "run.json", "result", _FIELDS)
        self.status: str = self.summary["status"]
        self.message: str = self.summary["message"]
        self.exit_codes: list[int | None] = self.summary["exit_codes"]
        self.cycles: int = self.summary["cycles"]
        self.instructions: int = self.summary["instructions"]
        self.host_seconds: float = self.summary["host_seconds"]
        self.config: dict[str, int | str] = self.summary["config"]

    def __repr__(self) -> str:
        return f"<Result {str(self.path)!r}: {self.status}, {self.cycles} cycles>"

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    @property
    def ok(self) -> bool:
        """Whether every node exited with 0."""
        return self.status == "ok"

    @functools.cached_property
    def stats(self) -> pd.DataFrame:
        from farside.analysis.tables import load

        return load(self, config=())

    def stdout(self, node: int = 0) -> str:
        return self._stream("stdout", node)

    def stderr(self, node: int = 0) -> str:
        return self._stream("stderr", node)

    def writers(self, stream: str) -> list[int]:
        """The nodes that wrote to `stdout` or to `stderr`."""
        return sorted(int(path.stem) for path in (self.path / stream).glob("[0-9]*.txt"))

    def _stream(self, stream: str, node: int) -> str:
        path = self.path / stream / f"{node}.txt"
        return path.read_bytes().decode(errors="replace") if path.exists() else ""
