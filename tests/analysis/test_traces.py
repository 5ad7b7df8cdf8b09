"""The instruction trace, the timeline, and progress."""

import itertools
import json
import re
import subprocess

import pandas as pd
import pytest

import farside
from farside import engines
from support import BUILTIN, simulated, total

BOTH = {"trace.instructions": "on", "trace.timeline": "on"}


def instructions(result, node=0):
    return pd.read_csv(
        result.path / "trace" / f"{node}.txt", sep="\t", dtype={"pc": str, "bits": str}
    )


@pytest.mark.parametrize("timing", ["inorder", "none"])
def test_a_trace_has_every_instruction_and_changes_nothing(run, timing):
    settings = {"core.timing": timing}
    plain = run("gups", 4, 30, nodes=3, settings=settings)
    traced = run("gups", 4, 30, nodes=3, settings={**settings, **BOTH, "trace.nodes": "0,2"})
    assert simulated(traced) == simulated(plain)
    assert sorted(path.name for path in (traced.path / "trace").iterdir()) == ["0.txt", "2.txt"]
    assert not (plain.path / "trace").exists()

    trace = instructions(traced, 2)
    assert len(trace) == total(traced, "core.instructions", node=2)
    assert (trace["cycle"].diff().dropna() > 0).all()
    assert trace["instruction"].str.match(r"eamoxor\.d").sum() >= 2 * 30
    assert "main" in set(trace["function"])
    assert not trace["instruction"].str.contains("unknown").any()
    # Only a jump or a branch is followed by anything but the next instruction.
    pcs = trace["pc"].map(lambda text: int(text, 16))
    jumped = pcs.shift(-1) != pcs + trace["bits"].str.len() // 2
    assert trace["instruction"][jumped][:-1].str.match(r"(c\.)?[bj]|ret").all()

    begin, end = trace["cycle"][len(trace) - 900], trace["cycle"][len(trace) - 500]
    window = {"trace.nodes": 2, "trace.from": begin, "trace.until": end}
    part = run("gups", 4, 30, nodes=3, settings={**settings, **BOTH, **window})
    assert instructions(part, 2).to_numpy().tolist() == trace[-900:-500].to_numpy().tolist()


@pytest.mark.sst
def test_traces_are_the_same_on_both_engines(run):
    settings = {**BUILTIN, **BOTH, "trace.nodes": "all"}
    one, other = (run("gups", 4, 10, nodes=2, settings=settings, ranks=ranks) for ranks in (1, 2))
    for name in ("timeline.json", "trace/1.txt"):
        assert (one.path / name).read_bytes() == (other.path / name).read_bytes()


def test_the_timeline_holds_each_operation_on_rows_that_do_not_overlap(measured):
    events = json.loads((measured.path / "timeline.json").read_text())["traceEvents"]
    spans = [event for event in events if event["ph"] == "X"]
    remote = [span["args"]["cycles"] for span in spans if span["cat"] == "remote operations"]
    assert len(remote) == total(measured, "nic.operations", node=0)
    assert sum(remote) == total(measured, "nic.operation_cycles", node=0)
    (warm,) = (span for span in spans if span["name"] == "warm")
    assert warm["dur"] == pytest.approx(total(measured, "node.cycles", "warm") / 2000)
    assert {"main", "stall_fence", "page fault"} <= {span["name"] for span in spans}
    for row in (event["tid"] for event in events if event["name"] == "thread_name"):
        for first, second in itertools.pairwise(one["args"] for one in spans if one["tid"] == row):
            assert first["cycle"] + first["cycles"] <= second["cycle"]


def spans_of(result, track):
    events = json.loads((result.path / "timeline.json").read_text())["traceEvents"]
    found = [{"name": one["name"], **one["args"]} for one in events if one.get("cat") == track]
    return pd.DataFrame(found)


def test_a_timeline_alone_has_every_call_and_long_stall_and_changes_nothing(run, guest):
    words = [guest("functions.c"), 1024, 50]
    plain, alone, both = (run(*words, settings=how) for how in ({}, {"trace.timeline": "on"}, BOTH))
    assert simulated(alone) == simulated(plain)
    assert (alone.path / "timeline.json").read_text() == (both.path / "timeline.json").read_text()

    visits = spans_of(alone, "core 0")
    assert visits["name"].value_counts()[["f00000", "f00002", "f33333"]].tolist() == [26, 51, 1]
    named = alone.stats.query("unit == 'function' and region == 'all' and `index` != 0")
    assert visits["cycles"].sum() == named["value"].sum()
    stalls = spans_of(alone, "core 0 stalls").groupby("name")["cycles"]
    for cause in ("stall_execute", "stall_os"):  # Nearly all are long: divides, and page faults.
        assert stalls.sum()[cause] == pytest.approx(total(alone, f"core.{cause}"), rel=0.02)


def test_each_region_holds_just_the_functions_that_ran_in_it(run, guest):
    result = run(guest("functions.c"), 1024, 50)
    cycles = result.stats.query("unit == 'function'").groupby("region")["value"]
    for region in ("all", "early", "round", "unended"):
        assert cycles.sum()[region] == total(result, "core.cycles", region)
    assert cycles.count()[["early", "round"]].tolist() == [1 + 1024, 1 + 2]  # With main.


def test_a_trace_stops_at_its_limit_and_says_so(run):
    result = run("gups", 4, 10, settings={"trace.instructions": "on", "trace.limit": 50})
    assert len(instructions(result)) == 50
    assert "trace.limit" in result.summary["warnings"][0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"trace.nodes": "0;1"}, "not a list"),
        ({"trace.nodes": ""}, "not a list"),
        ({"trace.nodes": "1"}, "no node 1"),
        ({"trace.from": 9, "trace.until": 9}, "not after"),
    ],
)
def test_a_trace_that_could_hold_nothing_is_refused(settings, message):
    with pytest.raises(farside.InputError, match=message):
        farside.Cluster(settings={**BOTH, **settings}).run("gups")


def test_a_long_run_reports_progress_and_can_be_stopped(engine):
    class Impatient:
        def started(self, process: subprocess.Popen):
            self.process = process

        def reached(self, cycle):
            self.cycle = cycle
            self.process.terminate()

        def ended(self, said):
            self.said = said

    watcher = Impatient()
    job = farside.Cluster(2, settings=BUILTIN).job("gups", "4 1e9")
    result = engines.run(job, engine, watcher=watcher)
    assert result.status == "interrupted"
    assert watcher.cycle > 0
    assert not re.search(r"^farside: at cycle", watcher.said, re.MULTILINE)
