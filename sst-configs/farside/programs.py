"""Naming a guest program and its arguments."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

from farside import paths
from farside.errors import InputError, suggestion


def bundled() -> list[str]:
    return sorted(path.name for path in paths.WORKLOADS.iterdir())


def locate(program: str | os.PathLike[str]) -> Path:
    """A file, or else the bundled workload of that name."""
    name = os.fspath(program)
    path = Path(name).expanduser()
    if path.is_file():
        return path.absolute()
    if name in bundled():
        return paths.WORKLOADS / name
    raise InputError(
        f"program '{name}' is neither a file nor a bundled workload; {suggestion(name, bundled())}"
        f"give the path of a program built with `farside cc`, or one of {', '.join(bundled())}"
    )


def join_words(words: str | Iterable[object]) -> str:
    """The value of `args` or `env` that the guest receives as exactly these words.

    One string is split into words, and a mapping gives NAME=value words.
    """
    if isinstance(words, str):
        words = _split(words)
    elif isinstance(words, Mapping):
        words = [f"{name}={value}" for name, value in words.items()]
    return " ".join(_quoted(str(word)) for word in words)


def _split(text: str) -> list[str]:
    """As a shell would, except that apostrophes which all lie inside words, as in bob's, stay."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if not re.search(r"(?<!\w)'|'(?!\w)", text):
        lexer.quotes = '"'
    try:
        return list(lexer)
    except ValueError:
        raise InputError(
            f"a quote is never closed, or a backslash comes last, in: {text}; put a backslash "
            "before one that is part of a word"
        ) from None


def _quoted(word: str) -> str:
    if word.split() == [word] and not {*word} & {*"\"'\\"}:
        return word
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'
