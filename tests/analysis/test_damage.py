"""Every reader opens a whole folder of any format, and names what a damaged one lacks.

format1/ was written by Farside 0.1.0 and must never be written again.
"""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest

import farside
from farside import analysis
from farside.analysis.energy_costs import read_costs
from farside.analysis.reports import report

FORMAT_1 = Path(__file__).with_name("format1")
READERS = [
    *(analysis.load, analysis.table, analysis.energy, analysis.links, analysis.functions),
    *(analysis.cycle_breakdown, analysis.latency_breakdown, analysis.percentiles),
    analysis.histogram,
    lambda path: report(path, "page.html", overwrite=True),
]
RUN_READERS = [*READERS, analysis.traffic, farside.Result]


def copy_of(folder):
    return Path(shutil.copytree(folder, "copy"))


def released_run():
    return farside.Sweep(FORMAT_1 / "sweep").result(case="two").path


def keep_lines(path, share):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[: int(share * len(lines))]))


HARMS = {
    "removed": (Path.unlink, "is missing"),
    "emptied": (lambda path: keep_lines(path, 0), "is cut short"),
    "cut at a line end": (lambda path: keep_lines(path, 0.5), "is cut short"),
    "cut in a number": (lambda path: os.truncate(path, path.stat().st_size - 2), "is cut short"),
}


def refused_by_all(readers, folder, message):
    for read in readers:
        with pytest.raises(farside.InputError, match=message):
            read(folder)


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("name", ["stats.csv", "links.csv", "functions.csv"])
def test_a_missing_or_cut_table_is_named(measured, name, harm):
    folder, (spoil, fault) = copy_of(measured.path), HARMS[harm]
    spoil(folder / name)
    refused_by_all(RUN_READERS, folder, f"is damaged: {name} {fault}")


@pytest.mark.sst
@pytest.mark.parametrize(("ranks", "name"), [(1, "sst.csv"), (2, "sst_1.csv")])
def test_ssts_own_tables_are_listed_too(run, ranks, name):
    result = run("gups", 2, nodes=2, settings={"l2.size": "64KiB"}, engine="sst", ranks=ranks)
    assert result.damage() == {}
    keep_lines(result.path / name, 0.5)
    refused_by_all(RUN_READERS, result.path, f"is damaged: {name} is cut short")


def test_run_json_lists_every_file(run, guest):
    settings = {"trace.timeline": "on", "trace.instructions": "on"}
    result = run(guest("reader.c"), "append", "made", os.fsdecode(b"\xe9"), settings=settings)
    paths = (path for path in result.path.rglob("*") if path.is_file())
    sizes = {os.fsencode(path.relative_to(result.path)): path.stat().st_size for path in paths}
    del sizes[b"run.json"]
    assert {b"files/0/made", b"trace/0.txt", b"timeline.json", b"inputs.csv"} < set(sizes)
    assert result.files == {name.decode(errors="replace"): size for name, size in sizes.items()}
    assert result.damage() == {}


def test_lost_output_and_traces_are_named_and_the_tables_still_open(run):
    result = run("gups", 2, nodes=2, settings={"trace.timeline": "on"})
    (result.path / "stdout/0.txt").unlink()
    keep_lines(result.path / "timeline.json", 0.5)
    assert analysis.load(result.path, config=()).equals(result.stats)
    with pytest.raises(farside.InputError, match=r"stdout/0\.txt is missing"):
        result.stdout()
    assert "stdout/0.txt is missing, timeline.json is cut short" in report(result).read_text()


def test_windows_line_ends_are_no_damage(measured):
    folder = copy_of(measured.path)
    for path in (*folder.glob("*.csv"), *folder.glob("*.json")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert farside.Result(folder).damage() == {}
    assert analysis.load(folder).equals(analysis.load(measured))


def test_a_damaged_run_json_is_named_unless_no_reader_needs_the_field(measured, cli):
    index = copy_of(measured.path) / "run.json"
    whole = index.read_text()
    summary = json.loads(whole)
    unread = {"setup_seconds", "ranks", "threads", "program_sha256", "failures", "unfinished"}
    unread.add("node_config")
    for field in summary.keys() - unread:
        others = {name: value for name, value in summary.items() if name != field}
        for spoilt in (others, {**others, field: None}):
            index.write_text(json.dumps(spoilt))
            refused_by_all(RUN_READERS, "copy", f"run.json' is damaged: .*`{field}`")
    for text in ("", "[]", whole[: len(whole) // 2], json.dumps({**summary, "config": {}})):
        index.write_text(text)
        refused_by_all(RUN_READERS, "copy", "run.json' is damaged")
    done = cli("report", "copy")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    index.write_text(json.dumps({name: summary[name] for name in summary.keys() - unread}))
    assert "Communication" in report("copy").read_text()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda run: keep_lines(run / "stats.csv", 0.5), "stats.csv is cut short"),
        (lambda run: (run / "links.csv").unlink(), "links.csv is missing"),
        (lambda run: (run / "run.json").unlink(), "cannot read run.json"),
        (shutil.rmtree, r"runs/\w+ is missing"),
    ],
)
def test_a_sweep_names_a_damaged_run_and_repeats_it(spoil, message):
    def sweep():
        return farside.sweep("gups", {"nodes": [2, 3]}, args="4 20", out="sweep")

    whole = analysis.load(sweep())
    spoil(farside.Sweep("sweep").runs[0].path)
    refused_by_all([*READERS, farside.Sweep], "sweep", message)
    again = sweep()
    assert again.reused == 1
    assert analysis.load(again).equals(whole)


