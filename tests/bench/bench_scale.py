"""GUPS on thousands of nodes with the builtin models. It needs about 4 GB, and runs only once."""

from rig import Row

from support import BUILTIN, HAVE_SST, total

ALL_UPDATES = 1 << 19


def measure(rig):
    def gups(nodes, updates, engine):
        """Its cost and its hops. Every run verifies its table, or the rig would stop."""
        timed = rig.run("gups", 8, updates, nodes=nodes, engine=engine, settings=BUILTIN)
        return timed.cost, total(timed.result, "link.packets")

    def hop_seconds(nodes, engine):
        """For each further hop, and over the whole run, with that run's cost."""
        less, few = gups(nodes, 1, engine)
        more, many = gups(nodes, ALL_UPDATES // nodes, engine)
        return (more.cpu - less.cpu) / (many - few), more.cpu / many, more

    for engine in ["embedded", *(["sst"] if HAVE_SST else [])]:
        small_further, small_whole, _ = hop_seconds(256, engine)
        further, whole, cost = hop_seconds(4096, engine)
        work = f"GUPS on 4,096 nodes, {'SST' if engine == 'sst' else engine}"
        yield Row(f"{work}, 2^19 updates and their check", cost.wall, "s")
        yield Row(f"{work}, host memory for each node", cost.megabytes / 4096, "MB", at_most=2.5)
        yield Row(f"{work}, a hop against 256 nodes", further / small_further, "times", at_most=2)
        yield Row(f"{work}, the same with start-up", whole / small_whole, "times")
