"""The command line, the Python package and the result folder."""

import hashlib
import json
from pathlib import Path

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


def test_the_result_folder():
    cluster = farside.Cluster(nodes=2, preset="xbgas")
    cluster.nlb.entries = 128
    cluster.l1d.size = "32 KiB"
    result = cluster.run("gups", [4])
    summary = json.loads((result.path / "run.json").read_text())
    assert result.path == Path("results/gups-1").absolute()
    assert (summary["format"], summary["status"], summary["exit_codes"]) == (1, "ok", [0, 0])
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
