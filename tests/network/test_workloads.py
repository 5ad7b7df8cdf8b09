"""Each workload checks its own answer. These run them on a pairwise cover of the machines.

FARSIDE_EVERY_CASE=1 runs every combination instead.
"""

import itertools

import pytest

from farside import catalogue
from support import EVERY_CASE, total

WORKLOADS = {
    "gups": "update",
    "gather": "gather",
    "scatter": "scatter",
    "random_put": "put",
    "random_get": "get",
    "collectives": "alltoall",
    "integer_sort": "sort",
    "alignment": "align",
    "stencil": "stencil",
    "bfs": "search",
    "incast": "incast",
    "all_to_all": "all_to_all",
}
NODES = (1, 2, 3, 7, 64)
TOPOLOGIES = catalogue.parameters()["network.topology"]["accepts"].split(" | ")
SPEEDS = {
    "usual": {},
    "slow": {
        "network.link_latency": "1us",
        "l2.latency": 2000,
        **dict.fromkeys(("dram.cas", "dram.rcd", "dram.rp"), 1700),
    },
}
TRANSPORTS = ("xbgas", "rdma")


def pairwise(*choices):
    """Enough combinations that any two values meet in one, chosen greedily."""
    pairs = {
        row: set(itertools.combinations(enumerate(row), 2)) for row in itertools.product(*choices)
    }
    unmet = set().union(*pairs.values())
    while unmet:
        best = max(pairs, key=lambda row: len(pairs[row] & unmet))
        unmet -= pairs.pop(best)
        yield best


cover = itertools.product if EVERY_CASE else pairwise


@pytest.mark.parametrize(
    ("workload", "nodes", "topology", "speed", "transport"),
    list(cover(WORKLOADS, NODES, TOPOLOGIES, SPEEDS, TRANSPORTS)),
)
def test_verifies(run, workload, nodes, topology, speed, transport):
    settings = {"network.topology": topology, "shmem.transport": transport, **SPEEDS[speed]}
    args = (6, 64) if workload == "gups" else ()
    result = run(workload, *args, nodes=nodes, settings=settings)
    assert result.stdout().endswith(" 0 errors\nverification passed\n")
    assert total(result, "node.cycles", WORKLOADS[workload]) > 0


@pytest.mark.parametrize(
    "command",
    [
        "gather 1 1",
        "scatter 1",
        "random_put 3 4099",
        "random_get 3 4099",
        "collectives 600 3",
        "integer_sort 1 20 3",
        "integer_sort 5000 6 2",
        "alignment 1 40",
        "stencil 1 50",
        "bfs 1 1",
        "bfs 3 40",
        "incast 3 5",
        "all_to_all 9001 1",
    ],
)
def test_verifies_at_awkward_sizes(run, command):
    assert run(*command.split(), nodes=6).stdout().endswith("verification passed\n")


@pytest.mark.parametrize(
    ("command", "expected"),
    [("stencil 0", "SIDE is '0'"), ("collectives 1 1 scan", "NAME is 'scan'")],
)
def test_a_bad_argument_is_named(run, command, expected):
    result = run(*command.split(), status="failed")
    assert result.exit_codes == [2]
    assert expected in result.stderr()
