"""Two of SST's ranks or threads against one, by the wall clock. It needs two idle cores."""

from statistics import median

from rig import Row

from support import HAVE_SST

# SST's ranks meet once in each link latency, which is 10 ns, if any of them has work.
CYCLES_IN_A_WINDOW = 20


def measure(rig):
    if not HAVE_SST:
        return

    def cycle_times(short, long):
        """Host seconds for each simulated cycle: serially, on 2 ranks and on 2 threads."""
        how = {"nodes": 64, "engine": "sst", "settings": {"memory.model": "builtin"}}
        return [
            rig.seconds_each(lambda timed: timed.result.cycles, short, long, "wall", **how, **way)
            for way in ({}, {"ranks": 2}, {"threads": 2})
        ]

    for kind, short, long, target in (
        ("compute-heavy", ["sortmix", 16384, 1], ["sortmix", 16384, 3], 1.7),
        ("Merlin-bound", rig.updates(1), rig.updates(2000), 1.3),
    ):
        times = [cycle_times(short, long) for _ in range(rig.repeats)]
        ranks = median(serial / two for serial, two, _ in times)
        yield Row(f"2 MPI ranks against 1, 64 nodes, {kind}", ranks, "times", target)
        threads = median(serial / two for serial, _, two in times)
        yield Row(f"2 threads against 1, 64 nodes, {kind}", threads, "times")
    lost = median(two - serial / 2 for serial, two, _ in times) * CYCLES_IN_A_WINDOW
    yield Row("Lost at each meeting of 2 ranks, Merlin-bound", lost * 1e6, "µs")
