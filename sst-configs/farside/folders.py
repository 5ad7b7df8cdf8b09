"""Folders that outlive a run: those of sweeps and studies, and the user's cache."""

from __future__ import annotations

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

from farside.errors import InputError


@contextlib.contextmanager
def holding(folder: Path, kind: str) -> Iterator[None]:
    """Takes a folder that is new, empty, or already of this kind (`sweep` or `study`)."""
    marker = folder / f"{kind}.lock"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()) and not marker.exists():
            raise InputError(f"'{folder}' is neither empty nor a {kind}'s folder; choose another")
        lock = marker.open("a")
    except OSError as error:
        raise InputError(f"cannot write to '{folder}' ({error.strerror})") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another {kind} is running in '{folder}'") from None
        yield


def cache(*names: str) -> Path:
    """A folder for what Farside has compiled and can compile again."""
    home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    folder = Path(home, "farside", *names).expanduser().absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot keep compiled libraries in {folder} ({error.strerror}); set XDG_CACHE_HOME"
        ) from error
    return folder


def write_whole(path: Path, text: str) -> None:
    """Through a rename, so that no reader sees half a file."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        partial.write_text(text, encoding="utf-8", errors="replace")
        partial.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise InputError(f"cannot write '{path}' ({error.strerror})") from error
