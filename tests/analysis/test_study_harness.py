"""The study harness, and the `nlb` study."""

import math
from pathlib import Path

import pandas as pd
import pytest

import farside
import pins
from farside.analysis.claims import Claim
from farside.analysis.study import above, below, between, run_study

STUDY = '''"""A <title>."""
def run(study):
    runs = study.sweep("runs", "gups", {"nodes": [1]}, args=study.args)
    study.prediction("=Cycles", paper=1, ours=runs.table()["cycles"][0], cause="A reason")
    study.input("Unexplained", paper=1, ours=2)
'''


def test_nlb_study(cli):
    done = cli("study", "nlb", "--quick")
    assert done.returncode == 0, done.stderr
    folder = Path("results/nlb-quick-1")
    assert (folder / "miss-rate.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "miss-rate.pdf").read_bytes().startswith(b"%PDF")
    assert pd.read_csv(folder / "claims.csv")["kind"].tolist() == ["input", *["prediction"] * 2]
    rates = pd.read_csv(folder / "runs.csv").set_index(["nodes", "nlb.entries"])["miss_rate"]
    assert rates[16, 2] > rates[16, 8] > 5 * rates[16, 512]
    assert rates[4, 8] == rates[4, 512]


def test_the_nlb_study_keeps_its_verdicts(pinned_study):
    assert pinned_study("nlb").claims


@pytest.mark.parametrize(
    ("paper", "unit", "pinned", "same", "turned"),
    [
        (22, "%", 5, 9, -5),  # A gain becomes a loss, and still differs.
        (22, "%", 5, 9, 60),  # It differs on the other side, which the cause does not explain.
        (22, "%", 20, 18, 5),
        (None, "x", 1.4, 3, 0.7),
        ("a, b, c", "", "b, a, c", "b, a, c", "c, b, a"),
    ],
)
def test_a_claim_that_turns_breaks_its_pin_despite_its_cause(paper, unit, pinned, same, turned):
    def pin(ours):
        return pins.pin_of(Claim("Gain", "prediction", paper, ours, unit, "A cause"))

    assert pin(same) == pin(pinned) != pin(turned)


def test_a_finished_study_is_replaced_only_on_request():
    Path("mine.py").write_text(STUDY)
    first = run_study("mine.py", args=["4", "10"])
    claims = pd.read_csv(first.path / "claims.csv")
    assert claims["claim"].tolist() == ["'=Cycles", "Unexplained"]
    assert claims["cause"].tolist() == ["A reason", "UNEXPLAINED"]
    assert "<h1>A &lt;title&gt;</h1>" in (first.path / "report.html").read_text()
    assert run_study("mine.py", args=["4", "10"]).path != first.path
    with pytest.raises(farside.InputError, match="holds a finished study"):
        run_study("mine.py", out=first.path)
    again = run_study("mine.py", args=["4", "20"], out=first.path, overwrite=True)
    assert again.claims[0].ours > first.claims[0].ours


def test_a_failed_run_stops_a_study():
    Path("mine.py").write_text(STUDY)
    with pytest.raises(farside.InputError, match="sweep 'runs', nodes=1: failed"):
        run_study("mine.py", args=["x"], out="out")
    assert not Path("out/claims.csv").exists()


@pytest.mark.parametrize(
    ("paper", "ours", "spelt", "gap", "verdict"),
    [
        (200, 201, "200%", 0.005, "agrees"),
        (200, 150, "200%", -0.25, "near"),
        (200, 270, "200%", 0.35, "differs"),
        (0, 1, "0%", math.inf, "differs"),
        (between(3, 4), 3.5, "3 to 4%", 0, "agrees"),
        (between(3, 4), 5, "3 to 4%", 0.25, "near"),
        (below(1), 1.005, "under 1%", 0.005, "near"),
        (above(10), 5, "over 10%", -0.5, "differs"),
        (True, False, "yes", math.nan, "differs"),
        ("a, b", "a, b", "a, b", math.nan, "agrees"),
        (None, 5, "-", math.nan, "ours alone"),
        (below(1), math.nan, "under 1%", math.nan, "not measured"),
    ],
)
def test_verdicts(paper, ours, spelt, gap, verdict):
    row = Claim("text", "prediction", paper, ours, "%").row()
    assert (row["paper"], row["verdict"]) == (spelt, verdict)
    assert row["gap"] == pytest.approx(gap, nan_ok=True)
