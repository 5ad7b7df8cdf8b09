"""Every bundled workload, small and large.

Spike cannot run most of them, so each is set against Spike's rate on sortmix. That rate flatters
Spike where an instruction is floating point or a whole vector, or waits for the network.
"""

import statistics

from rig import RATE, Row
from sizes import LARGE

from farside import programs


def measure(rig):
    if missing := set(programs.bundled()) - set(LARGE):
        raise RuntimeError(f"sizes.py has no size for {', '.join(sorted(missing))}")
    small = [rig.run(name, **how).cost.wall for name, (how, _) in LARGE.items()]
    yield Row("A bundled workload at its default size, median", statistics.median(small), "s")
    yield Row("A bundled workload at its default size, slowest", max(small), "s")
    for name, (how, args) in LARGE.items():

        def rate(name=name, how=how, args=args):
            result = rig.run(name, *args.split(), **how).result
            return result.instructions / result.host_seconds * rig.spike_instruction()

        machine = ", ".join(f"{key} {value}" for key, value in how.items())
        yield Row(
            f"`{f'{name} {args}'.strip()}`{machine and ', '}{machine}", rig.median(rate), RATE
        )
