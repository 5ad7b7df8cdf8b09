"""Pinning what each claim of a bundled study comes to at its quick sizes.

A study gives a claim's cause whatever the result, so only this notices when a result turns.
`pytest --pin -m pinned` writes the files in tests/verdicts again. Read the difference before
committing it, and see that each cause still explains its claim.
"""

import csv
import math

from support import ROOT


def compared(value, mark, words):
    return "" if math.isnan(value) else words[(value > mark) - (value < mark) + 1]


def pin_of(claim):
    """A ratio's sign is whether it is over 1, since that tells a speed-up from a slow-down."""
    is_number = not isinstance(claim.ours, str | bool)
    neutral = 1 if claim.unit == "x" else 0
    side = compared(claim.gap, 0, ("below", "", "above")) if claim.verdict != "agrees" else ""
    signs = [f"{word} {neutral}" for word in ("under", "exactly", "over")]
    sign = compared(claim.ours, neutral, signs) if is_number else claim.row()["ours"]
    return [claim.text, claim.verdict, side, sign]


def check(name, claims, rewrite=False):
    assert [claim.text for claim in claims if claim.verdict == "not measured"] == []
    assert [claim.text for claim in claims if claim.row()["cause"] == "UNEXPLAINED"] == []
    path = ROOT / "tests" / "verdicts" / f"{name}.csv"
    found = [["claim", "verdict", "against the paper", "ours"], *map(pin_of, claims)]
    if rewrite:
        with path.open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(found)
    pinned = list(csv.reader(path.read_text().splitlines()))
    assert found == pinned, f"a claim of the {name} study has turned; see tests/pins.py"
