"""The points of a sweep: the product of its axes."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from farside import catalogue, engines, programs
from farside.cluster import Cluster
from farside.errors import InputError

MOST_POINTS = 100_000
# An axis may vary these, besides any key of the cluster.
OF_THE_RUN = ("program", "args", "preset", "engine", "ranks", "threads")
# Tables use these names for columns of their own.
_TAKEN = (
    *("run", "status", "message", "path", "cycles", "seconds", "instructions"),
    *("node", "unit", "index", "region", "statistic", "value", "measure", "meaning"),
)

Label = int | float | str


class Point(NamedTuple):
    labels: dict[str, Label]  # Where it lies on each axis.
    job: dict[str, str]
    engine: str
    ranks: int
    threads: int


class _Choice(NamedTuple):
    label: Label
    keys: Mapping[str, Any]


def points(axes: Mapping[str, Any], fixed: Mapping[str, Any]) -> list[Point]:
    """The last axis changes fastest. Raises InputError for an unknown key, preset or program."""
    choices = [_choices(name, values) for name, values in axes.items()]
    count = math.prod(map(len, choices))
    if count > MOST_POINTS:
        raise InputError(f"the sweep has {count:,} runs; split it into {MOST_POINTS:,} or fewer")
    _refuse_overlap(dict(zip(axes, choices, strict=True)))
    found = []
    for chosen in itertools.product(*choices):
        keys = dict(fixed)
        for choice in chosen:
            keys.update(choice.keys)
        labels = {name: choice.label for name, choice in zip(axes, chosen, strict=True)}
        found.append(_point(labels, keys))
    return found


def _choices(name: str, values: Any) -> list[_Choice]:
    is_key = name in OF_THE_RUN or name in catalogue.parameters()
    if isinstance(values, Mapping):
        if name in _TAKEN:
            raise InputError(f"tables have a column '{name}' already; give the axis another name")
        if not is_key and not all(isinstance(case, Mapping) for case in values.values()):
            raise InputError(f"'{name}' is not a key, so each of its cases must be a dict of keys")
        choices = [
            _Choice(_label(name, label), case if isinstance(case, Mapping) else {name: case})
            for label, case in values.items()
        ]
    else:
        if not is_key:
            catalogue.check_key(name)
        if isinstance(values, str | os.PathLike) or not isinstance(values, Iterable):
            values = [values]
        listed = itertools.islice(values, MOST_POINTS + 1)
        choices = [_Choice(_label(name, value), {name: value}) for value in listed]
    if not choices:
        raise InputError(f"the axis '{name}' has no values")
    if len({choice.label for choice in choices}) < len(choices):
        raise InputError(f"the axis '{name}' has a value twice; give each once")
    return choices


def _label(name: str, value: Any) -> Label:
    if isinstance(value, float):
        return value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return programs.join_words(value)
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    return int(text) if text.isascii() and text.isdigit() and name != "program" else text


def _refuse_overlap(axes: Mapping[str, list[_Choice]]) -> None:
    owners: dict[str, str] = {}
    for name, choices in axes.items():
        for key in {key for choice in choices for key in choice.keys}:
            if owners.setdefault(key, name) != name:
                raise InputError(f"the axes '{owners[key]}' and '{name}' both set {key}; use one")


def _point(labels: dict[str, Label], keys: dict[str, Any]) -> Point:
    program, args, preset, engine, ranks, threads = (keys.pop(name) for name in OF_THE_RUN)
    if program is None:
        raise InputError("the sweep names no program")
    try:
        ranks, threads = int(ranks), int(threads)
    except ValueError as error:
        raise InputError(f"ranks and threads must be whole numbers: {error}") from None
    words = args if isinstance(args, Iterable) else [args]
    job = Cluster(preset=preset, settings=keys).job(program, words)
    if job.get("stdin") == "-":
        raise InputError("the runs of a sweep cannot share standard input; set stdin to a file")
    if job.get("os.writable"):
        raise InputError(
            "the runs of a sweep would overwrite each other in os.writable; leave it unset, and "
            "find what each run wrote in its own folder"
        )
    return Point(labels, job, engines.choose_engine(job, engine, ranks, threads), ranks, threads)
