"""Print the shell variables that plain `sst` needs.

Use it as: eval "$(farside env)"
"""

from __future__ import annotations

import argparse
import shlex


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def main(options: argparse.Namespace) -> int:
    from farside import element

    for name, value in element.environment().items():
        print(f"export {name}={shlex.quote(value)}")
    return 0
