"""Telling one build of SST from another. An element library serves only the one it was built for.

The build runs this file by itself to label its library, so it imports nothing of Farside.
"""

from __future__ import annotations

import hashlib
import re
import subprocess
import sys
from pathlib import Path


def ask(sst_config: str | Path, key: str) -> str:
    return subprocess.check_output([sst_config, f"--{key}"], text=True).strip()


def simulator_of(sst_config: str | Path) -> Path:
    """The program that `sst` starts."""
    return Path(ask(sst_config, "prefix"), "libexec", "sstsim.x")


def version_of(sst_config: str | Path) -> str:
    """From its headers, since `sst --version` may need MPI, which a login node can refuse."""
    header = Path(ask(sst_config, "includedir"), "sst", "core", "sst_config.h")
    found = header.exists() and re.search(r'PACKAGE_VERSION "(.*)"', header.read_text("utf-8"))
    return found[1] if found else "without its headers"


def is_supported(sst_config: str | Path) -> bool:
    return version_of(sst_config).startswith("16.")


def memhierarchy_of(sst_config: str | Path) -> tuple[Path, Path] | None:
    """The folders of its headers and its library, as sst-elements registered them."""

    def registered(name: str) -> Path:
        command = [sst_config, "SST_ELEMENT_LIBRARY", f"SST_ELEMENT_LIBRARY_{name}"]
        return Path(subprocess.run(command, capture_output=True, text=True).stdout.strip())

    headers, libraries = registered("HOME") / "include", registered("LIBDIR")
    needed = headers / "sst" / "elements" / "memHierarchy", libraries / "libmemHierarchy.so"
    return (headers, libraries) if all(path.exists() for path in needed) else None


def identity(*files: Path) -> str:
    """It changes when one is installed again, as SST must be for another MPI or compiler."""
    facts = [
        (str(file.resolve()), file.stat().st_size, int(file.stat().st_mtime)) for file in files
    ]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:20]


if __name__ == "__main__" and is_supported(sys.argv[1]) and (found := memhierarchy_of(sys.argv[1])):
    print(identity(simulator_of(sys.argv[1])), *found, sep=";", end="")
