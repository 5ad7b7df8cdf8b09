"""shmem_global_exit() ends every PE, whatever it is doing, and loses no output."""

import pytest

from support import BUILTIN, simulated

NODES = 5


@pytest.fixture(params=["xbgas", "rdma"])
def end(request, run, guest):
    def end_in(state, last_line, settings=None, **how):
        settings = {"shmem.transport": request.param, "limit.cycles": 3_000_000, **(settings or {})}
        program = guest("shmem_endings.c")
        result = run(program, state, nodes=NODES, settings=settings, status="failed", **how)
        assert result.exit_codes == [7] * NODES
        for pe in range(NODES):
            assert result.stdout(pe) == f"PE {pe} was here\n{last_line}"
        return result

    return end_in


@pytest.mark.parametrize(
    "state",
    [
        *("in_barrier", "spinning", "sleeping", "putting", "returning", "leaving"),
        *("ignoring", "masked", "masking", "awaiting"),
    ],
)
def test_every_pe_runs_its_exit_handlers(end, state):
    end(state, "handlers ran\n")


@pytest.mark.parametrize("cores", [1, 2])
def test_threads_may_be_in_the_runtime(end, cores):
    end("threads", "handlers ran\n", {"node.cores": cores, "os.time_slice": "20us"})


@pytest.mark.parametrize("state", ["handler_waits", "handler_exits"])
def test_a_handler_that_needs_other_pes_is_the_last(end, state):
    end(state, "")


def test_a_pe_whose_handler_hangs_is_killed(end):
    result = end("handler_hangs", "", {"limit.cycles": 10**9})
    assert "exit handlers had not finished 100ms after" in str(result.summary["warnings"])


@pytest.mark.sst
def test_both_engines_end_alike(end):
    on_sst = end("masked", "handlers ran\n", BUILTIN, engine="sst")
    assert simulated(on_sst) == simulated(end("masked", "handlers ran\n"))
