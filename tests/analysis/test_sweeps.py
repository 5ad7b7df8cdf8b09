"""Sweeps: their grids, what they reuse, and what they never lose."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest

import farside
from farside import analysis, paths, programs
from support import FARSIDE, total

SMALL = {"args": "4 20", "out": "sweep"}


def test_every_combination_runs_and_matches_a_lone_run(run):
    runs = farside.sweep("gups", {"nodes": [2, 5], "nlb.entries": [1, 8]}, **SMALL)
    table = runs.table("nlb.misses", region="update")
    assert table[["nodes", "nlb.entries"]].to_numpy().tolist() == [[2, 1], [2, 8], [5, 1], [5, 8]]
    lone = run("gups", 4, 20, nodes=5, settings={"nlb.entries": 1})
    assert table["nlb.misses"][2] == total(lone, "nlb.misses", "update")
    assert runs.result({"nlb.entries": 1}, nodes=5).cycles == lone.cycles
    assert runs.table()["seconds"][2] == pytest.approx(lone.cycles / 2e9)


def test_named_cases_programs_arguments_and_seeds_are_axes():
    cases = {"small": {"nodes": 2, "args": [4, 10]}, "large": {"nodes": 4, "args": "4 30"}}
    runs = farside.sweep(["gups"], {"size": cases, "seed": range(2)})
    assert runs.axes == ["program", "size", "seed"]
    assert runs.table("arbiter.atomics", region="update")["arbiter.atomics"].tolist() == [
        *[2 * 10] * 2,
        *[4 * 30] * 2,
    ]
    assert [one.result.config["seed"] for one in runs] == [0, 1, 0, 1]


@pytest.mark.sst
def test_engines_are_an_axis_and_absent_is_not_zero():
    runs = farside.sweep(
        "gups", {"engine": ["embedded", "sst"]}, settings={"nodes": 2, "l2.size": "64KiB"}, **SMALL
    )
    table = runs.table("l2.misses", "os.shootdowns")
    assert runs.ok
    assert table["l2.misses"].isna().tolist() == [False, True]
    assert table["os.shootdowns"].notna().all()


def test_failed_and_refused_runs_stay_in_the_tables():
    cases = {"good": {}, "cut": {"limit.cycles": 999}, "bad": {"args": "x"}, "odd": {"l1d.ways": 7}}
    runs = farside.sweep("gups", {"case": cases}, **SMALL)
    statuses = ["ok", "limit", "failed", "refused"]
    assert runs.table()["status"].tolist() == statuses
    assert "l1d" in runs.runs[3].message
    tidy = analysis.load(runs)
    assert tidy["status"].unique().tolist() == statuses
    assert tidy[tidy["case"] == "odd"]["value"].isna().tolist() == [True]
    faster = analysis.speedup(runs.table(), {"case": "good"})["speedup"]
    assert faster.isna().tolist() == [False, True, True, True]


def test_a_run_is_reused_only_if_its_program_and_keys_are_the_same():
    shutil.copy(programs.locate("gups"), "program")
    Path("data").mkdir()
    for name in ("typed", "listed", "data/deep"):
        Path(name).write_text("1")

    def reused(**settings):
        settings["stdin"] = "typed"
        return farside.sweep(
            "program", settings=settings, inputs=["listed", "data"], **SMALL
        ).reused

    assert [reused(), reused()] == [0, 1]
    os.utime("program", (0, 0))
    assert reused() == 1
    assert reused(seed=2) == 0
    for name in ("program", "typed", "listed", "data/deep"):
        with open(name, "a") as file:
            file.write("\n")
        assert [reused(), reused()] == [0, 1], name


def test_another_build_of_the_simulator_reuses_nothing(monkeypatch, tmp_path):
    built = tmp_path / "built"
    built.mkdir()
    monkeypatch.setattr(paths, "BUILT", built)
    counts = []
    for contents in ("one", "one", "two"):
        (built / "libfarside-models.so").write_text(contents)
        counts.append(farside.sweep("gups", **SMALL).reused)
    assert counts == [0, 1, 0]


@pytest.mark.parametrize("kill", [signal.SIGKILL, signal.SIGTERM], ids=lambda kill: kill.name)
def test_a_killed_sweep_resumes_to_the_same_table(kill):
    grid = ["--nodes", "16", "--seeds", "1,2,3,4,5,6", "--jobs", "1", "--out", "broken"]
    command = [FARSIDE, "sweep", *grid, "gups", "--", "6", "1500"]
    with subprocess.Popen(command, start_new_session=True) as process:
        while len(list(Path("broken/runs").glob("*/stats.csv"))) < 2:
            assert process.poll() is None
            time.sleep(0.002)
        os.killpg(process.pid, kill)
    assert "pending" in farside.Sweep("broken").table()["status"].tolist()

    def finish(out):
        axes = {"seed": range(1, 7)}
        return farside.sweep("gups", axes, args="6 1500", settings={"nodes": 16}, out=out)

    resumed, unbroken = finish("broken"), finish("unbroken")
    assert 2 <= resumed.reused < 6
    pd.testing.assert_frame_equal(analysis.load(resumed), analysis.load(unbroken))
    assert len(list(Path("broken/runs").iterdir())) == 6


def test_a_wider_sweep_reuses_runs_and_keeps_the_earlier_sweep():
    first = farside.sweep("gups", {"nodes": [1, 2]}, **SMALL).table()
    assert farside.sweep("gups", {"nodes": [2, 3]}, **SMALL).reused == 1
    pd.testing.assert_frame_equal(analysis.table("sweep/sweep-1.json"), first)


def test_a_folder_of_something_else_is_left_alone(run):
    result = run("gups", 4, 20)
    with pytest.raises(farside.InputError, match="neither empty nor a sweep"):
        farside.sweep("gups", out=result.path)
    assert json.loads((result.path / "run.json").read_text()) == result.summary


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"nlb.entrys": [1]}, "did you mean 'nlb.entries'"),
        ({"nodes": []}, "has no values"),
        ({"nodes": [2, "2"]}, "has a value twice"),
        ({"nodes": [2], "case": {"a": {"nodes": 4}}}, "both set nodes"),
        ({"case": {"a": 1}}, "must be a dict of keys"),
        ({"status": {"a": {}}}, "another name"),
        ({"stdin": ["-"]}, "set stdin to a file"),
        ({"os.writable": ["a"]}, "overwrite each other"),
        ({"seed": range(10**12)}, "split it"),
        ({"nlb.entries": ["many"]}, "every run was refused"),
    ],
)
def test_bad_grids_are_refused(vary, message):
    with pytest.raises(farside.InputError, match=message):
        farside.sweep("gups", vary)


def test_the_command_prints_a_table_and_resumes_by_itself(cli):
    words = ["sweep", "--nodes", "1,2", "--args", "4 10", "--args", "x", "gups", "--csv"]
    first, second = cli(*words, "--show", "arbiter.atomics"), cli(*words)
    assert first.returncode == 1
    header, *rows = (line.split(",") for line in first.stdout.splitlines())
    assert (header[:3], header[-1]) == (["nodes", "args", "status"], "arbiter.atomics")
    assert [row[2] for row in rows] == ["ok", "failed", "ok", "failed"]
    assert "2 ok, 2 failed; 4 reused" in second.stderr


@pytest.mark.parametrize(
    ("typed", "number"),
    [("1,024", 1024), ("512,2,048", 2048), ("1,000,000", 10**6), ("8,192", 8192)],
)
def test_a_number_with_grouped_digits_is_not_taken_for_a_list(cli, typed, number):
    done = cli("sweep", "--set", f"nlb.entries={typed}", "gups")
    assert done.returncode == 2
    assert f"write {number} for the number" in done.stderr
    assert not Path("results").exists()


@pytest.mark.parametrize("typed", ["64,128,256", "8, 192", "0,100"])
def test_lists_of_three_digit_numbers_stay_lists(cli, typed):
    assert cli("sweep", "--seeds", typed, "--out", "sweep", "gups", "--", 2, 1).returncode == 0
    assert [run.labels["seed"] for run in farside.Sweep("sweep")] == json.loads(f"[{typed}]")
