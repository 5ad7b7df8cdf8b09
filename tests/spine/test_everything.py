"""xBGAS, the allocation engine, vectors, the accelerator and migration, all in one program."""

import pytest

from support import BUILTIN, simulated, total

NODES = 8
SETTINGS = {
    **BUILTIN,
    "node.accelerator": "on",
    "alloc.mode": "engine",
    "alloc.pool": "1MiB",
    "l2.size": "256KiB",
}


@pytest.fixture
def everything(run, guest):
    program = guest("everything.c")
    return lambda **how: run(program, nodes=NODES, preset="migration", settings=SETTINGS, **how)


def test_every_node_uses_all_five(everything):
    result = everything()
    assert int(result.stdout()) == sum(word**2 for word in range(NODES * 64))
    used = ["arbiter.bulk_stores", "alloc.remote_pages_placed", "vector.instructions", "rab.misses"]
    for node in range(NODES):
        assert [name for name in used if total(result, name, node=node) == 0] == []
        assert total(result, "migration.requests", node=node) == 2
        assert total(result, "migration.returns_fault", node=node) == 0


@pytest.mark.sst
def test_two_mpi_ranks_equal_the_serial_run(everything):
    assert simulated(everything(engine="sst", ranks=2)) == simulated(everything())
