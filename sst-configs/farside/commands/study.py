"""Run a study: its sweeps, its figures, and its table of claims.

With no NAME, lists the bundled studies. An interrupted study resumes.
"""

from __future__ import annotations

import argparse
import sys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", nargs="?", help="a bundled study, or the path of a study file")
    add("--quick", action="store_true", help="small sizes, for a look in under a minute")
    add("--engine", help="embedded (the default) or sst")
    add("--jobs", metavar="J", type=int, help="runs at a time; default: enough to fill the cores")
    add("--out", metavar="DIR", help="default: the first unfinished results/NAME-study-N")
    add("--overwrite", action="store_true", help="redo a finished study, reusing its runs")


def main(options: argparse.Namespace) -> int:
    from farside.analysis import study

    if options.name is None:
        for name, title in study.bundled().items():
            print(f"{name:12}{title}")
        return 0
    done = study.run_study(
        options.name,
        quick=options.quick,
        out=options.out,
        overwrite=options.overwrite,
        engine=options.engine,
        jobs=options.jobs,
        args=options.guest_args,
    )
    print(done.summary(), end="")
    print(f"results: {done.path / 'report.html'}", file=sys.stderr)
    return 0
