"""Running ahead does not show: each single figure is as with node.quantum=1."""

import pytest

from support import BUILTIN, EVERY_CASE, simulated

LOCKSTEP = {"node.quantum": 1}
KERNELS = [
    *("false_stores", "false_updates", "fetch_add", "compare_swap", "relay"),
    *("spin_lock", "ticket_lock", "mutex", "spin_barrier", "futex_barrier"),
]
CORES = range(2, 9) if EVERY_CASE else (2, 4, 8)


@pytest.fixture
def assert_as_in_lockstep(run):
    """The program prints cycles, one figure a line."""

    def compare(*command, settings, **how):
        default, lockstep = (
            list(map(int, run(*command, settings=settings | more, **how).stdout().split()))
            for more in ({}, LOCKSTEP)
        )
        assert lockstep
        assert default == pytest.approx(lockstep, rel=0.001)

    return compare


@pytest.mark.parametrize(
    ("how", "transport"),
    [(how, "xbgas") for how in ("test", "load", "stack", "busy")] + [("test", "rdma")],
)
def test_each_round_trip_to_a_polling_node(assert_as_in_lockstep, guest, engine, how, transport):
    settings = {"shmem.transport": transport, "l2.size": "256KiB"}
    assert_as_in_lockstep(guest("polling.c"), how, nodes=2, settings=settings, engine=engine)


@pytest.mark.parametrize("cores", CORES)
@pytest.mark.parametrize("kernel", KERNELS)
def test_each_thread_of_a_contended_kernel(assert_as_in_lockstep, guest, kernel, cores):
    assert_as_in_lockstep(guest("contention.c"), kernel, cores, 200, settings={"node.cores": cores})


@pytest.mark.sst
@pytest.mark.parametrize("kernel", ["false_stores", "spin_lock", "mutex"])
def test_contention_on_memhierarchy(assert_as_in_lockstep, guest, kernel):
    settings = {"node.cores": 4, "l2.size": "256KiB"}
    assert_as_in_lockstep(guest("contention.c"), kernel, 4, 100, settings=settings, engine="sst")


@pytest.mark.parametrize("cores", CORES)
def test_each_openmp_construct(assert_as_in_lockstep, gcc_guest, cores):
    assert_as_in_lockstep(
        gcc_guest("openmp.c", "-static", "-fopenmp"), settings={"node.cores": cores}
    )


@pytest.mark.sst
def test_both_engines_order_the_cores_alike(run, guest):
    settings = BUILTIN | {"node.cores": 4}
    embedded, on_sst = (
        run(guest("contention.c"), "mutex", 4, 200, nodes=2, settings=settings, engine=engine)
        for engine in ("embedded", "sst")
    )
    assert simulated(embedded) == simulated(on_sst)
