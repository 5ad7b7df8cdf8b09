"""Every parameter and statistic, as the models declare them."""

from __future__ import annotations

import functools
import json

from farside import paths
from farside.errors import InputError, suggestion


@functools.cache
def _catalogue() -> dict[str, object]:
    return dict(json.loads(paths.CATALOGUE.read_text(encoding="utf-8")))


def parameters() -> dict[str, dict[str, str]]:
    """By key: `default`, `accepts`, `meaning` and `needs`."""
    return _catalogue()["parameters"]  # type: ignore[return-value]


def statistics() -> list[dict[str, str]]:
    """For each: `unit`, `statistic`, `measure` and `meaning`."""
    return _catalogue()["statistics"]  # type: ignore[return-value]


def check_key(key: str) -> str:
    if key not in parameters():
        hint = suggestion(key, parameters())
        raise InputError(f"unknown key '{key}'; {hint}`farside params` lists every key")
    return key


def is_group(prefix: str) -> bool:
    return any(key.startswith(prefix + ".") for key in parameters())
