"""The command line, the Python package and the result folder."""

import hashlib
import json
import os
from pathlib import Path

import pytest

import farside
import farside.analysis
from farside import programs
from support import HAVE_SST

ECHO = r"""
#include <stdio.h>
int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) printf("<%s>\n", argv[i]);
  fputs("done", stderr);
}
"""


def test_compile_and_run_with_awkward_names_and_arguments(cli, engine):
    folder = Path("résultats d'été")
    folder.mkdir()
    (folder / "echo it.c").write_text(ECHO)
    assert cli("cc", folder / "echo it.c", "-o", folder / "echo it").returncode == 0
    words = ["two words", '"quoted"', "back\\slash", "", "--nodes", "$HOME", "é=1", "'"]
    done = cli("run", "--engine", engine, "--out", folder / "out", folder / "echo it", "--", *words)
    assert (done.returncode, done.stdout) == (0, "".join(f"<{word}>\n" for word in words))
    assert (folder / "out/stderr/0.txt").read_text() == "done"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("bob's-a.txt", ["bob's-a.txt"]),
        ("bob's al's", ["bob's", "al's"]),
        ("""it's "two words" a#b""", ["it's", "two words", "a#b"]),
        (r"""'two words' -D'a b' dogs\' a\\b ''""", ["two words", "-Da b", "dogs'", "a\\b", ""]),
    ],
)
def test_quotes_group_words_and_apostrophes_stay(guest, typed, words):
    first = farside.Cluster().run(guest("reader.c"), "echo " + typed)
    again = farside.Cluster().run(first.config["program"], first.config["args"])
    assert first.stdout() == again.stdout() == "".join(f"<{word}>\n" for word in words)


def test_the_environment_takes_an_apostrophe_and_names_an_open_quote(cli, guest):
    done = cli("run", "--set", "env=WHO=O'Neill", guest("reader.c"), "--", "getenv", "WHO")
    assert (done.returncode, done.stdout) == (0, "O'Neill\n")
    for words in (
        ["run", "--set", "env=A='b c"],
        ["sweep", "--args", 'a "b'],
        ["sweep", "--args", "a\\"],
    ):
        done = cli(*words, "gups")
        assert done.returncode == 2
        assert done.stderr.startswith("farside: a quote is never closed, or a backslash comes last")


def test_values_work_as_people_type_them(cli, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    Path("entrée 1").touch()
    typed = ["node.clock=2 ghz", "l2.size=16 KiB", "limit.cycles=1e6", "network.shape=3 \u00d7 4"]
    typed += ["trace.timeline=True", "trace.nodes=0 - 1, 3"]
    options = ["--nodes=1e1", "--preset=XBGAS", "--engine=Embedded", "--stdin=~/entrée 1"]
    done = cli("run", *options, *(f"--set={text}" for text in typed), "--out=o", "gups", "--", 2)
    assert done.returncode == 0, done.stderr
    config = farside.Result("o").config
    keys = ("nodes", "node.clock", "l2.size", "limit.cycles")
    assert [config[key] for key in keys] == [10, "2GHz", "16KiB", 1_000_000]


@pytest.mark.sst
def test_a_name_that_sst_would_garble_is_refused():
    with pytest.raises(farside.InputError, match=r"out: .* is not UTF-8"):
        farside.Cluster().run("gups", out=os.fsdecode(b"\xe9t\xe9"), engine="sst")


def test_the_result_folder():
    cluster = farside.Cluster(nodes=2, preset="xbgas")
    cluster.nlb.entries = 128
    cluster.l1d.size = "32 KiB"
    result = cluster.run("gups", [4])
    summary = json.loads((result.path / "run.json").read_text())
    assert result.path == Path("results/gups-1").absolute()
    assert (summary["format"], summary["status"], summary["exit_codes"]) == (2, "ok", [0, 0])
    assert (summary["config"]["nlb.entries"], summary["config"]["l1d.size"]) == (128, "32KiB")
    assert (
        summary["program_sha256"]
        == hashlib.sha256(programs.locate("gups").read_bytes()).hexdigest()
    )

    header = (result.path / "stats.csv").read_text().splitlines()[0]
    assert header == "node,unit,index,region,statistic,value"
    stats = farside.analysis.load(result.path)
    assert stats[header.split(",")].equals(result.stats[header.split(",")])
    assert set(stats.region) == {"all", "update"}
    assert stats.query("unit == 'node' and region == 'all'").value.max() == summary["cycles"]

    assert cluster.run("gups", [4]).path.name == "gups-2"


def test_a_results_config_reruns_it(run):
    first = run("gups", 4, nodes=3, settings={"node.clock": "1.5GHz", "l2.size": "0.5MiB"})
    settings = {key: value for key, value in first.config.items() if key not in ("program", "args")}
    again = farside.Cluster(settings=settings).run(first.config["program"], first.config["args"])
    assert again.config == first.config
    assert again.stats.equals(first.stats)


def test_params_lists_every_key_of_a_result(cli, run):
    listed = {line.split()[0] for line in cli("params").stdout.splitlines()}
    assert listed == set(run("gups", 2).config) - {"program", "args"}


def test_doctor_reports_each_part(cli, take_all_cores):
    take_all_cores()
    done = cli("doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    states = [line.split()[0] for line in done.stdout.splitlines()]
    assert states == ["ok", "ok", *["ok" if HAVE_SST else "absent"] * 2]
