"""`farside cc` and `farside c++`: Zig's clang, set up for static RV64 Linux programs with xBGAS.

The build runs this file by itself to compile the runtime, so it imports nothing of Farside.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

DRIVERS = {"cc": "C", "c++": "C++"}
_INSTALLED = Path(__file__).resolve().parent / "built" / "guest"
# Names under which programs ask for what is always linked.
_RUNTIMES = {"-lxbrtime", "-lshmem", "-lsma", "-lfarside"}
_ALWAYS_ON = {"zicsr", "zifencei", "zicntr", "zawrs", "zicclsm", "xbgas"}
# The runtime is built once for each.
_DIALECTS = {"rev": "libfarside.a", "legacy": "libfarside-legacy.a"}
_NO_LINK = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"}
_NO_LIBC = {"-nostdlib", "-nodefaultlibs", "-nolibc", "-r"}


def _features(march: str) -> list[str]:
    """Zig builds one libc for each -mcpu, so extensions go to the compiler alone."""
    parsed = re.fullmatch(r"rv64([gimafdcv]+)_?(.*)", re.sub(r"\d+p\d+", "", march.lower()))
    if parsed is None:
        raise ValueError(f"-march={march} is not RV64; the nodes run rv64gcv")
    letters, named = parsed[1], [name for name in parsed[2].split("_") if name]
    features = ["+v"] if "v" in letters else []
    if "c" not in letters:
        features += ["-c", "-zca", "-zcd"]
    for name in named:
        if re.fullmatch(r"zvl\d+b|v", name):
            features.append(f"+{name}")
        elif name not in _ALWAYS_ON:
            raise ValueError(f"-march={march}: the nodes run rv64gcv with xBGAS, and lack '{name}'")
    return [word for one in features for word in ("-Xclang", "-target-feature", "-Xclang", one)]


def command(driver: str, words: list[str], guest: Path = _INSTALLED) -> list[str]:
    """Raises ValueError for a target that the nodes cannot run."""
    march, dialect = "rv64gc", "rev"
    passed: list[str] = []
    for word in words:
        if word.startswith("-march="):
            march = word.removeprefix("-march=")
        elif word.startswith("-mxbgas="):
            dialect = word.removeprefix("-mxbgas=")
            if dialect not in _DIALECTS:
                raise ValueError(f"{word}: the xBGAS dialects are {' and '.join(_DIALECTS)}")
        elif word.startswith("-mabi=") and word != "-mabi=lp64d":
            raise ValueError(f"{word}: the C library is built for lp64d; drop the option")
        elif word not in _RUNTIMES:
            passed.append(word)
    # Zig would optimise by default, turn assertions off when it does, and add UBSan when not.
    ours = ["-target", "riscv64-linux-musl", "-O0", "-UNDEBUG", "-fno-sanitize=undefined"]
    # As with GCC, the linker shortens calls. A long one is an indirect jump, which can mispredict.
    ours.append("-mrelax")
    ours += [*_features(march), "-isystem", str(guest / "include")]
    # Found by its name, it is a system header, whose long strings no warning option objects to.
    ours += [f"-D__xbgas_{dialect}", "-include", "xbgas-mnemonics.h"]
    ours += ["-I", str(guest / "include" / "newlib")]  # These must come before the C library's.
    links = _NO_LINK.isdisjoint(words) and not all(word.startswith("-") for word in words)
    if links:
        passed += ["-static", "-x", "none", str(guest / "lib" / _DIALECTS[dialect])]
        if _NO_LIBC.isdisjoint(words):  # workloads/libc/list_symbols.py explains the order.
            ours.append(str(guest / "lib" / "libc-symbols.o"))
            passed.append(str(guest / "lib" / "libfarside-c.a"))
        if "-o" not in words and not any(word.startswith("-o") for word in words):
            passed += ["-o", "a.out"]
    return [sys.executable, "-m", "ziglang", driver, *ours, *passed]


def compile_guest(driver: str, words: list[str], guest: Path = _INSTALLED) -> int:
    try:
        return subprocess.run(command(driver, words, guest), check=False).returncode
    except ValueError as error:
        print(f"farside: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(compile_guest(sys.argv[2], sys.argv[3:], Path(sys.argv[1])))
