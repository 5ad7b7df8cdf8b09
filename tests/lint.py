"""clang-format, clang-tidy and ruff on all code, and mypy on the Python source.

With --fix it reformats instead. Given paths, it runs clang-tidy on the sources under them alone.
"""

import concurrent.futures
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ["analysis", "cmake", "components", "isa", "network", "sst-configs", "tests", "workloads"]
GUEST_FLAGS = ["--target=riscv64-linux-musl", "-march=rv64gcv", "-nostdlibinc"]


def sources(*suffixes):
    found = (path for folder in FOLDERS for path in sorted(Path(folder).rglob("*")))
    return [path for path in found if path.suffix in suffixes]


def guest_flags():
    import ziglang

    libc = Path(ziglang.__file__).parent / "lib" / "libc" / "include"
    headers = ["riscv64-linux-musl", "generic-musl", "riscv-linux-any", "any-linux-any"]
    headers += [
        f"../musl/{name}" for name in ("src", "src/internal", "arch/riscv64", "arch/generic")
    ]
    return [*GUEST_FLAGS, "-Iworkloads/include", *(f"-isystem{libc / name}" for name in headers)]


def tidy_commands(under):
    """Host code is checked as the build compiles it, so without SST its element is left out."""
    database = json.loads(Path("build/compile_commands.json").read_text())
    host = sorted({Path(entry["file"]).resolve().relative_to(ROOT) for entry in database})
    tidy = ["clang-tidy", "--quiet"]
    commands = {path: [*tidy, "-p", "build", path] for path in host}
    commands |= {path: [*tidy, path, "--", *guest_flags()] for path in sources(".c")}
    return [
        command
        for path, command in commands.items()
        if not under or any(path.is_relative_to(folder) for folder in under)
    ]


def passes(command):
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def main(words):
    os.chdir(ROOT)
    formatted = sources(".c", ".cc", ".h")
    if words == ["--fix"]:
        fixes = [["clang-format", "-i", *formatted], ["ruff", "format"], ["ruff", "check", "--fix"]]
        return all(list(map(passes, fixes)))
    commands = [
        ["clang-format", "--dry-run", "--Werror", *formatted],
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        # The installed package is sst-configs/farside and analysis put together.
        ["mypy", "--package", "farside"],
        ["mypy", *Path("sst-configs").glob("*.py"), *Path("cmake").glob("*.py")],
        *tidy_commands(words),
    ]
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, commands)).count(False)
    print(f"lint: {len(commands) - failures} of {len(commands)} checks passed")
    return failures == 0


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
