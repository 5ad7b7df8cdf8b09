"""Following a running simulator."""

from __future__ import annotations

import subprocess
import sys
from typing import Any, Protocol


class Watcher(Protocol):
    def started(self, process: subprocess.Popen[str]) -> None: ...

    def reached(self, cycle: int) -> None:
        """Called about once a second, by each rank."""

    def warned(self, line: str) -> None: ...

    def ended(self, said: str) -> None:
        """`said` is all else that the simulator printed."""


def progress_bar(**options: Any) -> Any:
    """It shows on a terminal and in a notebook, and stays out of logs."""
    from tqdm import tqdm

    return tqdm(disable=False if "ipykernel" in sys.modules else None, **options)


class Console:
    """Shows how far a long run has come, and passes on what the simulator said."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._cycle = 0

    def started(self, process: subprocess.Popen[str]) -> None:
        pass

    def reached(self, cycle: int) -> None:
        if self._bar is None:
            self._bar = progress_bar(
                desc="simulated", unit=" cycles", unit_scale=True, leave=False, initial=cycle
            )
        elif cycle > self._cycle:
            self._bar.update(cycle - self._cycle)
        self._cycle = max(self._cycle, cycle)

    def warned(self, line: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        print(line, end="", file=sys.stderr, flush=True)

    def ended(self, said: str) -> None:
        if self._bar is not None:
            self._bar.close()
        sys.stderr.write(said)
