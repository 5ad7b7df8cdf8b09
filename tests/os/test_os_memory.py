"""Paging and translation, with counts worked out by hand."""

import resource
import subprocess
import sys

import pytest

from farside import paths
from support import total

PAGE, HUGE = 4096, 2 << 20


@pytest.fixture(scope="session")
def process(guest):
    return guest("os_process.c", "-g")


@pytest.fixture(scope="session")
def remote(guest):
    return guest("os_remote.c", "-g")


def peak_kibibytes(*command):
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        f"print(resource.getrusage({resource.RUSAGE_CHILDREN}).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, *command]))


def test_a_thousand_mebibytes_pass_through_a_small_node(process):
    command = [paths.ENGINE, "run", f"program={process}", "memory.size=32MiB", "core.timing=none"]
    few, many = (
        peak_kibibytes(*command, f"args=churn {rounds}", f"out={rounds}") for rounds in (10, 1000)
    )
    assert many < few + 4096


@pytest.mark.parametrize("timing", ["inorder", "none"])
@pytest.mark.parametrize("case", ["replace", "straddle"])
def test_translations_are_never_stale_and_split_exactly(run, process, case, timing):
    settings = {"node.cores": 2, "mmu.l2tlb.entries": 64, "mmu.walk_cache.entries": 4}
    run(process, case, settings={**settings, "core.timing": timing, "limit.cycles": 10**7})


@pytest.mark.parametrize("case", ["fresh", "contend"])
def test_remote_accesses_apply_exactly_once(run, remote, case):
    run(remote, case, nodes=2)


def extra(run, process, names, region, pages, step=PAGE, settings=None):
    """What `pages` more pages add to each statistic, so that the markers' own accesses cancel."""
    few, more = (
        run(process, "touch", f"{count:03}", step, settings=settings) for count in (4, 4 + pages)
    )
    for unit in ("itlb", "dtlb"):
        hits, misses = total(more, f"{unit}.hits"), total(more, f"{unit}.misses")
        assert hits + misses == total(more, f"{unit}.accesses")
    return [total(more, name, region) - total(few, name, region) for name in names.split()]


def test_each_fresh_page_misses_once_and_faults_once(run, process):
    # One walk finds no entry, and one follows the fault.
    names = "dtlb.misses os.page_faults walker.walks walker.reads"
    assert extra(run, process, names, "first", 16) == [16, 16, 32, 96]
    assert extra(run, process, names, "second", 16) == [0, 0, 0, 0]


@pytest.mark.parametrize(("walk_cache", "reads"), [(0, 3), (8, 1)])
def test_a_cold_walk_is_three_reads(run, process, walk_cache, reads):
    settings = {"os.paging": "eager", "mmu.walk_cache.entries": walk_cache}
    names = "dtlb.misses os.page_faults walker.reads"
    assert extra(run, process, names, "first", 16, settings=settings) == [16, 0, 16 * reads]


def test_the_second_level_catches_what_the_first_cannot_hold(run, process):
    settings = {"mmu.dtlb.entries": 2, "mmu.l2tlb.entries": 256}
    names = "dtlb.misses l2tlb.hits walker.walks"
    assert extra(run, process, names, "second", 16, settings=settings) == [16, 16, 0]


@pytest.mark.parametrize(("fragmentation", "huge", "small"), [(0, 2, 0), (100, 0, 8)])
def test_huge_pages_need_whole_blocks(run, process, fragmentation, huge, small):
    settings = {
        "os.huge_pages": "always",
        "os.fragmentation": fragmentation,
        "memory.size": "64MiB",
    }
    names = "os.huge_pages_allocated os.pages_allocated"
    assert extra(run, process, names, "first", 8, HUGE // 4, settings) == [huge, small]


def test_a_fault_costs_its_profile(run, process):
    base, dearer = (
        total(
            run(process, "touch", 10, PAGE, settings={"os.cost.write_fault": cost}),
            "node.cycles",
            "first",
        )
        for cost in (10_000, 11_000)
    )
    assert dearer - base == pytest.approx(10 * 1000, abs=200)  # DRAM refresh may move.


def test_an_untimed_run_still_allocates(run, process):
    setting = {"core.timing": "none"}
    timed, fast = (run(process, "touch", 20, PAGE, settings=how) for how in ({}, setting))
    assert total(fast, "os.pages_allocated") == total(timed, "os.pages_allocated")
    assert fast.cycles < timed.cycles


@pytest.mark.parametrize(("stores", "node"), [("local", 0), ("remote", 1)])
def test_a_shootdown_interrupts_each_busy_core_but_the_kernels(run, remote, stores, node):
    result = run(remote, "shoot_down", stores, nodes=2, settings={"node.cores": 2})
    assert total(result, "os.shootdowns", "stores", node) == 200
    rows = result.stats.query("node == @node and region == 'stores' and statistic == 'stall_os'")
    assert rows.set_index("index").value[1] == 200 * 275


def test_running_out_of_memory_blames_the_thread_that_did(run, process):
    settings = {"memory.size": "8MiB", "node.cores": 2, "core.timing": "none"}
    message = run(process, "exhaust", settings=settings, status="failed").message
    assert "out of memory" in message
    assert " in hoard" in message


def test_the_default_quantum_times_a_polling_ping_pong_within_a_percent(run, remote):
    default, exact = (
        run(remote, "ping_pong", nodes=2, settings=how).cycles for how in ({}, {"node.quantum": 1})
    )
    assert default == pytest.approx(exact, rel=0.01)
