"""Each engine's default memory, under data that no cache holds."""

import pytest

from support import BUILTIN, EVERY_CASE, simulated, total

CLOCK, LINK, DRAM_PEAK = 2e9, 8e9, 19.2e9
# memHierarchy takes a minute over the full size, so its L2 and the data shrink together.
MIB, L2 = (32, 8 << 20) if EVERY_CASE else (4, 1 << 20)
MACHINE = {"l2.size": f"{L2}B"}
READERS = {"l2.size": f"{L2 // 8}B", "node.cores": 16}  # Few of their reads hit so small an L2.


def rate(result, region):
    return (MIB << 20) * CLOCK / total(result, "node.cycles", region, node=0)


@pytest.fixture(scope="module")
def program(guest):
    return guest("past_the_caches.c")


@pytest.mark.parametrize("transport", ["xbgas", "rdma"])
def test_a_long_put_or_get_keeps_the_link_busy(run, program, engine, transport):
    settings = MACHINE | {"shmem.transport": transport}
    result = run(program, "transfers", MIB, nodes=2, settings=settings, engine=engine)
    assert 0.8 * LINK < rate(result, "put") < LINK
    assert 0.8 * LINK < rate(result, "get") < LINK


def test_cores_read_in_order_at_over_half_the_peak(run, program, engine):
    result = run(program, "reads", MIB, 16, settings=READERS, engine=engine)
    assert DRAM_PEAK / 2 < rate(result, "in_order") < DRAM_PEAK
    assert rate(result, "scattered") < rate(result, "in_order")


def test_a_second_channel_nearly_doubles_scattered_reads(run, program):
    one, two = (
        run(program, "reads", MIB, 16, settings=READERS | {"dram.channels": n}) for n in (1, 2)
    )
    assert 1.5 < rate(two, "scattered") / rate(one, "scattered") < 2.05


def test_a_first_touch_costs_the_same_once_the_l2_is_full(run, program, engine):
    result = run(program, "first_touches", MIB, settings=MACHINE, engine=engine)
    early, late = (total(result, "node.cycles", region) for region in ("early", "late"))
    assert late == pytest.approx(early, rel=0.1)


def test_writing_whole_lines_reads_nothing_from_dram(run, program, engine):
    result = run(program, "first_touches", MIB, settings=MACHINE, engine=engine)
    stats = result.stats[result.stats.region == "all"]
    rows = stats[stats.unit.str.endswith("dram") & stats.statistic.str.contains("row")]
    # Each line is written back, unless it stays in the L2.
    assert rows.value.sum() == pytest.approx(((MIB << 20) - L2) / 64, rel=0.05)


@pytest.mark.sst
def test_gups_past_the_l2_is_the_same_on_any_engine(run):
    settings = BUILTIN | {"l2.size": "32KiB"}
    embedded = run("gups", 14, 2000, nodes=8, settings=settings)
    assert total(embedded, "dram.write_batches", "update") > 0
    for how in ({"ranks": 2}, {"threads": 2}):
        on_sst = run("gups", 14, 2000, nodes=8, settings=settings, engine="sst", **how)
        assert simulated(on_sst) == simulated(embedded)
