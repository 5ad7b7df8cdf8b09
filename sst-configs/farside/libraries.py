"""Allocation libraries: the bundled ones, a user's own C file, and what they did in a run."""

from __future__ import annotations

import collections
import hashlib
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from farside import folders, library_compiler, paths
from farside.errors import InputError
from farside.result import Result


def bundled() -> list[str]:
    return sorted(path.name for path in (paths.BUILT / "libraries").iterdir())


def build(source: Path, output: Path, options: Sequence[str] = ()) -> str:
    """Returns the compiler's warnings. Raises InputError with its errors."""
    if not source.is_file():
        raise InputError(f"the allocation library '{source}' does not exist")
    command = library_compiler.command(paths.GUEST, source, output, options)
    done = subprocess.run(command, capture_output=True, errors="replace", check=False)
    if done.returncode != 0:
        raise InputError(
            f"the allocation library '{source}' does not compile. It must define the four handlers "
            f"of farside_alloc.h, and has no C library or floating point.\n{done.stderr.rstrip()}"
        )
    return done.stderr


def image_for(job: Mapping[str, str]) -> dict[str, str]:
    """The key `alloc.image`, if the job's library is a C file."""
    library = job.get("alloc.library", "").strip()
    if not library.endswith(".c"):
        return {}
    # The compiler's own cache knows what the file depends on, so an unchanged one costs little.
    folder = folders.cache("libraries")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        built = Path(scratch, "library")
        build(Path(library).expanduser(), built)
        image = folder / hashlib.sha256(built.read_bytes()).hexdigest()[:20]
        built.replace(image)
    return {"alloc.image": str(image)}


def summary(result: Result) -> str:
    """A line on where the run's pages went, or nothing if the OS allocated them all."""
    mode, stats = result.config.get("alloc.mode", "os"), result.path / "stats.csv"
    library = result.config.get("alloc.library", "ultrafast")
    if mode == "os" or not result.tables:
        return ""
    counts: collections.Counter[str] = collections.Counter()
    with stats.open(errors="replace") as rows:
        for fields in (row.split(",") for row in rows if ",alloc,0,all," in row):
            if fields[0].isdigit() and fields[1:4] == ["alloc", "0", "all"] and len(fields) == 6:
                counts[fields[4]] += int(fields[5])
    policy = "the fixed circuit" if mode == "fixed" else f"{library} ({mode})"
    full, file = counts["fallbacks_full"], counts["fallbacks_file"]
    return (
        f"allocation: {policy} placed {counts['pages_placed']:,} pages, "
        f"{counts['remote_pages_placed']:,} of them for other nodes; {full + file:,} fell back to "
        f"the OS ({full:,} with no frame, {file:,} file-backed)\n"
    )
