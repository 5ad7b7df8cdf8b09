"""The script that `farside run --engine sst` hands to `sst`."""

import json
import os

import sst

from farside import engines
from farside.wiring import statistics
from farside.wiring.cluster import build

sst.setProgramOption("sigusr1", "sst.rt.exit.clean")  # For `simulator.stop`.
job = json.loads(os.environ["FARSIDE_JOB"])
build(job)
if any(job[key].strip().lower() != "builtin" for key in engines.REFERENCE_MODELS):
    statistics.collect(job["out"])
