import pytest

from support import BUILTIN, simulated, total

SHORT_SLICE = {"os.time_slice": "5us"}


@pytest.fixture(scope="session")
def threads(guest):
    return guest("os_threads.c", "-march=rv64gcv")


@pytest.mark.parametrize("cores", [1, 2])
def test_joins_that_race_with_exit_return(run, threads, cores):
    run(threads, "joins", settings={"node.cores": cores, **SHORT_SLICE})


def test_eight_spinning_threads_finish_on_two_cores(run, threads):
    result = run(threads, "ring", 8, 1, settings={"node.cores": 2})
    assert total(result, "os.context_switches") >= 8
    run(threads, "ring", 8, 20, settings={"node.cores": 2, **SHORT_SLICE})


def test_deadlock_names_each_thread_and_where_it_waits(run, threads):
    result = run(threads, "deadlock", settings={"node.cores": 2}, status="deadlock")
    waiting = result.summary["unfinished"]
    assert [thread["cause"].split()[1] for thread in waiting] == ["1000", "1001", "1002"]
    assert all(thread["pc"] in result.message for thread in waiting)
    assert ["lock_both" in thread["detail"] for thread in waiting] == [False, True, True]


@pytest.mark.parametrize("timing", ["inorder", "none"])
@pytest.mark.parametrize("case", ["counters", "switched_registers", "signalled_registers"])
def test_preemption_loses_nothing(run, threads, case, timing):
    result = run(threads, case, settings={"node.cores": 2, "core.timing": timing, **SHORT_SLICE})
    assert total(result, "os.context_switches") + total(result, "os.signals") > 5


@pytest.mark.parametrize("case", ["affinity", "endings"])
def test_placing_and_ending_threads(run, threads, case):
    run(threads, case, settings={"node.cores": 3})


@pytest.mark.sst
def test_multicore_nodes_are_the_same_on_both_engines(run, threads):
    settings = {**BUILTIN, "node.cores": 4, "l2.size": "256KiB", **SHORT_SLICE}
    first, *others = (
        simulated(run(threads, "counters", nodes=2, settings=settings, **how))
        for how in ({}, {}, {"engine": "sst"}, {"threads": 2})
    )
    assert others == [first] * 3


def test_the_default_quantum_times_a_ping_pong_of_threads_within_a_percent(run, threads):
    default, exact = (
        run(threads, "ring", 2, 2000, settings={"node.cores": 2, **how}).cycles
        for how in ({}, {"node.quantum": 1})
    )
    assert default == pytest.approx(exact, rel=0.01)
