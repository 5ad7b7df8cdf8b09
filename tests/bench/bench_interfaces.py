"""The same run through each interface, start-up included, against the command line's."""

import sys

from rig import ROOT, Row

from support import HAVE_SST, sst_environment

IN_PYTHON = (
    "import farside, sys; farside.Cluster({}).run('gups', {!r}, out=sys.argv[1], engine={!r})"
)


def measure(rig):
    for size, nodes, args in (("small", 4, ["10"]), ("large", 16, ["10", "16384"])):
        for engine in ["embedded", *(["sst"] if HAVE_SST else [])]:
            yield from through_each(rig, f"{size} GUPS", nodes, args, engine)


def through_each(rig, work, nodes, args, engine):
    def against_command_line(command_for, **options):
        return rig.median(
            lambda: (
                rig.timed(command_for, **options).cost.wall
                / rig.run("gups", *args, nodes=nodes, engine=engine).cost.wall
            )
        )

    python = [sys.executable, "-c", IN_PYTHON.format(nodes, args, engine)]
    ratio = against_command_line(lambda out: [*python, out])
    yield Row(f"Python against `farside run`, {work}, {engine}", ratio, "times as long")
    if engine == "sst":
        script = ["sst", ROOT / "sst-configs" / "gups.py", "--", f"--nodes={nodes}", *args]
        ratio = against_command_line(lambda out: [*script, f"--out={out}"], env=sst_environment())
        yield Row(f"A plain `sst` script against `farside run`, {work}", ratio, "times as long")
