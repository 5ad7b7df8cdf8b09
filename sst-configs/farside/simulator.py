"""One simulator process: following it, stopping it, and recording a death that it could not."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from farside.errors import InputError
from farside.progress import Watcher
from farside.result import Result

PREFIX = "farside: "
_PROGRESS = re.compile(r"farside: at cycle (\d+)\n")
_NOISE = re.compile(r"Simulation is complete|EXIT-AFTER TIME|EMERGENCY SHUTDOWN|# Simulated time")
# A cluster's state is spread over more pages than the host's TLB holds.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run that had started. `result` shows where each node was."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"the result so far is in {result.path}")
        self.result = result


def execute(
    command: list[str], variables: Mapping[str, str], out: Path, watcher: Watcher, pass_input: bool
) -> Result:
    """Passes on what the simulator says, except that a refusal becomes an InputError."""
    heard = _Listener(watcher)
    interrupted = False
    with _start(command, variables, pass_input) as process:
        assert process.stdout is not None
        try:
            try:
                watcher.started(process)
                heard.listen(process.stdout)
            except KeyboardInterrupt:
                interrupted = True
                stop(process)
                heard.listen(process.stdout)
        except BaseException:  # A second Ctrl-C does not wait for the result.
            process.kill()
            raise

    said = heard.said
    ours = [line for line in said if line.startswith(PREFIX)]
    started = heard.started and (out / "run.json").exists()
    # `mpirun` may report the status of any rank, and 2 also for one that SIGINT killed.
    if ours and (process.returncode == 2 or not started) and not interrupted:
        watcher.ended("")
        raise InputError("".join(dict.fromkeys(ours)).removeprefix(PREFIX).strip())
    if not started:
        watcher.ended("" if interrupted else "".join(said))
        if interrupted:
            raise KeyboardInterrupt
        raise InputError(f"{_death(process.returncode)} before time started")
    result = Result(out)
    if result.status == "interrupted" and not result.tables:
        cause = _death(process.returncode)
        said.append(f"{PREFIX}{cause}\n")
        result = _record_death(result, cause)
    watcher.ended("".join(said))
    if interrupted:
        raise Interrupted(result)
    return result


def stop(process: subprocess.Popen[str]) -> None:
    """Asks for the result so far. SST may have had SIGINT or SIGTERM too, and dies of a second."""
    process.send_signal(signal.SIGUSR1)


def _start(
    command: list[str], variables: Mapping[str, str], pass_input: bool
) -> subprocess.Popen[str]:
    # It inherits the mask, and so outlasts a closed terminal long enough to be stopped.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        return subprocess.Popen(
            command,
            stdin=None if pass_input else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**_HUGE_PAGES, **os.environ, "FARSIDE_PROGRESS": "1", **variables},
            errors="replace",
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Listener:
    def __init__(self, watcher: Watcher) -> None:
        self.said: list[str] = []
        # Until the simulator reports a cycle, a run.json in the folder may be another run's.
        self.started = False
        self._watcher = watcher

    def listen(self, lines: Iterable[str]) -> None:
        for line in lines:
            if progress := _PROGRESS.fullmatch(line):
                self.started = True
                if cycle := int(progress[1]):
                    self._watcher.reached(cycle)
            elif line.startswith(f"{PREFIX}warning: "):
                self._watcher.warned(line)
            elif not _NOISE.match(line):
                self.said.append(line)


def _death(code: int) -> str:
    if code >= 0:
        return f"the simulator or one of its ranks died with status {code}"
    name = signal.Signals(-code).name
    hint = ", as Linux does when memory runs out" if name == "SIGKILL" else ""
    return f"the simulator was killed by {name}{hint}"


def _record_death(result: Result, cause: str) -> Result:
    for unfinished in result.path.glob("sst*.csv"):
        unfinished.unlink()
    summary = {**result.summary, "message": cause}
    # In place and more tightly, which needs no more of a full disk.
    with (result.path / "run.json").open("r+", encoding="utf-8") as file:
        file.write(json.dumps(summary, ensure_ascii=False) + "\n")
        file.truncate()
    return Result(result.path)
