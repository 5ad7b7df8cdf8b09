"""Write one self-contained HTML page for a run or a sweep."""

from __future__ import annotations

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="the folder of a run or a sweep")
    add("--region", metavar="NAME", default="all", help="the region that the figures cover")
    add("--energy", metavar="CSV", help="a table of energy costs, in place of the bundled one")
    add("--out", metavar="FILE", help="default: DIR/report.html")
    add("--overwrite", action="store_true", help="replace the file if it exists")


def main(options: argparse.Namespace) -> int:
    from farside.analysis.reports import report

    print(
        report(
            options.folder,
            options.out,
            region=options.region,
            costs=options.energy,
            overwrite=options.overwrite,
        )
    )
    return 0
