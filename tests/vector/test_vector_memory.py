"""Vector accesses under virtual memory, beside the scalar core, and in the kernel."""

import pytest

import farside
from support import total

GATHERED = sum(range(32)) - 20


@pytest.fixture
def case(run, guest):
    def run_case(*words, settings=None, **how):
        return run(guest("vector_cases.c"), *words, preset="araos", settings=settings, **how)

    return run_case


def counts(result, *names, region="case"):
    return [total(result, name, region) for name in names]


def test_a_fault_only_first_load_stops_at_a_guard_page(case, engine):
    result = case("guard", status="failed", engine=engine)
    assert result.stdout() == "16 5\n"
    assert counts(result, "vector.bytes_loaded", "vector.faults", "os.signals") == [16 + 5, 1, 0]
    assert "load from the protected address" in result.message  # Its first element does fault.


def test_an_access_with_no_active_element_touches_nothing(case):
    names = ["vector.translations", "vector.bytes_loaded", "vector.bytes_stored", "os.page_faults"]
    assert counts(case("nothing"), "vector.instructions", *names) == [10, 0, 0, 0, 0]


@pytest.mark.parametrize("page", ["untouched", "protected"])
def test_a_gather_that_faults_part_way_resumes_and_is_charged_once(case, engine, page):
    result = case("gather", page, engine=engine)
    assert int(result.stdout()) == GATHERED
    # Only the element that faulted is translated again.
    names = ["vector.faults", "vector.translations", "vector.bytes_loaded"]
    assert counts(result, *names) == [1, 32 + 1, 32 * 8]


def test_the_allocation_engine_serves_a_gather_with_no_trap(case):
    result = case("gather", "untouched", settings={"alloc.mode": "fixed"})
    assert int(result.stdout()) == GATHERED
    names = ["alloc.faults", "vector.faults", "vector.translations", "os.page_faults"]
    assert counts(result, *names) == [1, 0, 32, 0]


def test_a_fault_costs_the_flush(case):
    steady = {"dram.refi": "0ns"}  # The flush would move the later misses against a refresh.
    cycles = [
        total(
            case("gather", "untouched", settings=steady | {"vector.latency.flush": flush}),
            "core.stall_vector",
            "case",
        )
        for flush in (10, 1000)
    ]
    assert cycles[1] - cycles[0] == 990


def test_the_unit_misses_in_the_core_s_tlb_or_in_its_own(case):
    shared = case("gather", "resident", settings={"mmu.dtlb.entries": 2})
    assert counts(shared, "dtlb.misses", "walker.reads") == [32, 3 * 32]
    own = case("gather", "resident", settings={"vector.mmu": "private"})
    names = ["dtlb.accesses", "vector_tlb.misses", "vector_walker.reads"]
    assert counts(own, *names) == [0, 32, 3 * 32]


def test_scalar_and_vector_accesses_keep_their_order(case):
    result = case("order", settings={"l1.replacement": "lru", "l1i.size": "64KiB"})
    measured = {name: int(cycles) for name, cycles in map(str.split, result.stdout().splitlines())}
    l2, hit, beats = 14, 3, 32
    miss = hit + 6 + l2
    request = 8  # Dispatch 2, issue 1, set-up 3, and 2 more to translate.
    answered = request + 1
    moved = request + 2 + l2 + beats  # The unit's port takes 2.
    idle = moved + 2 + 1  # The store is known to be done, and vl is read.
    assert measured == {
        "load": answered + 1,
        "load_then_scalar_load": answered + 2,
        "load_then_scalar_store": moved + 1 + 1,
        "store_then_scalar_load": moved + 1,
        "store_then_fence": moved + 1,
        "scalar_store_then_load": hit + l2 + 3 + 1,  # Written through, and then translated.
        "store_elsewhere": idle + hit + 1 + 1,  # The move rewrites the load's register.
        "store_there": idle + miss + 1,  # It invalidated the line.
        "miss_then_hit": idle + miss + 1,  # The load port is blocked.
        "miss_then_arithmetic": idle + miss + 1,  # Dispatch waits for earlier instructions.
        "store_then_reload": idle + hit + l2 + 1 + miss + 1,  # A store allocates nothing.
    }


@pytest.mark.parametrize(("vlen", "lanes"), [(2048, 2), (4096, 8)])
def test_a_context_switch_moves_the_registers_of_threads_that_use_them(run, vlen, lanes):
    settings = {"vector.vlen": vlen, "vector.lanes": lanes}
    scalar, vector = (
        run("switches", form, 10, preset="araos", settings=settings)
        for form in ("scalar", "vector")
    )
    names = ["os.context_switches", "vector.state_bytes"]
    assert counts(scalar, *names, region="kernel") == [20, 0]
    moved = 2 * 32 * vlen // 8
    assert counts(vector, *names, region="kernel") == [20, 20 * moved]
    extra = total(vector, "core.cycles", "kernel") - total(scalar, "core.cycles", "kernel")
    assert 0 < extra / 20 - moved / (4 * lanes) < 100  # The bus's time, and two round trips.


def test_a_tick_takes_its_cycles_and_empties_the_tlb(run):
    ticking = {"os.tick": "1ms", "os.cost.tick": 5000}
    off, on = (
        run("matmul", "vector", 32, 20, preset="araos", settings=settings)
        for settings in ({"os.tick": "0s"}, ticking)
    )
    ticks, cycles = counts(on, "os.ticks", "core.cycles", region="kernel")
    assert ticks == pytest.approx(cycles / 50_000, abs=1)
    assert total(on, "core.stall_os", "kernel") == 5000 * ticks
    misses = total(on, "dtlb.misses", "kernel") - total(off, "dtlb.misses", "kernel")
    assert 6 * (ticks - 1) <= misses <= 8 * ticks  # The matrices' pages, and two of stack.


def test_a_tick_that_would_starve_the_program_is_refused():
    with pytest.raises(farside.InputError, match=r"os\.tick is 500 cycles"):
        farside.Cluster(1, "araos", {"os.tick": "10us"}).run("axpy")
