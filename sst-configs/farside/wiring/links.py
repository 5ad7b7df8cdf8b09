"""Joining two ports."""

from __future__ import annotations

from typing import Any

import sst


def connect(name: str, one: tuple[Any, str], other: tuple[Any, str], picoseconds: int) -> Any:
    link = sst.Link(name)
    link.connect((*one, f"{picoseconds}ps"), (*other, f"{picoseconds}ps"))
    return link


def period_of(hertz: int) -> int:
    """In picoseconds, rounded as the models round it."""
    return (10**12 + hertz // 2) // hertz
