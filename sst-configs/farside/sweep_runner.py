"""Running the missing points of a sweep, each in its own simulator process."""

from __future__ import annotations

import collections
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from farside import engines, folders, simulator
from farside.errors import InputError
from farside.fingerprint import Fingerprints, changed_meanwhile
from farside.grid import Point
from farside.progress import progress_bar
from farside.result import Result
from farside.reuse import Place
from farside.sweeps import Run

_IN_VAIN = " has no effect without "


class Runner:
    """It watches all of its simulators itself, so that it can stop them."""

    def __init__(self, folder: Path, fingerprints: Fingerprints) -> None:
        self._folder = folder
        self._fingerprints = fingerprints
        self._running: dict[int, subprocess.Popen[str]] = {}
        self._said: dict[int, str] = {}
        self._stopping = False

    def complete(
        self, points: Mapping[str, Point], places: Mapping[str, Place], jobs: int | None
    ) -> int:
        """Both are by fingerprint. Returns how many had been run before."""
        self._folder.mkdir(exist_ok=True)
        for abandoned in self._folder.glob("partial-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        paths = {name: self._folder / place.name for name, place in places.items()}
        missing = [name for name in points if not places[name].is_done]
        # The largest go first, so that no long run is left to finish alone.
        missing.sort(key=lambda name: -_nodes(points[name]))
        reused = len(points) - len(missing)
        if jobs is None:
            widest = max(point.ranks * point.threads for point in points.values())
            jobs = max(1, len(os.sched_getaffinity(0)) // widest)

        self._bar = progress_bar(total=len(points), initial=reused, unit="run", leave=False)
        told: set[str] = set()
        with self._bar, ThreadPoolExecutor(jobs) as pool:
            try:
                futures = [
                    pool.submit(self._run, name, points[name], paths[name]) for name in missing
                ]
                for future in as_completed(futures):
                    for news in future.result():
                        if news not in told:
                            self._bar.write(news, file=sys.stderr)
                        told.add(news)
                    self._bar.update()
            except BaseException:
                self._stopping = True
                for process in list(self._running.values()):
                    simulator.stop(process)
                raise
        results = [result for path in paths.values() if (result := Run({}, path).result)]
        for result in results:  # Otherwise the earlier runs and the later could differ in input.
            if changed := self._fingerprints.changed_input(result):
                raise changed_meanwhile(changed)
        _warn_of_unused_keys(points.values(), results)
        return reused

    def _run(self, name: str, point: Point, final: Path) -> list[str]:
        """Returns what the user should hear of it."""
        if self._stopping:
            return []
        shutil.rmtree(final, ignore_errors=True)
        refusal = Run({}, final).refusal
        refusal.unlink(missing_ok=True)
        # A simulator that outlives a killed sweep must not share a folder with its successor.
        with tempfile.TemporaryDirectory(prefix="partial-", dir=self._folder) as private:
            job = {**point.job, "out": os.path.join(private, "run")}
            try:
                result = engines.run(job, point.engine, point.ranks, point.threads, self)
            except InputError as error:
                if self._stopping:
                    return []
                said = self._said.pop(threading.get_ident(), "").strip()
                folders.write_whole(refusal, said or str(error))
                warnings = []
            else:
                if self._fingerprints.of(point) != name:
                    raise InputError(
                        "the simulator, the program or an input changed during the sweep; "
                        "start it again"
                    )
                self._fingerprints.record_inputs(result)
                result.path.rename(final)
                warnings = [
                    f"farside: warning: {text}"
                    for text in result.summary["warnings"]
                    if _IN_VAIN not in text
                ]
        run = Run(point.labels, final)
        said = self._said.pop(threading.get_ident(), "").strip()
        cause = said if run.status == "interrupted" and said else run.message
        trouble = [] if run.status == "ok" else [f"farside: {run.name}: {run.status}: {cause}"]
        return warnings + trouble

    def started(self, process: subprocess.Popen[str]) -> None:
        self._running[threading.get_ident()] = process
        if self._stopping:
            simulator.stop(process)

    def reached(self, cycle: int) -> None:
        self._bar.set_postfix_str(f"a run is at cycle {cycle:,}")

    def warned(self, line: str) -> None:
        """Each is told once, from the results."""

    def ended(self, said: str) -> None:
        self._running.pop(threading.get_ident(), None)
        self._said[threading.get_ident()] = said


def _warn_of_unused_keys(points: Iterable[Point], results: Iterable[Result]) -> None:
    """A key that matters to some of the runs was not set in vain."""
    unheard = collections.Counter(key for point in points for key in point.job["chosen"].split())
    for result in results:
        for warning in result.summary["warnings"]:
            key, in_vain, _ = warning.partition(_IN_VAIN)
            unheard[key] -= 1
            if in_vain and unheard[key] == 0:
                print(f"farside: warning: {warning}", file=sys.stderr)


def _nodes(point: Point) -> int:
    text = point.job.get("nodes", "1")
    return int(text) if text.isdecimal() else 1
