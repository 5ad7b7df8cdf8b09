"""The script that `farside run --engine sst` hands to `sst`."""

import json
import os

from farside.wiring.cluster import build

build(json.loads(os.environ["FARSIDE_JOB"]))
