"""Result folders in pandas. docs/results.md describes the tables.

`farside.analysis.plots` draws them, `reports` writes pages, and `study` runs studies.
"""

from farside.analysis.compare import geomean, speedup
from farside.analysis.energy_model import energy
from farside.analysis.measurements import (
    cycle_breakdown,
    functions,
    histogram,
    latency_breakdown,
    links,
    percentiles,
    traffic,
)
from farside.analysis.tables import load, table
from farside.analysis.text import to_csv

__all__ = [
    "cycle_breakdown",
    "energy",
    "functions",
    "geomean",
    "histogram",
    "latency_breakdown",
    "links",
    "load",
    "percentiles",
    "speedup",
    "table",
    "to_csv",
    "traffic",
]
