"""Describe a RISC-V cluster, run a program on it, and read the results.

`sst` imports this package with its own interpreter, so importing it needs no other package.
"""

from farside.cluster import Cluster
from farside.errors import InputError
from farside.result import Result
from farside.sweeps import Sweep, sweep

__all__ = ["Cluster", "InputError", "Result", "Sweep", "sweep"]
