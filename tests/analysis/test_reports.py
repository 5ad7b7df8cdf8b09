"""Reports, plots, and the examples in the documentation."""

import base64
import csv
import html.parser
import io
import itertools
import math
import runpy
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import farside
from farside import analysis
from farside.analysis import plots
from farside.analysis.reports import report
from farside.analysis.study import run_study
from manual import examples

AWKWARD = ["<b>bold</b> & {{ 7*7 }}", "=1+1", "'quoted", "1+1", "'=1+1", 'a,"b"\nc', "$x_$", "NA"]


class Parsed(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.drawn = set(), "", []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        for name, value in attributes:
            if name == "src":
                svg = base64.b64decode(
                    value.removeprefix("data:image/svg+xml;base64,"), validate=True
                )
                self.drawn.append("".join(ElementTree.fromstring(svg).itertext()))
            assert name != "href" or value.startswith("#")

    def handle_data(self, data):
        self.text += data


def test_a_guests_words_stay_text(run, guest):
    result = run(guest("measured.c"), *AWKWARD, nodes=2)
    assert set(AWKWARD) <= set(result.stats.region)
    with (result.path / "stats.csv").open(newline="") as file:
        assert not any(row["region"].startswith("=") for row in csv.DictReader(file))
    exported = pd.read_csv(io.StringIO(analysis.to_csv(result.stats)), keep_default_na=False)
    assert not exported["region"].str.startswith("=").any()
    assert exported["region"].str.removeprefix("'").tolist() == result.stats.region.tolist()

    page = Parsed(report(result))
    assert not page.tags & {"b", "script", "link"}
    assert all(words in page.text for words in AWKWARD)
    assert len(page.drawn) == 7


def test_a_sweeps_page_shows_its_labels_and_its_failures():
    cases = {"<b>$x_$</b>": {}, "_cut": {"limit.cycles": 999}, "odd": {"l1d.ways": 7}}
    runs = farside.sweep("gups", {"nodes": [1, 2], "case": cases}, args="4 20")
    page = Parsed(report(runs, region="update"))
    assert "b" not in page.tags
    assert "stopped by limit.cycles" in page.text
    assert "<b>$x_$</b>" in page.drawn[0]
    assert "4 of 6 left out" in page.drawn[0]


def test_a_report_is_replaced_only_on_request(run, cli):
    result = run("gups", settings={"limit.cycles": 999}, status="limit")
    target = result.path / "report.html"
    target.write_text("mine")
    with pytest.raises(farside.InputError, match="--overwrite"):
        report(result)
    assert target.read_text() == "mine"
    assert cli("report", result.path, "--overwrite").returncode == 0
    assert "No remote operation" in Parsed(target).text


def test_repeats_are_drawn_as_their_mean_and_range():
    table = pd.DataFrame({"x": [2, 1, 1, 2], "y": [6, 1, 3, 8], "seed": [1, 1, 2, 2]})
    (ax,) = plots.lines(table, "x", "y").axes
    assert ax.lines[0].get_xydata().tolist() == [[1, 2], [2, 7]]
    assert [ends[:, 1].tolist() for ends in ax.collections[0].get_segments()] == [[1, 3], [6, 8]]
    (ax,) = plots.bars(table, "x", "y", by="seed").axes
    assert [bar.get_height() for bar in ax.patches] == [6, 1, 8, 3]


def test_a_faster_run_has_a_shorter_bar_of_cycles():
    cases = {"slow": {"nodes": 2, "l2.latency": 200}, "fast": {"nodes": 4, "node.cores": 2}}
    runs = farside.sweep("gups", {"case": cases}, args="4 20")

    def lengths(figure):
        return [sum(bars[row].get_width() for bars in figure.axes[0].containers) for row in (0, 1)]

    slow, fast = runs.table("node.cycles", over="mean")["node.cycles"]
    assert slow > fast
    assert lengths(plots.cycle_breakdown(runs)) == pytest.approx([slow, fast])
    assert lengths(plots.cycle_breakdown(runs, share=True)) == pytest.approx([100, 100])
    by_node = runs.result(case="slow").stats.query("unit == 'node' and region == 'all'")["value"]
    assert lengths(plots.cycle_breakdown(runs.result(case="slow"))) == pytest.approx(list(by_node))


def test_no_two_parts_of_a_long_stack_look_alike():
    parts = [f"part {number}" for number in range(24)]
    (ax,) = plots.stacks(pd.DataFrame([dict.fromkeys(parts, 1)]), parts).axes
    assert len(ax.patches) == len(parts)
    for one, other in itertools.combinations(ax.patches, 2):
        distance = math.dist(one.get_facecolor(), other.get_facecolor())
        assert distance > 0.25 or one.get_hatch() != other.get_hatch()


def test_the_readmes_sweep_saves_a_labelled_plot():
    (example,) = (code for code in examples("README.md") if "farside.sweep(" in code)
    assert len(example.splitlines()) <= 10
    Path("example.py").write_text(example)
    (ax,) = runpy.run_path("example.py")["figure"].axes
    assert Path("nlb.png").read_bytes().startswith(b"\x89PNG")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("nlb.entries", "NLB misses (%)")
    assert [text.get_text() for text in ax.get_legend().texts] == ["4", "16", "64"]
    for line in ax.lines:
        assert list(line.get_ydata()) == sorted(line.get_ydata(), reverse=True)
        assert line.get_ydata()[0] > line.get_ydata()[-1]


def test_the_examples_of_the_manual_run():
    *steps, study = examples("docs/studies.md")
    Path("steps.py").write_text("\n".join([*steps, *examples("docs/results.md")]))
    runpy.run_path("steps.py")
    assert Path("speedup.pdf").exists()
    Path("mine.py").write_text(study)
    assert run_study("mine.py", quick=True).claims[0].verdict == "agrees"
