"""Creating a cluster's SST components. These modules run only inside `sst`."""

from __future__ import annotations

import sys
from types import TracebackType

from farside.errors import InputError
from farside.simulator import PREFIX


def _report(kind: type[BaseException], error: BaseException, stack: TracebackType | None) -> None:
    """What the script's wiring refuses ends `sst` just as what a component refuses does."""
    if isinstance(error, InputError):
        print(f"{PREFIX}{error}", file=sys.stderr)
        sys.exit(2)
    sys.__excepthook__(kind, error, stack)


sys.excepthook = _report
