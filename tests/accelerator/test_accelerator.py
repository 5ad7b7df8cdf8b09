"""The cluster, the RAB and its filter, through one guest program."""

import re
from pathlib import Path

import pytest

from support import ROOT, total

HANDLERS = ["accelerator", "host", "ideal"]
ACCEPTED, ROOT_SLICE, MISMATCH, DEPTH = range(4)


@pytest.fixture
def case(run, guest):
    def run_case(*args, handler="accelerator", settings=None, **how):
        settings = {"rab.handler": handler, "limit.cycles": 100_000_000, **(settings or {})}
        return run(guest("accelerator.c"), *args, preset="rab", settings=settings, **how)

    return run_case


def numbers(result):
    return [int(word) for word in result.stdout().split()]


def test_the_filter_refuses_all_but_what_the_walk_found(case):
    result = case("filter")
    root, forged, elsewhere, longer, writable, extra_level, exact, part = numbers(result)
    assert root == ROOT_SLICE
    assert forged == elsewhere == longer == writable == MISMATCH
    assert extra_level == DEPTH
    assert exact == part == ACCEPTED
    assert total(result, "rab.refusals") == 6


@pytest.mark.parametrize("handler", HANDLERS)
@pytest.mark.parametrize(("change", "access"), [("u", "load from"), ("m", "store to")])
def test_an_access_after_munmap_or_mprotect_faults(case, handler, change, access):
    result = case(change, handler=handler, status="failed")
    assert f"segmentation fault on the accelerator: {access}" in result.message
    assert "store_twice" in result.message


def test_a_discarded_page_reads_afresh(case):
    result = case("d")
    assert numbers(result) == [0, 2]
    assert total(result, "rab.invalidations") > 0


@pytest.mark.parametrize("mode", ["os", "engine"])
def test_the_host_resolves_what_the_table_lacks(case, mode):
    result = case("fresh", 20, settings={"alloc.mode": mode})
    if mode == "os":  # The zero page and then a frame, in the first offload alone.
        assert total(result, "rab.host_misses") == 2 * 20
    else:  # The engine's pages never enter the table, so each offload asks again.
        assert total(result, "rab.host_misses") >= 2 * 20
        assert total(result, "alloc.pages_placed") >= 20


def test_a_huge_page_passes_the_filter_as_one_slice(case):
    result = case("hot", settings={"os.huge_pages": "always"})
    assert total(result, "rab.misses") == 1
    assert total(result, "rab.host_misses") == total(result, "rab.refusals") == 0


def test_a_miss_on_the_host_takes_the_papers_5400_cycles(case):
    result = case("hot", handler="host")
    assert total(result, "rab.miss_cycles") == 5400 * total(result, "rab.misses")


@pytest.mark.parametrize(("handler", "slices"), [("accelerator", 29), ("host", 32)])
def test_lru_keeps_the_hot_page_and_fifo_does_not(case, handler, slices):
    fifo = case("hot", handler=handler)
    lru = case("hot", handler=handler, settings={"rab.replacement": "lru"})
    assert total(lru, "rab.misses") == 201
    assert total(fifo, "rab.misses") == 201 + 199 // slices
    if handler == "accelerator":  # Three levels once, and then the mapped last level.
        assert total(lru, "rab.table_reads") == 3 + 200


@pytest.mark.parametrize("replacement", ["fifo", "lru"])
def test_a_programs_own_policy_replaces_the_librarys(run, guest, replacement):
    program = guest("accelerator.c", "-DOWN_POLICY")
    how = {"preset": "rab", "settings": {"rab.replacement": replacement}}
    # Both of the library's miss every time round 40 pages. This one keeps the first 28 for good.
    assert total(run(guest("accelerator.c"), "laps", 40, **how), "rab.misses") == 3 * 40
    assert total(run(program, "laps", 40, **how), "rab.misses") == 40 + 2 * (40 - 28)


def test_mapped_pages_hit_until_they_are_unmapped(case):
    assert total(case("prefetch"), "rab.misses") == 3


def test_the_coherence_bit_chooses_the_path(case):
    result = case("hot", settings={"rab.path": "direct"})
    assert total(result, "rab.direct_bytes") == 400
    assert total(result, "rab.coherent_bytes") == 8 * total(result, "rab.table_reads")


def test_harts_wait_only_for_a_shared_bank(case):
    assert numbers(case("timing", 8)) == [101] * 7  # The loads, and one rdcycle.
    assert max(numbers(case("timing", 16 * 8))) == 7 * 100 + 1


def test_events_pass_from_worker_to_worker(case):
    assert numbers(case("relay")) == [1234567]


def test_the_process_may_exit_during_an_offload(case):
    assert total(case("abandon"), "accelerator.instructions") > 0


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("deadlock", "hart 0 waits for an event"),
        ("syscall", "made a system call"),
        ("dma", "one side must fit the scratchpad"),
        ("overflow", "overflowed its stack"),
    ],
)
def test_misuse_is_named(case, name, message):
    assert message in case(name, status="failed").message


def test_a_node_without_one_has_no_trace_of_it(case):
    result = case("absent", settings={"node.accelerator": "off"})
    assert not {"accelerator", "rab"} & set(result.stats.unit)


def test_the_manuals_example_runs(cli):
    manual = (ROOT / "docs" / "accelerator.md").read_text()
    Path("square.c").write_text(re.search(r"```c\n(.*?)```", manual, re.DOTALL)[1])
    build, run = re.findall(r"^farside (.*square.*)", manual, re.MULTILINE)
    for command in (build, run):
        done = cli(*command.split())
        assert done.returncode == 0, done.stderr
