"""Runs the fuzzers for a while each, on an engine that `make fuzz` has built with sanitisers."""

import argparse
import collections
import functools
import itertools
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fuzzers import FUZZERS, Trial

sys.path.append(str(Path(__file__).resolve().parents[1]))
from support import compile_guest


def fuzz(name, options, folder, guest):
    """Returns whether every trial passed. A trial that fails keeps its folder."""
    endings = collections.Counter()
    stop = time.monotonic() + options.seconds
    for seed in itertools.count(options.seed):
        place = folder / f"{name}-{seed}"
        try:
            endings[FUZZERS[name](Trial(options.engine, guest, place, seed))["status"]] += 1
            shutil.rmtree(place, ignore_errors=True)
        except (AssertionError, subprocess.TimeoutExpired) as error:
            endings["FAULTS"] += 1
            print(f"{name}, seed {seed}, in {place}: {error}", flush=True)
        if time.monotonic() >= stop:
            break
    print(f"{name}: seeds {options.seed} to {seed}: {dict(endings)}", flush=True)
    return "FAULTS" not in endings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", nargs="+", choices=FUZZERS, default=list(FUZZERS))
    parser.add_argument("--seconds", type=float, default=60, help="for each; 0 runs one trial")
    parser.add_argument("--seed", type=int, default=0, help="of the first trial")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="farside-fuzz-"))

    @functools.cache
    def guest(name, *flags):
        return compile_guest(name, flags, Path(tempfile.mkdtemp(dir=folder)))

    passed = [fuzz(name, options, folder, guest) for name in options.only]
    if all(passed):
        shutil.rmtree(folder, ignore_errors=True)
    return 0 if all(passed) else 1


sys.exit(main())
