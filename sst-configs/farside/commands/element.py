"""Add the element library for the SST on PATH, and print where it is.

It is compiled only if there is none for that SST yet. The first use of SST does this by itself.
"""

from __future__ import annotations

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def main(options: argparse.Namespace) -> int:
    from farside import element

    print(element.folder() / element.LIBRARY)
    return 0
