"""The core's timing, against sequences worked out on paper."""

import pytest

from support import total

LATENCIES = [
    {"l1d": 3, "l2": 20, "multiply": 2, "divide": 32, "float": 4, "penalty": 5},
    {"l1d": 2, "l2": 33, "multiply": 5, "divide": 11, "float": 7, "penalty": 9},
]
KEYS = {
    "l1d": "l1d.latency",
    "l2": "l2.latency",
    "multiply": "core.latency.multiply",
    "divide": "core.latency.divide",
    "float": "core.latency.float",
    "penalty": "core.branch.penalty",
}


def sequences(result):
    return {name: int(cycles) for name, cycles in map(str.split, result.stdout().splitlines())}


@pytest.mark.parametrize("t", LATENCIES, ids=["default", "other"])
def test_sequences_take_the_cycles_worked_out(run, guest, engine, t):
    settings = {KEYS[name]: cycles for name, cycles in t.items()}
    result = run(guest("pipeline.c"), settings=settings, engine=engine)
    miss = t["l1d"] + t["l2"]
    assert sequences(result) == {
        "independent": 3,
        "load_use": t["l1d"] + 1,
        "load_hidden": 4,
        "multiply_chain": 2 * t["multiply"] + 1,
        "two_divides": 2 * t["divide"] + 1,  # There is one divider.
        "float_chain": 2 * t["float"] + 1,
        "rewrites": 41,
        "rewrite_after_use": 3,
        "across_blocks": t["divide"] + 1,
        "loop_of_ten": 1 + 2 * 10 + t["penalty"],  # Only the exit is mispredicted.
        "miss": miss + 1,
        "two_misses": 1 + miss + 1,  # They overlap.
        "store_misses": 2,
        "store_then_fence": miss + 1,
        "nine_store_misses": miss + 1,  # The ninth waits for the first to leave the buffer.
        "clock_skew": 0,
    }


def test_a_write_can_wait_for_the_last_one_to_commit(run, guest):
    plain, waiting = (
        sequences(run(guest("pipeline.c"), settings={"core.writes_await_commit": choice}))
        for choice in ("off", "on")
    )
    # A cycle for each instruction whose register is next used by a write, across lines too.
    extra = {name: waiting[name] - plain[name] for name in plain if waiting[name] != plain[name]}
    assert extra == {
        "load_use": 1,
        "load_hidden": 1,
        "multiply_chain": 1,
        "float_chain": 1,
        "rewrites": 40,
        "loop_of_ten": 1,
    }


@pytest.mark.parametrize(("program", "args"), [("sortmix", [2000]), ("gups", [8])])
def test_stalls_and_instructions_add_up_to_the_cycles(run, engine, program, args):
    result = run(program, *args, nodes=2, engine=engine)
    core = result.stats[result.stats.unit == "core"]
    for _, rows in core.groupby(["node", "region"]):
        counts = rows.set_index("statistic").value
        assert counts.filter(like="stall_").sum() + counts["instructions"] == counts["cycles"] > 0
    assert total(result, "core.instructions") == result.instructions
    assert total(result, "function.cycles") == total(result, "core.cycles")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"l1d.size": "1KiB", "mmu.dtlb.entries": 4},
        {"core.writes_await_commit": "on", "l1i.line": "half"},
    ],
    ids=str,
)
def test_whole_blocks_take_the_same_time_as_single_instructions(run, settings):
    """With a one-cycle quantum no block fits a step, so each instruction is timed by itself."""
    blocks = run("sortmix", 3000, settings=settings)
    singles = run("sortmix", 3000, settings={**settings, "node.quantum": 1})
    assert blocks.stats.equals(singles.stats)
