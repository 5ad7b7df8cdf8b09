"""Prints how far each bundled workload's regions are moved by core.fast_forward.

.venv/bin/python tests/timing/fast_forward_error.py [--engine sst] [WORKLOAD...]
"""

import argparse
import runpy
import tempfile
from pathlib import Path

import farside

SIZES = runpy.run_path(Path(__file__).parents[1] / "bench" / "sizes.py")["LARGE"]
MOST_NODES = 16


def region_cycles(result):
    """The cycles of each region, added up over the nodes."""
    assert result.ok, result.message
    stats = result.stats
    rows = stats[(stats.unit == "node") & (stats.statistic == "cycles") & (stats.region != "all")]
    return rows.groupby("region", observed=True).value.sum()


def errors_of(workload, engine="embedded"):
    """At its default size, on its machine in `make bench`."""
    machine, _ = SIZES[workload]
    cycles = []
    for setting in ("off", "on"):
        cluster = farside.Cluster(
            min(machine.get("nodes", 1), MOST_NODES),
            machine.get("preset", "xbgas"),
            {"core.fast_forward": setting},
        )
        with tempfile.TemporaryDirectory() as out:
            cycles.append(region_cycles(cluster.run(workload, out=out, engine=engine)))
    return cycles[1] / cycles[0] - 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="embedded")
    parser.add_argument("workloads", nargs="*", default=list(SIZES))
    options = parser.parse_args()
    for workload in options.workloads:
        errors = errors_of(workload, options.engine)
        worst = errors.abs().idxmax()
        print(f"| {workload} | {worst} | {errors[worst]:+.2%} |", flush=True)


if __name__ == "__main__":
    main()
