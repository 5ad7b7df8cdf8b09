"""Prints the tables of docs/networks.md: each builtin model's error against its reference.

.venv/bin/python tests/network/fidelity.py network|memory [--topology NAME]... [WORKLOAD...]
"""

import argparse
import tempfile

import farside

NODES = 64
# Each is a workload, its arguments, and the regions that hold its kernel.
CASES = {
    "gups": ("gups", "8 256", ["update"]),
    "gather": ("gather", "", ["gather"]),
    "scatter": ("scatter", "", ["scatter"]),
    "random_put": ("random_put", "", ["put"]),
    "random_get": ("random_get", "", ["get"]),
    "collectives": ("collectives", "", ["barrier", "broadcast", "reduce", "collect", "alltoall"]),
    "integer_sort": ("integer_sort", "", ["sort"]),
    "alignment": ("alignment", "", ["align"]),
    "stencil": ("stencil", "", ["stencil"]),
    "bfs": ("bfs", "", ["search"]),
    "incast": ("incast", "", ["incast"]),
    "incast of words": ("incast", "128 8", ["incast"]),
    "all_to_all": ("all_to_all", "", ["all_to_all"]),
    "all_to_all of 4 KiB": ("all_to_all", "4096 1", ["all_to_all"]),
}
# A small L2 starts quickly under memHierarchy, and sends more of the traffic to DRAM.
BASE = {"memory.model": "builtin", "network.model": "builtin", "l2.size": "64KiB"}
REFERENCES = {"network": "merlin", "memory": "memhierarchy"}


def kernel_cycles(case, settings, nodes):
    """The cycles that a node spends in the kernel, averaged over the nodes."""
    workload, args, regions = case
    with tempfile.TemporaryDirectory() as out:
        result = farside.Cluster(nodes, settings=settings).run(workload, args, out=out)
        assert result.status == "ok", result.message
        stats = result.stats
    rows = stats[(stats.unit == "node") & (stats.statistic == "cycles")]
    assert set(regions) <= set(rows.region)
    return rows[rows.region.isin(regions)].value.sum() / nodes


def compare(case, part, settings, nodes=NODES):
    """Returns the reference's cycles, and the builtin model's relative error."""
    settings = {**BASE, **settings}
    reference = kernel_cycles(case, {**settings, f"{part}.model": REFERENCES[part]}, nodes)
    return reference, kernel_cycles(case, settings, nodes) / reference - 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=REFERENCES)
    parser.add_argument("--topology", action="append")
    parser.add_argument("cases", nargs="*", default=list(CASES))
    options = parser.parse_intermixed_args()
    topologies = options.topology or ["mesh"]
    print("| Workload |", " | ".join(f"{name}: cycles | error" for name in topologies), "|")
    errors = []
    for name in options.cases:
        row = [compare(CASES[name], options.part, {"network.topology": t}) for t in topologies]
        errors.append([abs(error) for _, error in row])
        cells = " | ".join(f"{cycles:,.0f} | {error:+.1%}" for cycles, error in row)
        print(f"| {name} | {cells} |", flush=True)
    means = (sum(column) / len(column) for column in zip(*errors, strict=True))
    print("| Mean size of error |", " | ".join(f" | {mean:.1%}" for mean in means), "|")


if __name__ == "__main__":
    main()
