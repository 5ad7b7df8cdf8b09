"""Print the shell variables that plain `sst` needs.

Use it as: eval "$(farside env)"
"""

from __future__ import annotations

import argparse
import shlex

from farside import engines, paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def main(options: argparse.Namespace) -> int:
    for name, value in {**engines.sst_environment(), "FARSIDE_DIR": str(paths.BUILT)}.items():
        print(f"export {name}={shlex.quote(value)}")
    return 0
