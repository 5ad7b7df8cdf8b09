"""Run every combination of some keys, programs and arguments, and print a table.

    farside sweep --nodes 4,16,64 --set nlb.entries=2,8,32 --out results/nlb gups -- 8 200

A comma-separated list makes an axis, and so do several programs or several --args. The same
command resumes an interrupted sweep. Exits with 0 if every run was ok, with 2 for refused input,
and otherwise with 1.
"""

from __future__ import annotations

import argparse
import collections
import re
import sys

from farside import engines
from farside.commands.run import parse_settings
from farside.errors import InputError
from farside.sweeps import sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add("programs", metavar="PROGRAM", nargs="+", help="executables, or bundled workloads")
    add("--nodes", metavar="N,...", help="default: 1")
    add("--seeds", metavar="S,...", help="default: 1")
    add("--preset", metavar="P,...", default="xbgas", help="the machine to start from")
    add("--set", metavar="KEY=V,...", action="append", default=[], help="write \\, for a comma")
    add("--args", metavar="WORDS", action="append", default=[], help="one choice of arguments")
    add("--input", metavar="PATH", action="append", default=[], help="run again if this changes")
    add("--engine", metavar="E,...", help=" or ".join(engines.ENGINES))
    add("--ranks", metavar="R", type=int, default=1, help="MPI ranks for each run")
    add("--threads", metavar="T", type=int, default=1, help="threads in each rank")
    add("--jobs", metavar="J", type=int, help="runs at a time; default: enough to fill the cores")
    add("--out", metavar="DIR", help="default: results/PROGRAM-sweep-HASH")
    add("--show", metavar="STATISTIC", action="append", default=[], help="such as nlb.misses")
    add("--region", metavar="NAME", default="all", help="the region that the table covers")
    add("--csv", action="store_true", help="print the table as CSV")


def refuse_grouped_digits(key: str, text: str) -> None:
    """A comma makes a list. But nobody lists 024, and 8,192 is more likely one number than two."""
    for number in re.findall(r"(?<![\d.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)", text):
        whole = number.replace(",", "")
        if ",0" in number or int(whole).bit_count() == 1:
            raise InputError(
                f"{key}: '{number}' may be one number or a list; write {whole} for the number, or "
                f"'{number.replace(',', ', ')}' for the list"
            )


def listed_keys(options: argparse.Namespace) -> dict[str, list[str]]:
    flags = {
        "preset": options.preset,
        "engine": options.engine,
        "nodes": options.nodes,
        "seed": options.seeds,
    }
    assignments = [f"{key}={text}" for key, text in flags.items() if text is not None]
    lists = {"program": options.programs}
    for assignment in [*assignments, *options.set]:
        ((key, text),) = parse_settings([assignment]).items()
        if key in lists and key != "preset":
            raise InputError(f"{key} is given twice; list its values once, with commas")
        refuse_grouped_digits(key, text)
        lists[key] = [value.replace("\\,", ",").strip() for value in re.split(r"(?<!\\),", text)]
    if options.args and options.guest_args:
        raise InputError("give the program's arguments with --args or after --, not both")
    return {**lists, "args": options.args} if options.args else lists


def main(options: argparse.Namespace) -> int:
    from farside.analysis import tables, text

    for name in options.show:
        tables.check_statistic(name)
    lists = listed_keys(options)
    runs = sweep(
        None,
        {key: values for key, values in lists.items() if len(values) > 1},
        settings={key: values[0] for key, values in lists.items() if len(values) == 1},
        args=options.guest_args,
        inputs=options.input,
        out=options.out,
        ranks=options.ranks,
        threads=options.threads,
        jobs=options.jobs,
    )
    counts = collections.Counter(run.status for run in runs)
    statuses = ", ".join(f"{count} {status}" for status, count in counts.items())
    print(f"{statuses}; {runs.reused} reused\nresults: {runs.path}", file=sys.stderr)
    table = runs.table(*options.show, region=options.region)
    print(text.to_csv(table) if options.csv else text.to_console(table), end="")
    return 0 if runs.ok else 1
