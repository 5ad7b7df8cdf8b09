"""A result folder. docs/results.md gives the format."""

from __future__ import annotations

import functools
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from farside import manifest
from farside.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 2
_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("status", "message", "engine"), str),
    **dict.fromkeys(("cycles", "instructions"), int),
    **dict.fromkeys(("exit_codes", "warnings"), list),
    **dict.fromkeys(("config", "versions"), dict),
    "host_seconds": (int, float),
}


def read_index(source: Path, kind: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """The run.json of a `result` folder, or the sweep.json of a `sweep` folder."""
    try:
        index: dict[str, Any] = json.loads(source.read_text(encoding="utf-8-sig"))
    except OSError as error:
        cause = f"cannot read {source.name} ({error.strerror})"
        raise InputError(f"'{source.parent}' is not a {kind} folder: {cause}") from error
    except ValueError as error:
        raise InputError(f"'{source}' is damaged or cut short: {error}") from error
    require(source, index, {"format": int})
    if index["format"] > FORMAT:
        raise InputError(
            f"'{source.parent}' has format {index['format']}; it needs a newer Farside"
        )
    require(source, index, fields)
    return index


def require(source: Path, record: object, fields: Mapping[str, Any]) -> None:
    """Refuses a part of a JSON file unless it has each field, of the type given."""
    for name, kind in fields.items():
        if not isinstance(record, dict) or not isinstance(record.get(name), kind):
            raise InputError(f"'{source}' is damaged: it has no valid `{name}`")


class Result:
    """One run: `summary` is its run.json, and `stats` its statistics as a DataFrame.

    A folder with a table that is missing or cut raises InputError. Any other file does so when it
    is read, so a run whose traces were removed still opens.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        index = self.path / "run.json"
        self.summary = read_index(index, "result", _FIELDS)
        self.status: str = self.summary["status"]
        self.message: str = self.summary["message"]
        self.exit_codes: list[int | None] = self.summary["exit_codes"]
        self.cycles: int = self.summary["cycles"]
        self.instructions: int = self.summary["instructions"]
        self.host_seconds: float = self.summary["host_seconds"]
        self.config: dict[str, int | str] = self.summary["config"]
        require(index, self.config, {"nodes": int})

        self.files: dict[str, int]  # The bytes that each should have, by its path in the folder.
        if self.summary["format"] == 1:
            self.files = manifest.of_format_1(self.path, self.summary)
        else:
            require(index, self.summary, {"files": dict})
            self.files = self.summary["files"]
            require(index, self.files, dict.fromkeys(self.files, int))
        self._require_whole(*self.tables)

    def __repr__(self) -> str:
        return f"<Result {str(self.path)!r}: {self.status}, {self.cycles} cycles>"

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    @property
    def ok(self) -> bool:
        """Whether every node exited with 0."""
        return self.status == "ok"

    @property
    def tables(self) -> list[str]:
        """The names of its CSV files. There are none if it was killed, or met a full disk."""
        return [name for name in self.files if name.endswith(".csv") and "/" not in name]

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
        # A run that was killed has output, but never came to list it.
        names = self.files or (f"{stream}/{path.name}" for path in self.path.glob(f"{stream}/*"))
        found = (re.fullmatch(rf"{stream}/(\d+)\.txt", name) for name in names)
        return sorted(int(match[1]) for match in found if match)

    def damage(self) -> dict[str, str]:
        """What is wrong with each file that is not as the run left it."""
        return manifest.damage(self.path, self.files)

    def _require_whole(self, *names: str) -> None:
        listed = {name: self.files[name] for name in names if name in self.files}
        if faults := manifest.damage(self.path, listed):
            raise manifest.damaged(self.path, faults)

    def _stream(self, stream: str, node: int) -> str:
        name = f"{stream}/{node}.txt"
        self._require_whole(name)
        path = self.path / name
        return path.read_bytes().decode(errors="replace") if path.exists() else ""
