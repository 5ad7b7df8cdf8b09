"""A region after fast-forwarding takes as long as in a run that is timed throughout."""

import pytest
from fast_forward_error import SIZES, errors_of

from support import BUILTIN, simulated, total

FAST = {"core.fast_forward": "on"}


@pytest.mark.parametrize("workload", SIZES)
def test_every_region_of_a_bundled_workload(workload):
    errors = errors_of(workload)
    assert len(errors) > 0
    assert errors.abs().max() < 0.05


# The data is half the L2, or twice it.
@pytest.mark.parametrize("l2", ["2MiB", "512KiB"])
def test_nodes_that_mark_no_region_are_timed_with_warm_caches(run, guest, engine, l2):
    program = guest("past_the_caches.c")
    timed, fast = (
        run(program, "others_work", 1, nodes=3, settings=more | {"l2.size": l2}, engine=engine)
        for more in ({}, FAST)
    )
    waited = total(timed, "node.cycles", "wait")
    assert total(fast, "node.cycles", "wait") == pytest.approx(waited, rel=0.05)


def test_the_tlbs_l1s_and_predictor_are_warm(run):
    timed, fast = (run("sortmix", 2000, settings=more) for more in ({}, FAST))
    assert fast.cycles < timed.cycles
    for name in ("dtlb.misses", "l1i.read_misses", "l1d.read_misses", "core.mispredictions"):
        assert total(fast, name, "sortmix") == total(timed, name, "sortmix")


def test_a_run_that_begins_no_region_fails(run, guest, engine):
    result = run(guest("timing.c"), "core", nodes=2, settings=FAST, status="failed", engine=engine)
    assert "core.fast_forward is on, but the program began no region" in result.message


@pytest.mark.sst
@pytest.mark.parametrize("how", [{}, {"ranks": 2}, {"threads": 2}])
def test_timing_begins_alike_on_any_engine(run, guest, how):
    command = guest("past_the_caches.c"), "others_work", 1
    embedded = run(*command, nodes=4, settings=BUILTIN | FAST)
    on_sst = run(*command, nodes=4, settings=BUILTIN | FAST, engine="sst", **how)
    assert simulated(on_sst) == simulated(embedded)
