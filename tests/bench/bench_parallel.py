"""Two of SST's ranks or threads against one, by the wall clock. It needs two idle cores."""

from rig import Row

from support import HAVE_SST


def measure(rig):
    if not HAVE_SST:
        return
    kinds = [
        ("compute-heavy", ["sortmix", 16384, 1], ["sortmix", 16384, 3], 1.7),
        ("Merlin-bound", rig.updates(1), rig.updates(2000), 1.3),
    ]
    for kind, short, long, target in kinds:

        def seconds(short=short, long=long, **parallel):
            how = {"nodes": 64, "engine": "sst", "settings": {"memory.model": "builtin"}}
            return rig.seconds_each("core.instructions", short, long, "wall", **how, **parallel)

        ranks = rig.median(lambda: seconds() / seconds(ranks=2))
        yield Row(f"2 MPI ranks against 1, 64 nodes, {kind}", ranks, "times", target)
        threads = rig.median(lambda: seconds() / seconds(threads=2))
        yield Row(f"2 threads against 1, 64 nodes, {kind}", threads, "times")
