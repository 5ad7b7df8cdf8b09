"""`make bench`: Farside's speed as ratios to bare Spike, timed in the same run.

Each bench_*.py file here is one group, with a `measure(rig)` that yields rows. Name groups to run
only those: make bench BENCH='compute remote'.
"""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))


def main():
    from rig import Rig

    from support import HAVE_SST

    groups = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="make bench")
    parser.add_argument("groups", nargs="*", help=f"of: {' '.join(groups)}")
    parser.add_argument("--repeats", type=int, default=3, help="each figure is their median")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(groups):
        parser.error(f"no group is named {unknown.pop()}; there are: {' '.join(groups)}")

    print(f"| {'Work':66} | {'Measured':>9} | {'Unit':20} | {'Target':>12} |")
    print(f"|{'-' * 68}|{'-' * 10}:|{'-' * 22}|{'-' * 13}:|")
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder), options.repeats)
        for group in options.groups or groups:
            for row in importlib.import_module(f"bench_{group}").measure(rig):
                print(row, flush=True)
        print(f"\nBare Spike ran sortmix at {rig.spike_mips():.0f} MIPS.")
    if not HAVE_SST:
        print("SST is not installed, so its rows are missing.")


main()
