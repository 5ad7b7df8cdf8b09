"""List every parameter with its default, or every statistic."""

from __future__ import annotations

import argparse

from farside import catalogue
from farside.cluster import PER_RUN, Cluster
from farside.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("match", nargs="?", default="", help="only names that contain this")
    parser.add_argument("--preset", default="xbgas", help="show this preset's values")
    parser.add_argument("--statistics", action="store_true", help="list statistics instead")
    parser.add_argument("--markdown", action="store_true", help="print a Markdown table")


def parameter_rows(preset: str) -> list[tuple[str, ...]]:
    cluster = Cluster(preset=preset)
    header: tuple[str, ...] = ("Key", "Default", "Accepts", "Needs", "Meaning")
    return [header] + [
        (key, str(cluster[key]), about["accepts"], about["needs"], about["meaning"])
        for key, about in catalogue.parameters().items()
        if key not in PER_RUN
    ]


def statistic_rows() -> list[tuple[str, ...]]:
    header: tuple[str, ...] = ("Unit.statistic", "Counted in", "Meaning")
    return [header] + [
        (f"{about['unit']}.{about['statistic']}", about["measure"], about["meaning"])
        for about in sorted(catalogue.statistics(), key=lambda about: about["unit"])
    ]


def print_markdown(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    named = [(f"`{row[0]}`", *row[1:]) for row in rows]
    for row in [header, ("---",) * len(header), *named]:
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |")


def print_columns(rows: list[tuple[str, ...]]) -> None:
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    for row in rows:
        limits = "".join(f" [{text}]" for text in row[2:-1] if text)
        print(f"{row[0]:{widths[0]}}  {row[1]:{widths[1]}}  {row[-1]}{limits}")


def main(options: argparse.Namespace) -> int:
    header, *rows = statistic_rows() if options.statistics else parameter_rows(options.preset)
    rows = [row for row in rows if options.match.lower() in row[0]]
    if not rows:
        raise InputError(f"no name contains '{options.match}'")
    if options.markdown:
        print_markdown(header, rows)
    else:
        print_columns(rows)
    return 0
