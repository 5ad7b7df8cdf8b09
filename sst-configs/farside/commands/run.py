"""Run a program on every node of a cluster.

Words after -- go to the program. Exits with 0 if every node did, with 2 for refused input, and
otherwise with 1.
"""

from __future__ import annotations

import argparse
import os
import stat
import sys
from typing import TextIO

from farside import engines, libraries
from farside.cluster import Cluster
from farside.errors import InputError
from farside.result import Result
from farside.simulator import Interrupted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("program", metavar="PROGRAM", help="a static RV64 executable, or a bundled workload")
    add("--nodes", metavar="N", help="default: 1")
    add("--preset", metavar="P", default="xbgas", help="the machine to start from")
    add(
        "--engine",
        type=str.lower,
        choices=engines.ENGINES,
        help="default: embedded, unless an option needs sst",
    )
    add("--ranks", metavar="R", type=int, default=1, help="MPI ranks for SST")
    add("--threads", metavar="T", type=int, default=1, help="threads in each rank")
    add("--set", metavar="KEY=VALUE", action="append", default=[], help="see `farside params`")
    add("--out", metavar="DIR", help="a new or empty folder; default: results/PROGRAM-N")
    add("--stdin", metavar="FILE", help="standard input for every node; default: what is piped in")
    add(
        "--writable",
        metavar="PATH",
        action="append",
        default=[],
        help="let the program change this file or folder, rather than a copy in the results",
    )


def is_input_redirected() -> bool:
    try:
        mode = os.fstat(0).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)


def file_settings(options: argparse.Namespace) -> dict[str, str]:
    settings = {}
    if options.stdin is not None:
        settings["stdin"] = options.stdin
    elif options.ranks == 1 and is_input_redirected():
        # Ranks would need it read in advance, and an inherited pipe may never end.
        settings["stdin"] = "-"
    for path in options.writable:
        if ":" in path:
            raise InputError(f"--writable {path}: the path has a colon; name a link to it")
    if options.writable:
        settings["os.writable"] = ":".join(options.writable)
    return settings


def parse_settings(assignments: list[str]) -> dict[str, str]:
    settings = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set {assignment}: write KEY=VALUE, such as nlb.entries=128")
        settings[key.strip()] = value.strip()
    return settings


def echo(result: Result, stream: str, to: TextIO) -> None:
    """One node's output passes as it is. With several, each line names its node."""
    writers = result.writers(stream)
    to.flush()
    for node in writers:
        label = f"[{node}] ".encode() if writers != [0] else b""
        with (result.path / stream / f"{node}.txt").open("rb") as lines:
            for line in lines:
                to.buffer.write(label + line.removesuffix(b"\n") + b"\n" if label else line)
    to.buffer.flush()


def summarise(result: Result) -> str:
    if not result.tables:
        return f"{result.status}: no statistics were written\nresults: {result.path}"
    nodes = result.config["nodes"]
    rate = result.instructions / result.host_seconds / 1e6 if result.host_seconds else 0
    return (
        f"{result.status}: {nodes} node{'' if nodes == 1 else 's'}, {result.cycles:,} cycles, "
        f"{result.instructions:,} instructions in {result.host_seconds:.2f} s ({rate:.1f} MIPS) on "
        f"{result.summary['engine']}, network {result.config['network.model']}, "
        f"memory {result.config['memory.model']}\n"
        f"{libraries.summary(result)}results: {result.path}"
    )


def main(options: argparse.Namespace) -> int:
    settings = {**file_settings(options), **parse_settings(options.set)}
    cluster = Cluster(options.nodes, options.preset, settings)
    try:
        result = cluster.run(
            options.program,
            options.guest_args,
            out=options.out,
            engine=options.engine,
            ranks=options.ranks,
            threads=options.threads,
        )
    except Interrupted as interruption:
        result = interruption.result
    echo(result, "stdout", sys.stdout)
    echo(result, "stderr", sys.stderr)
    print(summarise(result), file=sys.stderr)
    return 0 if result.ok else 1
