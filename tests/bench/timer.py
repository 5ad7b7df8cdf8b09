"""Runs a command, and prints its CPU seconds, wall seconds and peak megabytes.

This is a process of its own because a child's peak starts from its parent's, and the benchmark's
grows with the results that it loads.
"""

import resource
import subprocess
import sys
import time

began = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
wall = time.perf_counter() - began
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024 / 1e6)
sys.exit(status != 0)
