"""What is measured: scenarios worked out on paper, and sums that must come out."""

import json
import math

import numpy as np
import pandas as pd
import pytest

import farside
from farside import analysis
from farside.analysis import tables
from farside.analysis.measurements import LATENCY_PARTS
from support import total

SMALL_L2 = {"l2.size": "64KiB"}


def parts(result, region):
    return {part: total(result, f"nic.latency_{part}", region, 0) for part in LATENCY_PARTS}


def test_a_warm_load_is_split_as_on_paper(measured):
    # At 2 GHz a flit takes a cycle, a link 20, and a router 2 and two flits. Neighbours are three
    # links and two routers apart. The request is one flit, the response three, and a NIC takes 64.
    flights = 2 * (3 * 20 + 2 * (2 + 2)) + 1 + 3
    assert parts(measured, "warm") == {
        "nlb": 1,
        "queue": 1,
        "network": flights + 4 * 64,
        "translation": 0,
        "fault": 0,
        "memory": measured.config["l2.latency"],
    }


def test_each_cause_lands_in_its_own_part(measured):
    warm, miss, fault = (parts(measured, name) for name in ("warm", "nlb miss", "fault"))
    assert miss["nlb"] >= warm["nlb"] + measured.config["l2.latency"]
    assert {**miss, "nlb": 1} == warm
    assert fault["translation"] > 0
    assert fault["fault"] > 1000
    assert (fault["network"], fault["nlb"]) == (warm["network"], 1)
    assert parts(measured, "empty") == {**dict.fromkeys(LATENCY_PARTS, 0), "nlb": 1, "queue": 1}
    # A bulk packet is 1025 flits, and the last of three waits for at most the other two.
    for region in ("bulk load", "bulk store"):
        extra = parts(measured, region)["network"] - warm["network"]
        assert 1025 - 3 <= extra <= 3 * 1025
    assert parts(measured, "burst")["queue"] > parts(measured, "burst")["fault"] > 0


def test_each_operation_lands_in_its_own_histogram(measured):
    stats = measured.stats[measured.stats.unit == "latency"]
    kinds = {"warm": "load", "fault": "store", "atomic": "atomic"}
    for region, kind in {**kinds, "bulk load": "bulk_load", "bulk store": "bulk_store"}.items():
        assert stats[stats.region == region].statistic.tolist() == [kind]
        (bucket,) = analysis.histogram(measured, "latency", region).itertuples()
        assert bucket.low <= total(measured, "nic.operation_cycles", region) <= bucket.high


def test_percentiles_are_within_two_percent_of_the_exact_ones(measured):
    events = json.loads((measured.path / "timeline.json").read_text())["traceEvents"]
    (burst,) = (event["args"] for event in events if event["name"] == "burst")
    spans = [event["args"] for event in events if event.get("cat") == "remote operations"]
    exact = [one["cycles"] for one in spans if 0 <= one["cycle"] - burst["cycle"] < burst["cycles"]]
    found = analysis.percentiles(measured, "latency.store", "burst", [1, 50, 90, 99, 99.9, 100])
    assert found["count"][0] == len(exact) == 2000
    for percent in (1, 50, 90, 99, 99.9, 100):
        expected = sorted(exact)[round(percent * 20) - 1]
        assert found[f"p{percent}"][0] == pytest.approx(expected, rel=1 / 64)


@pytest.mark.parametrize("workload", [("gups", 6, 200), ("latency", 32768)], ids=lambda w: w[0])
def test_everything_adds_up(run, engine, workload):
    result = run(*workload, nodes=6, engine=engine, settings={**SMALL_L2, "nlb.entries": 2})
    assert total(result, "nic.bytes_sent") == total(result, "nic.bytes_received")
    requests = ("requests_sent", "requests_served", "responses_received")
    assert len({total(result, f"nic.{name}") for name in requests}) == 1

    stats = result.stats
    named = stats.assign(name=stats.unit + "." + stats.statistic)
    sums = named.pivot_table("value", ["node", "region"], "name", "sum", fill_value=0)

    def added(prefix):
        return sums.loc[:, sums.columns.str.startswith(prefix)].sum(axis=1)

    assert (added("nic.latency_") == sums["nic.operation_cycles"]).all()
    assert (added("latency.") == sums["nic.operations"]).all()
    assert (added("core.stall_") + sums["core.instructions"] == sums["core.cycles"]).all()
    assert (sums["function.cycles"] == sums["core.cycles"]).all()

    matrix, whole = analysis.traffic(result), sums.xs("all", level="region")
    assert matrix.sum(axis=1).tolist() == whole["nic.bytes_sent"].tolist()
    assert matrix.sum(axis=0).tolist() == whole["nic.bytes_received"].tolist()
    cycles = total(result, "core.cycles")
    assert analysis.cycle_breakdown(result).drop(columns="status").sum(axis=None) == cycles
    assert analysis.functions(result)["cycles"].sum() == cycles
    mean = analysis.latency_breakdown(result).iloc[0]
    assert mean[LATENCY_PARTS].sum() == pytest.approx(mean["total"])