def test_a_sweep_repeats_a_run_that_lost_its_output():
    runs = farside.sweep("gups", args=[2], out="sweep")
    (runs.result().path / "stdout/0.txt").unlink()
    assert "stdout/0.txt is missing" in report(runs).read_text()
    assert farside.sweep("gups", args=[2], out="sweep").result().stdout().endswith("passed\n")


@pytest.mark.parametrize(
    "change",
    [{"runs": []}, {"runs": [{"run": "a"}]}, {"runs": [3]}, {"axes": ["other"]}, {"axes": None}],
    ids=str,
)
def test_a_damaged_sweep_json_is_named(change):
    index = copy_of(FORMAT_1 / "sweep") / "sweep.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | change))
    refused_by_all(READERS, "copy", "sweep.json' is damaged")


def rows_of(*tables):
    rows = (row for table in tables for row in csv.reader(table.read_text().splitlines()[1:]))
    return [[int(cell) if cell.isdigit() else cell for cell in row] for row in rows]


def test_a_run_of_format_1_opens_whole():
    folder = released_run()
    result = farside.Result(folder)
    assert (result.summary["format"], result.status, result.cycles) == (1, "ok", 114_219)
    assert result.stdout().endswith("verification passed\n")
    assert (result.writers("stdout"), result.damage()) == ([0], {})
    written = rows_of(folder / "stats.csv", folder / "links.csv")
    assert result.stats.iloc[:, :6].to_numpy().tolist() == written
    for read in RUN_READERS:
        read(folder)
    assert analysis.functions(folder)["cycles"].sum() == 114_219 + 88_080
    sent = {row[0]: row[5] for row in written if row[1:5] == ["nic", 0, "all", "bytes_sent"]}
    assert analysis.traffic(folder).sum(axis=1).to_dict() == sent


def test_a_run_of_format_1_on_two_ranks_of_sst_opens_whole():
    folder = copy_of(FORMAT_1 / "sst")
    for read in RUN_READERS:
        read(folder)
    stats = farside.Result(folder).stats
    of_sst = stats["unit"].str.match("merlin|memhierarchy")
    sums = [row[6] for row in rows_of(folder / "sst_0.csv", folder / "sst_1.csv")]
    assert sorted(stats["value"][of_sst]) == sorted(sums)
    assert len(stats) == 630  # As 0.1.0 itself read it.
    lines = stats["value"][stats["unit"] == "memhierarchy_dram"].sum()
    costs = read_costs().set_index("statistic")["picojoules"]
    assert analysis.energy(folder)["dram"][0] == pytest.approx(lines * costs["dram.reads"] * 1e-12)
    (folder / "sst_1.csv").unlink()
    refused_by_all(RUN_READERS, folder, "sst_1.csv is missing")


def test_a_sweep_of_format_1_opens_whole(cli):
    folder = FORMAT_1 / "sweep"
    for read in READERS:
        read(folder)
    table = analysis.table(folder)
    assert table["status"].tolist() == ["ok", "limit", "refused"]
    assert table["cycles"].tolist()[:2] == [114_219, 999]
    assert len(analysis.load(folder).dropna(subset="value")) == len(
        rows_of(*folder.glob("runs/*/stats.csv"), *folder.glob("runs/*/links.csv"))
    )
    assert cli("report", folder, "--out", "report.html").returncode == 0


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        *(("stats.csv", harm) for harm in HARMS),
        *((name, "removed") for name in ("links.csv", "functions.csv")),
        ("links.csv", "cut in a number"),
    ],
)
def test_evident_damage_to_format_1_is_named(name, harm):
    folder, (spoil, fault) = copy_of(released_run()), HARMS[harm]
    spoil(folder / name)
    refused_by_all(RUN_READERS, folder, f"is damaged: {name} {fault}")
