"""What a migration costs, worked out from the OS profile."""

import pytest

from support import EVERY_CASE, total

ROUNDS = 4
# Each path's length, and how often a round trip waits for it.
FAST = {
    "illegal": (445, 1),
    "firmware_send": (2798, 1),
    "sleep": (2620, 0),
    "firmware_accept": (3094, 1),
    "firmware_release": (3103, 1),
    "firmware_receive": (2868, 1),
    "wake": (4406, 1),
    "syscall": (275, 1),
}
AFFINITY = {"affinity_leave": (10361, 2), "affinity_idle": (3419, 0), "affinity_arrive": (3707, 2)}
# In words: 32 base, 32 extended and 33 floating-point registers, and the firmware's message.
REGISTERS, MESSAGE = 97, 36


@pytest.fixture
def trip(run):
    def measure(route, statistic, settings=None):
        mode = "affinity" if route == "pin" else "fast"
        settings = {"migration.mode": mode, **(settings or {})}
        result = run("round-trip", route, ROUNDS, preset="migration", settings=settings)
        return total(result, statistic, "kernel") / ROUNDS

    return measure


def test_a_round_trip_runs_each_path_and_copies_the_state_four_times(trip):
    fast = sum(length for length, _ in FAST.values()) + 4 * (REGISTERS + MESSAGE)
    assert trip("trap", "core.kernel_instructions") == fast
    assert trip("hint", "core.kernel_instructions") == fast - 445 + 275
    mask = 1
    each_way = sum(length for length, _ in AFFINITY.values()) + mask + 2 * REGISTERS
    assert trip("pin", "core.kernel_instructions") == 2 * each_way


def test_a_core_moves_only_the_registers_that_it_has(trip):
    whole = trip("trap", "core.kernel_instructions")
    assert trip("trap", "core.kernel_instructions", {"core.isa": "rv64gc"}) == whole - 2 * 32


@pytest.mark.parametrize(("route", "paths"), [("trap", FAST), ("pin", AFFINITY)])
def test_a_thread_waits_for_the_paths_that_lie_on_its_way(trip, route, paths):
    usual = trip(route, "node.cycles")
    assert usual > sum(length * times for length, times in paths.values())
    for path, (length, times) in list(paths.items())[:: 1 if EVERY_CASE else 2]:
        longer = trip(route, "node.cycles", {f"os.cost.{path}": length + 100})
        # The region's first fetch comes from DRAM, whose clock rounds it.
        assert longer == pytest.approx(usual + 100 * times, abs=0.5), path


def test_vector_registers_go_through_memory_once_each_way(trip):
    for bits in (128, 1024):
        assert trip("trap", "vector.state_bytes", {"vector.vlen": bits}) == 2 * 32 * bits / 8


@pytest.mark.parametrize("route", ["trap", "pin"])
def test_caches_and_tlbs_are_cold_on_each_arrival(trip, route):
    assert trip(route, "itlb.misses") >= 2
    assert trip(route, "l1i.read_misses") >= 2


def test_only_a_visible_core_takes_the_tick(run):
    def ticks(mode, route):
        settings = {"migration.mode": mode, "os.tick": "10us"}
        result = run("dgemm", route, preset="migration", settings=settings)
        assert result.stdout() == "verification passed\n"
        return total(result, "os.ticks", "kernel")

    assert ticks("fast", "trap") == 0
    assert ticks("affinity", "pin") >= 4


def test_the_migration_study_keeps_its_verdicts(pinned_study):
    assert pinned_study("migration").claims