def test_links_carry_each_byte_once_for_each_router_on_its_way(run, engine):
    result = run(
        "gups", 6, 100, nodes=6, engine=engine, settings={**SMALL_L2, "network.shape": "3x2"}
    )
    matrix = analysis.traffic(result).to_numpy()
    leaving = np.zeros(6, dtype=int)
    for (at, to), size in np.ndenumerate(matrix * (1 - np.eye(6, dtype=int))):
        leaving[at] += size
        while at != to:  # Along the row first.
            at += np.sign(to % 3 - at % 3) or 3 * np.sign(to - at)
            leaving[at] += size
    links = analysis.links(result)
    assert links.groupby("router")["bytes"].sum().tolist() == leaving.tolist()
    # 8 GB/s is four bytes a cycle.
    assert links["utilisation"].tolist() == pytest.approx(links["bytes"] / (4 * result.cycles))


@pytest.mark.sst
def test_merlin_and_memhierarchy_arrive_in_the_same_table(run):
    serial, ranked = (
        run("gups", 6, 100, nodes=4, engine="sst", ranks=ranks, settings=SMALL_L2)
        for ranks in (1, 2)
    )
    pd.testing.assert_frame_equal(serial.stats, ranked.stats)
    matrix = analysis.traffic(serial).to_numpy()
    for node in range(4):
        sent = matrix[node].sum() - matrix[node, node]
        assert total(serial, "merlin_nic.send_bit_count", node=node) == 8 * sent
        assert total(serial, "memhierarchy_l2.CacheMisses", node=node) > 0
    assert total(serial, "memhierarchy_dram.no_row_open") > 0
    assert (serial.stats[["measure", "meaning"]] != "").all(axis=None)
    assert "l2" not in set(serial.stats.unit)
    assert analysis.energy(serial)["dram"][0] > 0


def test_the_tidy_table_of_a_run(measured):
    tidy = analysis.load(measured.path)
    assert list(tidy.columns[:8]) == [
        *("node", "unit", "index", "region", "statistic", "value", "measure", "meaning")
    ]
    assert set(tidy["nlb.entries"]) == {512}
    assert set(tidy["network.model"]) == {"builtin"}
    assert set(tidy[tidy.statistic == "bytes_sent"].measure) == {"bytes"}
    assert (tidy["meaning"] != "").all()
    assert not tidy.duplicated(["node", "unit", "index", "region", "statistic"]).any()


def test_mistaken_names_are_refused(measured):
    with pytest.raises(farside.InputError, match=r"did you mean 'nlb\.misses'"):
        analysis.table(measured, "nlb.miss")
    with pytest.raises(farside.InputError, match="did you mean 'burst'"):
        analysis.table(measured, region="bursts")
    with pytest.raises(farside.InputError, match="not a histogram"):
        analysis.percentiles(measured, "nlb.misses")
    with pytest.raises(farside.InputError, match="not a result folder"):
        analysis.load(".")


def test_energy_is_counts_times_a_replaceable_table(measured, tmp_path):
    costs = tmp_path / "costs.csv"
    costs.write_text(
        "part,statistic,picojoules\n"
        "nic,nlb.hits,3\nnic,nic.operations,0.5\nmerlin,merlin_nic.send_bit_count,1\n"
    )
    joules = analysis.energy(measured, "burst", costs).iloc[0]
    assert joules["nic"] == joules["total"] == pytest.approx(2000 * 3.5e-12, abs=0)
    assert math.isnan(joules["merlin"])
    bundled = analysis.energy(measured).iloc[0]
    assert list(bundled.index[bundled.isna()]) == ["accelerator", "allocation"]  # It has neither.


def test_speedups_pair_each_run_with_its_baseline():
    table = pd.DataFrame(
        {
            "program": ["a", "a", "b", "b"],
            "mode": ["old", "new"] * 2,
            "status": "ok",
            "seconds": [8.0, 4.0, 24.0, 3.0],
        }
    )
    faster = analysis.speedup(table, {"mode": "old"})
    assert faster["speedup"].tolist() == [1, 2, 1, 8]
    assert analysis.geomean(faster["speedup"][faster["mode"] == "new"]) == pytest.approx(4)
    assert analysis.speedup(table, {"mode": "old", "program": "b"})["speedup"].tolist() == [
        3,
        6,
        1,
        8,
    ]
    assert math.isnan(analysis.geomean([2, math.nan]))
    with pytest.raises(farside.InputError, match="no run has"):
        analysis.speedup(table, {"mode": "other"})


@pytest.mark.parametrize(
    "settings",
    [
        {"node.clock": "1.5GHz", "network.bandwidth": "100Gb/s"},
        {"node.clock": "333333333Hz", "network.bandwidth": "1GiB/s"},
    ],
)
def test_rates_are_read_as_the_simulator_spells_them(settings):
    texts, values = farside.engines.resolve(
        farside.Cluster(settings=settings).job("gups", out="out")
    )
    assert [tables.rate(texts[key]) for key in settings] == [values[key] for key in settings]
