"""A paper's claim beside our value."""

from __future__ import annotations

import math
from dataclasses import dataclass

from farside.analysis.text import number

LARGE_GAP = 0.3


@dataclass(frozen=True)
class Bounds:
    low: float
    high: float


def between(low: float, high: float) -> Bounds:
    return Bounds(min(low, high), max(low, high))


def below(high: float) -> Bounds:
    return Bounds(-math.inf, high)


def above(low: float) -> Bounds:
    return Bounds(low, math.inf)


# Text or a truth stands for a claim with no number, such as an order. None is no claim at all.
Paper = float | Bounds | str | bool | None
Ours = float | str | bool


@dataclass(frozen=True)
class Claim:
    text: str
    kind: str  # input or prediction.
    paper: Paper
    ours: Ours
    unit: str = ""
    cause: str = ""
    where: str = ""

    @property
    def gap(self) -> float:
        """From the paper's value, or its nearest bound, as a share of that."""
        paper, ours = self.paper, self.ours
        if paper is None or isinstance(paper, str | bool) or isinstance(ours, str | bool):
            return math.nan
        nearest = min(max(ours, paper.low), paper.high) if isinstance(paper, Bounds) else paper
        if nearest == 0 and not math.isnan(ours):
            return math.copysign(math.inf, ours) if ours else 0.0
        return (ours - nearest) / (abs(nearest) or 1)

    @property
    def verdict(self) -> str:
        """`agrees` within 1% or inside the bounds, `near` within 30%, and otherwise `differs`."""
        if isinstance(self.ours, float) and math.isnan(self.ours):
            return "not measured"
        if self.paper is None:
            return "ours alone"
        if math.isnan(self.gap):
            return "agrees" if self.paper == self.ours else "differs"
        if abs(self.gap) <= (0 if isinstance(self.paper, Bounds) else 0.01):
            return "agrees"
        return "near" if abs(self.gap) <= LARGE_GAP else "differs"

    def row(self) -> dict[str, str | float]:
        unexplained = "UNEXPLAINED" if self.verdict == "differs" else ""
        return {
            "claim": self.text,
            "where": self.where,
            "paper": self._spelt(self.paper),
            "ours": self._spelt(self.ours),
            "kind": self.kind,
            "gap": self.gap,
            "verdict": self.verdict,
            "cause": self.cause or unexplained,
        }

    def _spelt(self, value: Paper) -> str:
        unit = self.unit if self.unit in ("", "%", "x") else f" {self.unit}"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, Bounds):
            if math.isinf(value.low):
                return f"under {self._spelt(value.high)}"
            if math.isinf(value.high):
                return f"over {self._spelt(value.low)}"
            return f"{number(value.low)} to {self._spelt(value.high)}"
        if value is None or isinstance(value, str) or math.isnan(value):
            return number(value)
        return number(value) + unit
