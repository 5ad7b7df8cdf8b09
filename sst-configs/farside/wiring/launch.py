"""The script that `farside run --engine sst` hands to `sst`."""

import json
import os
import sys

import sst

from farside import engines
from farside.wiring import statistics
from farside.wiring.cluster import build


def threads_that_fit(wanted: int) -> int:
    """Threads that share a core would be refused, and fewer give the same result."""
    ranks_here = int(os.environ.get("MPI_LOCALNRANKS", "1"))
    own, launchers = (len(os.sched_getaffinity(process)) for process in (0, os.getppid()))
    most = max(1, min(own, max(own, launchers) // ranks_here))
    if wanted > most:
        warning = f"each rank runs {most} of its {wanted} threads, for want of more cores"
        print(f"farside: warning: {warning}", file=sys.stderr, flush=True)
    return min(wanted, most)


sst.setProgramOption("num-threads", str(threads_that_fit(int(sys.argv[1]))))
sst.setProgramOption("sigusr1", "sst.rt.exit.clean")  # For `simulator.stop`.
job = json.loads(os.environ["FARSIDE_JOB"])
build(job)
if any(job[key].strip().lower() != "builtin" for key in engines.REFERENCE_MODELS):
    statistics.collect(job["out"])
