"""What decides a run's result: what is known before it starts, and what its guests then read."""

from __future__ import annotations

import csv
import hashlib
import json
import os
import shutil
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

from farside import element, folders, paths
from farside.errors import InputError
from farside.grid import Point
from farside.result import Result

MOST_FILES = 20_000
_READ_BY_THE_SIMULATOR = ("program", "stdin", "alloc.library", "alloc.image")
_INPUTS = "inputs.csv"  # From the simulator: each use that a guest made of a path of the host.
_STATES = "fingerprints.json"  # From the sweep: what each of those uses found.


class Fingerprints:
    """Reads each file once, and again only if its size or time changes."""

    def __init__(self, listed: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._listed = [Path(name).expanduser() for name in listed]
        for path in self._listed:
            if not path.exists():
                raise InputError(f"the input '{path}' does not exist")
        self._known: dict[tuple[Path, int, int], str] = {}
        self._simulators: dict[str, list[Path]] = {}  # The files of each engine.

    def of(self, point: Point) -> str:
        """A hash of all that is known before the run starts."""
        named = (point.job.get(key, "") for key in _READ_BY_THE_SIMULATOR)
        files = [Path(name) for name in named if os.path.isfile(name)]
        files += (file for path in self._listed for file in _files_of(path))
        digests = {str(file): self._digest(file) for file in files}
        if point.engine not in self._simulators:
            self._simulators[point.engine] = _simulator(point.engine)
        build = [self._digest(file) for file in self._simulators[point.engine]]
        facts = [point.job, point.engine, point.ranks, point.threads, digests, build]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:20]

    def record_inputs(self, result: Result) -> None:
        """Saves the state of what a run has just read. Raises InputError if it has changed."""
        if _INPUTS not in result.files:
            return
        states = []
        with (result.path / _INPUTS).open(
            encoding=sys.getfilesystemencoding(), errors="surrogateescape", newline=""
        ) as rows:
            for row in csv.DictReader(rows):
                path, use = row["path"], row["use"]
                states.append((path, use, self._state(path, use)))
                if _has_changed_since(int(row["changed_ns"]), path, use):
                    raise changed_meanwhile(path)
        folders.write_whole(result.path / _STATES, json.dumps(states, indent=0) + "\n")

    def changed_input(self, result: Result) -> str | None:
        """A path that would show the run something else by now, if its record has one."""
        states = _recorded(result) or []
        return next((path for path, use, was in states if self._state(path, use) != was), None)

    def is_current(self, result: Result) -> bool:
        """Whether it is certain that the run would read just the same again."""
        states = _recorded(result)
        is_complete = states is not None and all(use != "more" for _, use, _ in states)
        return is_complete and self.changed_input(result) is None

    def _state(self, path: str, use: str) -> str:
        """All that a guest can learn by this use of a path."""
        try:
            if use == "read":
                return self._digest(Path(path))
            if use == "list":
                return hashlib.sha256(ascii(sorted(os.listdir(path))).encode()).hexdigest()
            if use == "cwd":
                return os.getcwd()
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                return f"link to {os.readlink(path)}"
        except OSError as error:
            return f"error {error.errno}"
        size = status.st_size if stat.S_ISREG(status.st_mode) else 0
        return f"{stat.filemode(status.st_mode)} {size} readable={os.access(path, os.R_OK)}"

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


def changed_meanwhile(path: str) -> InputError:
    return InputError(
        f"'{path}' changed during the sweep, and the program looks at it; start the sweep again, "
        "with its --out and its log where the program does not look"
    )


def _recorded(result: Result) -> list[tuple[str, str, str]] | None:
    if _INPUTS not in result.files:
        return []
    try:
        states = json.loads((result.path / _STATES).read_bytes())
        return [(path, use, state) for path, use, state in states]
    except (OSError, ValueError, TypeError):
        return None


def _has_changed_since(changed_ns: int, path: str, use: str) -> bool:
    """`changed_ns` is the ctime that the simulator found: 0 for nothing, and 1 for a folder."""
    if use in ("cwd", "more"):
        return False
    try:
        status = os.lstat(path)
    except OSError:
        return changed_ns != 0
    is_folder = stat.S_ISDIR(status.st_mode) and use == "lookup"
    return changed_ns != (1 if is_folder else status.st_ctime_ns)


def _files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    for folder, below, names in os.walk(path):
        if {"sweep.lock", "study.lock"} & {*names} and Path(folder) != path:
            below.clear()  # Results change as the sweep goes.
            continue
        files += filter(Path.is_file, (Path(folder, name) for name in names))
        if len(files) > MOST_FILES:
            raise InputError(
                f"the input '{path}' has more than {MOST_FILES:,} files, too many to check for "
                "changes; leave it out, since what the program reads is checked anyway"
            )
    return files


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
