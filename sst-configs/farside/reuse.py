"""Which of the runs in a sweep's folder still hold, and where the others are to go.

A run lies in runs/FINGERPRINT. Once something that the guests read has changed, the next runs go to
runs/FINGERPRINT-2 and so on, so that an earlier sweep's list never comes to mix two inputs.
"""

from __future__ import annotations

import itertools
import sys
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from farside import manifest
from farside.errors import InputError
from farside.fingerprint import Fingerprints
from farside.result import Result


class Place(NamedTuple):
    name: str
    is_done: bool


def places(folder: Path, wanted: Collection[str], fingerprints: Fingerprints) -> dict[str, Place]:
    """For each fingerprint that is wanted."""
    done: dict[str, Place] = {}
    outdated = set()
    for path in sorted(folder.glob("*")):
        fingerprint = path.name.partition("-")[0]
        result = _finished(path) if fingerprint in wanted and path.is_dir() else None
        if result is None:
            continue
        if fingerprints.is_current(result):
            done.setdefault(fingerprint, Place(path.name, True))
        else:
            outdated.add(path.name.removeprefix(fingerprint))
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    ending = next(one for one in endings if one not in outdated)
    return {one: done.get(one, Place(one + ending, False)) for one in wanted}


def _finished(path: Path) -> Result | None:
    """A failure is a result, since the same run would fail again. The host's trouble is not."""
    try:
        result = Result(path)
        if faults := result.damage():
            raise manifest.damaged(path, faults)
    except InputError as error:
        print(f"farside: warning: a run is not reused: {error}", file=sys.stderr)
        return None
    cut_short = result.status == "interrupted" or manifest.HOSTS_FAULT in result.message
    return None if cut_short else result
