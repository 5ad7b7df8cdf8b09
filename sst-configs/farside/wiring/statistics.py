"""Having SST write Merlin's and memHierarchy's statistics into the result folder."""

from __future__ import annotations

import os

import sst

from farside import sst_statistics


def collect(out: str | os.PathLike[str]) -> None:
    """Call it once the components exist. It takes over SST's one statistics output."""
    sst.setStatisticLoadLevel(1)
    path = os.path.join(os.path.abspath(out), sst_statistics.FILE)
    sst.setStatisticOutput("sst.statOutputCSV", {"filepath": path, "separator": ","})
    for unit, owner in sst_statistics.OWNERS.items():
        names = [one.statistic for one in sst_statistics.STATISTICS if one.unit == unit]
        sst.enableStatisticsForComponentType(owner, names, {"type": "sst.AccumulatorStatistic"})
