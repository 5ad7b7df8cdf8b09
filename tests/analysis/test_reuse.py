"""A sweep reuses a run only if all that its guests saw of the host is unchanged."""

import csv
import os
from pathlib import Path

import pytest

import farside
from farside import sweep_runner
from manual import examples
from support import BUILTIN


@pytest.fixture
def look(guest, tmp_path):
    """look("read", "a") sweeps reader.c, and gives whether it was reused and what it printed."""

    def sweep(*args, **how):
        runs = farside.sweep(guest("reader.c"), args=args, out=tmp_path / "sweep", **how)
        assert runs.ok
        return bool(runs.reused), runs.result().stdout()

    return sweep


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize(
    "name",
    [
        *("n=1000.txt", "a,b.txt", "2025-01-01T10:00.txt", "bob's-a.txt", 'two\n"lines"'),
        *("earlier/stats.csv", os.fsdecode(b"\xe9t\xe9")),
    ],
    ids=ascii,
)
def test_a_changed_file_is_read_again_whatever_its_name(look, name):
    save("earlier/run.json", "{}")
    save(name, "old")
    assert look("read", f"--in={name}") == (False, "old")
    save(name, "old")
    assert look("read", f"--in={name}") == (True, "old")
    save(name, "new")
    assert look("read", f"--in={name}") == (False, "new")
    assert look("read", f"--in={name}") == (True, "new")


@pytest.mark.parametrize(("verb", "ending"), [("map", ""), ("append", "+")])
def test_a_file_that_is_mapped_or_copied_counts_as_read(look, verb, ending):
    for text, reused in (("old", False), ("old", True), ("new", False)):
        save("a", text)
        assert look(verb, "a") == (reused, text + ending)


def test_links_are_followed_as_the_guest_followed_them(look):
    save("one/a", "1")
    save("two/a", "2")
    Path("data").mkdir()
    Path("data/link").symlink_to("../one")
    how = {"inputs": ["data"]}
    assert look("read", "data/link/a", **how) == (False, "1")
    save("one/a", "3")
    assert look("read", "data/link/a", **how) == (False, "3")
    Path("data/link").unlink()
    Path("data/link").symlink_to("../two")
    assert look("read", "data/link/a", **how) == (False, "2")


def test_a_file_that_was_looked_for_in_vain_is_an_input(look):
    assert [look("read", "later/a"), look("read", "later/a")] == [
        (False, "absent\n"),
        (True, "absent\n"),
    ]
    save("later/a", "here")
    assert look("read", "later/a") == (False, "here")


def test_a_listing_is_an_input_but_the_contents_of_its_files_are_not(look):
    save("data/a", "1")
    assert look("list", "data") == (False, ".\n..\na\n")
    save("data/a", "2")
    save("unrelated", "")
    assert look("list", "data")[0]
    save("data/b", "1")
    assert look("list", "data") == (False, ".\n..\na\nb\n")


def test_a_size_is_an_input(look):
    for text, reused in (("1", False), ("2", True), ("12", False)):
        save("a", text)
        assert look("size", "a") == (reused, f"{len(text)}\n")


def test_the_working_folder_is_an_input(look, monkeypatch, tmp_path):
    for name in ("one", "two"):
        save(tmp_path / name / "a", name)
        monkeypatch.chdir(tmp_path / name)
        assert look("read", "a") == (False, name)


def test_a_run_with_more_inputs_than_are_recorded_is_never_reused(look):
    how = {"settings": {"core.timing": "none"}}
    assert look("probe", 100_001, **how) == (False, "")
    save("1", "")
    assert look("probe", 100_001, **how) == (False, "1\n")


def test_an_earlier_sweep_keeps_the_runs_of_its_own_input(guest):
    def outputs(runs):
        return [run.result.stdout() for run in runs]

    def sweep(text):
        save("a", text)
        return farside.sweep(guest("reader.c"), {"seed": [1, 2]}, args="read a", out="sweep")

    sweep("old")
    assert outputs(sweep("new")) == ["new", "new"]
    assert outputs(farside.Sweep("sweep/sweep-1.json")) == ["old", "old"]
    back = sweep("old")
    assert (back.reused, outputs(back)) == (2, ["old", "old"])


@pytest.mark.parametrize("moment", ["ended", "started"])
def test_an_input_that_changes_during_a_sweep_is_named(guest, monkeypatch, moment):
    """Just after the first run has read it, or else between the two runs."""
    calls = []
    usual = getattr(sweep_runner.Runner, moment)

    def change(runner, detail):
        calls.append(detail)
        if len(calls) == (1 if moment == "ended" else 2):
            save("a", "new")
        usual(runner, detail)

    def sweep():
        return farside.sweep(guest("reader.c"), {"seed": [1, 2]}, args="read a", jobs=1)

    save("a", "old")
    monkeypatch.setattr(sweep_runner.Runner, moment, change)
    with pytest.raises(farside.InputError, match="/a' changed during the sweep"):
        sweep()
    assert [run.result.stdout() for run in sweep()] == ["new", "new"]


def test_a_changed_header_of_an_allocation_library_is_an_input(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.abspath("cache"))
    save("policy.c", '#include "policy.h"\n')
    settings = {"alloc.mode": "engine", "alloc.library": "policy.c"}
    policy = examples("docs/allocation.md", "c")[0]
    counts = []
    for extra in ("", "", "__attribute__((used, retain)) const int mark = 1;\n"):
        save("policy.h", policy + extra)
        counts.append(farside.sweep("gups", args=[2], settings=settings, out="sweep").reused)
    assert counts == [0, 1, 0]


@pytest.mark.sst
def test_every_engine_and_rank_records_the_same_inputs(run, guest):
    save("data/a", "1")
    results = [
        run(guest("reader.c"), "read", "data/a", "b", nodes=2, settings=BUILTIN, **how)
        for how in ({}, {"ranks": 2}, {"threads": 2})
    ]
    tables = {(result.path / "inputs.csv").read_text() for result in results}
    assert len(tables) == 1
    here = os.getcwd()
    uses = {(row["path"], row["use"]) for row in csv.DictReader(tables.pop().splitlines())}
    assert {(path.removeprefix(here), use) for path, use in uses if path.startswith(here)} == {
        *(("", "cwd"), ("", "lookup"), ("/b", "lookup")),
        *(("/data", "lookup"), ("/data/a", "lookup"), ("/data/a", "read")),
    }
