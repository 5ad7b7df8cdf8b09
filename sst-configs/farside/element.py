"""The element library that fits the SST on PATH: the installed one, or one compiled for it here.

SST has no stable binary interface, so each library's folder names the SST that it was built for.
"""

from __future__ import annotations

import fcntl
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from farside import folders, paths, sst_site
from farside.errors import InputError

GUIDE = "https://sst-simulator.org"
LIBRARY = "libfarside.so"
_LABEL = "sst-identity"  # Written last, so it also marks a finished library.


def sst_config() -> Path:
    """That of the `sst` on PATH, which may not be the first on PATH itself."""
    sst = shutil.which("sst")
    if sst is None:
        raise InputError(f"`sst` is not on PATH; install SST 16 ({GUIDE}), or load its module")
    beside = Path(sst).resolve().with_name("sst-config")
    found = beside if beside.exists() else shutil.which("sst-config")
    if found is None:
        raise InputError(
            f"{sst} has no `sst-config` beside it or on PATH; add SST's own bin folder"
        )
    return Path(found)


def folder() -> Path:
    """Holds the library, which is compiled first if there is none for this SST."""
    config = sst_config()
    simulator = sst_site.simulator_of(config)
    if not simulator.exists():
        raise InputError(f"{config} names {simulator}, which does not exist; install SST again")
    wanted = sst_site.identity(simulator)
    if _label_of(paths.ELEMENTS) == wanted:
        return paths.ELEMENTS
    own = folders.cache("elements", sst_site.identity(simulator, paths.MODELS))
    if _label_of(own) != wanted:
        with (own / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _label_of(own) != wanted:
                _compile(config, own)
                folders.write_whole(own / _LABEL, wanted)
    return own


def environment() -> dict[str, str]:
    """The variables with which plain `sst` finds the element library and this package."""
    library = folder()
    variables = {"FARSIDE_DIR": str(paths.BUILT), "FARSIDE_ELEMENT_DIR": str(library)}
    for name, first in (("SST_LIB_PATH", library), ("PYTHONPATH", paths.PYTHON_FOR_SST)):
        others = filter(None, os.environ.get(name, "").split(os.pathsep))
        variables[name] = os.pathsep.join(dict.fromkeys([str(first), *others]))
    return variables


def check_inside_sst() -> None:
    """A shell keeps what `farside env` gave it, even after another SST has come first on PATH."""
    library = os.environ.get("FARSIDE_ELEMENT_DIR")
    if library and _label_of(Path(library)) != sst_site.identity(Path("/proc/self/exe")):
        raise InputError(
            'the element library was built for another SST; run eval "$(farside env)" again'
        )


def _label_of(library: Path) -> str | None:
    label = library / _LABEL
    return label.read_text() if label.exists() else None


def _compile(config: Path, into: Path) -> None:
    """The same sources and flags as cmake/sst.cmake, in one file."""
    if not sst_site.is_supported(config):
        raise InputError(
            f"Farside needs SST 16, but {config} is of SST {sst_site.version_of(config)}; "
            "put SST 16 first on PATH"
        )
    memhierarchy = sst_site.memhierarchy_of(config)
    if memhierarchy is None:
        raise InputError(
            f"{config} knows of no memHierarchy with headers; install sst-elements ({GUIDE})"
        )
    headers, libraries = memhierarchy
    print("farside: compiling the element library for this SST, once", file=sys.stderr, flush=True)
    sources = sorted((paths.SOURCES / "components" / "sst").glob("*.cc"))
    whole = into / "farside.cc"
    folders.write_whole(whole, "".join(f'#include "components/sst/{s.name}"\n' for s in sources))
    compiler = shlex.split(os.environ.get("CXX") or sst_site.ask(config, "CXX"))
    flags = sst_site.ask(config, "ELEMENT_CXXFLAGS").split()
    command = [
        *(*compiler, "-std=c++20", "-O2", "-DNDEBUG", "-fPIC", "-shared", "-w"),
        *(f"-I{paths.SOURCES}", *(flag for flag in flags if flag.startswith(("-I", "-D")))),
        *(str(whole), f"-L{paths.BUILT}", "-lfarside-models", "-o", str(into / LIBRARY)),
        *(f"-I{headers}", f"-L{libraries}", "-lmemHierarchy", "-Xlinker", f"-rpath={libraries}"),
        *("-Xlinker", f"-rpath={paths.BUILT}", f"-Wl,-soname,{LIBRARY}"),
    ]
    advice = "it needs g++ 12 or later, which CXX can name"
    try:
        done = subprocess.run(command, capture_output=True, errors="replace", check=False)
    except OSError as error:
        cause = f"{compiler[0]}: {error.strerror}"
        raise InputError(f"cannot compile the element library ({cause}); {advice}") from error
    if done.returncode != 0:
        errors = "".join(done.stderr.splitlines(keepends=True)[:20])
        raise InputError(f"the element library did not compile; {advice}\n{errors}".rstrip())
