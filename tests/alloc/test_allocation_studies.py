"""The two studies at their quick sizes, and the manual's way from a policy to a plot."""

import os
import re
import subprocess
from pathlib import Path

import pandas as pd

from manual import examples
from support import FARSIDE, ROOT


def test_the_valinor_study_predicts_the_order_and_the_trend(pinned_study):
    claims = pinned_study("valinor").claims_table().set_index("claim")
    assert claims["verdict"]["From fastest to slowest"] == "agrees"
    assert (
        claims["verdict"]["Each larger pool is faster, and spends less time on faults"] == "agrees"
    )


def test_the_manuals_policy_is_plotted_against_the_eight(pinned_study):
    manual = (ROOT / "docs" / "allocation.md").read_text()
    policy = examples("docs/allocation.md", "c")[0]
    assert len(policy.splitlines()) <= 30
    Path("my_policy.c").write_text(policy)
    command = re.search(r"farside (run .*my_policy\.c.*)", manual)[1].split()
    own_cache = {**os.environ, "XDG_CACHE_HOME": os.path.abspath("cache")}
    done = subprocess.run([FARSIDE, *command], capture_output=True, text=True, env=own_cache)
    assert "my_policy.c (engine) placed" in done.stderr

    exec(examples("docs/allocation.md")[0], {})
    assert Path("policies.png").stat().st_size > 0

    study = pinned_study("allocation", args=["my_policy.c"])
    runs = pd.read_csv(study.path / "runs-install.csv").query("`os.fragmentation` == 0")
    runs = runs.set_index("system")
    assert runs["alloc.pages_placed"]["my_policy.c"] >= 4 * 3 * 8
    assert runs["p99"]["ultrafast"] < runs["p99"]["software"] < runs["p99"]["OS"]
