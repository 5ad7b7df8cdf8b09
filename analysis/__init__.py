"""Result folders in pandas."""

from farside.analysis.tables import load

__all__ = ["load"]
