"""The error for input that is refused before simulated time starts."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The message names the input, the cause and the fix."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """Such as "did you mean 'x'? ", or nothing if no known word is close."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f"did you mean '{close[0]}'? " if close else ""
