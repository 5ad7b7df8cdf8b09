"""What decides a run's result, as a hash: two runs with the same one are the same run."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from farside import element, paths
from farside.errors import InputError
from farside.grid import Point

MOST_FILES = 20_000
_INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"\n]+)"', re.MULTILINE)


class Fingerprints:
    """Reads each file once, and again only if its size or time changes."""

    def __init__(self, inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._inputs = [Path(name).expanduser() for name in inputs]
        for path in self._inputs:
            if not path.exists():
                raise InputError(f"the input '{path}' does not exist")
        self._known: dict[tuple[Path, int, int], str] = {}
        self._simulators: dict[str, list[Path]] = {}  # The files of each engine.

    def of(self, point: Point) -> str:
        values = (value for key, value in point.job.items() if key != "chosen")
        named = [*self._inputs, *_paths_in(values)]
        files = {str(file): self._digest(file) for path in named for file in _files_of(path)}
        if point.engine not in self._simulators:
            self._simulators[point.engine] = _simulator(point.engine)
        build = [self._digest(file) for file in self._simulators[point.engine]]
        facts = [point.job, point.engine, point.ranks, point.threads, files, build]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:20]

    def _digest(self, file: Path) -> str:
        try:
            status = file.stat()
            version = (file, status.st_size, status.st_ctime_ns)
            if version not in self._known:
                digest = hashlib.sha256()
                with file.open("rb") as stream:
                    while block := stream.read(1 << 20):
                        digest.update(block)
                self._known[version] = digest.hexdigest()
        except OSError as error:
            return f"unreadable: {error.errno}"
        return self._known[version]


def _paths_in(values: Iterable[str]) -> Iterator[Path]:
    """Each value, each of its words, and each part of a word such as --in=a,b may name a file."""
    for value in values:
        try:
            words = shlex.split(value)
        except ValueError:
            words = value.split()
        parts = (part for word in words for part in re.split("[=:,]", word))
        attached = (word[2:] for word in words if word.startswith("-"))
        names = {value, *words, *parts, *attached}
        # A lone slash is far more often an operator or a separator than the whole host.
        yield from (Path(name) for name in names if name.strip("/") and os.path.exists(name))


def _files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        return sorted(_with_headers(path, set()))
    files: list[Path] = []
    for folder, below, names in os.walk(path):
        if {"run.json", "sweep.lock", "study.lock"} & {*names} and Path(folder) != path:
            below.clear()  # Results change as the sweep goes, and are not its inputs.
            continue
        files += filter(Path.is_file, (Path(folder, name) for name in names))
        if len(files) > MOST_FILES:
            raise InputError(
                f"the run names '{path}', whose more than {MOST_FILES:,} files are too many to "
                "check for changes; name a smaller folder"
            )
    return files


def _with_headers(file: Path, found: set[Path]) -> set[Path]:
    """A policy written in C depends on the headers that it includes by a quoted name."""
    if file.is_file() and file.resolve() not in found:
        found.add(file.resolve())
        if file.suffix in (".c", ".h") and os.access(file, os.R_OK):
            for name in _INCLUDE.findall(file.read_bytes()):
                _with_headers(file.parent / os.fsdecode(name), found)
    return found


def _simulator(engine: str) -> list[Path]:
    """A workload is left out, since the job names the one that it runs."""
    folders = [paths.GUEST]
    files = [*paths.BUILT.iterdir()]
    if engine == "sst":
        files += paths.BUILT.with_name("wiring").glob("*.py")
        if sst := shutil.which("sst"):
            folders.append(element.folder())
            prefix = Path(sst).resolve().parents[1]
            files += prefix.glob("libexec/sstsim.x")
            for name in ("merlin", "memHierarchy"):
                files += prefix.glob(f"lib*/sst-elements-library/lib{name}.so")
    files += (file for folder in folders for file in folder.rglob("*"))
    return sorted(filter(Path.is_file, files))
