"""GUPS, and the promise that a run does not depend on how it is hosted."""

import pytest

from support import BUILTIN, simulated, total


@pytest.mark.parametrize("nodes", [1, 2, 3, 6, 64])
def test_verifies(run, engine, nodes):
    result = run("gups", 8, 100, nodes=nodes, engine=engine)
    assert result.stdout().endswith(" 0 errors\nverification passed\n")
    assert result.exit_codes == [0] * nodes
    assert total(result, "arbiter.atomics", "update") == nodes * 100


@pytest.mark.sst
def test_reference_models_agree_serially_on_threads_and_on_ranks(run):
    serial, threaded, ranked = (
        run("gups", 8, 100, nodes=64, engine="sst", **how)
        for how in ({}, {"threads": 2}, {"ranks": 2})
    )
    assert serial.config["network.model"] == "merlin"
    assert serial.config["memory.model"] == "memhierarchy"
    assert (threaded.summary["threads"], ranked.summary["ranks"]) == (2, 2)
    assert simulated(serial) == simulated(threaded) == simulated(ranked)


@pytest.mark.sst
@pytest.mark.parametrize("how", [{}, {"threads": 2}, {"ranks": 2}], ids=str)
def test_builtin_models_agree_on_both_engines(run, how):
    embedded = run("gups", 8, 100, nodes=64)
    on_sst = run("gups", 8, 100, nodes=64, settings=BUILTIN, engine="sst", **how)
    assert simulated(embedded) == simulated(on_sst)
    assert embedded.config == on_sst.config
