"""GUPS on thousands of nodes with the builtin models. It needs about 4 GB, and runs only once."""

from rig import Row

from support import BUILTIN, HAVE_SST, total

ALL_UPDATES = 1 << 19


def measure(rig):
    def gups(nodes, engine):
        """Every run verifies its table, or the rig would stop."""
        timed = rig.run(
            "gups", 8, ALL_UPDATES // nodes, nodes=nodes, engine=engine, settings=BUILTIN
        )
        return timed.cost, timed.cost.cpu / total(timed.result, "link.packets")

    for engine in ["embedded", *(["sst"] if HAVE_SST else [])]:
        _, small = gups(256, engine)
        cost, large = gups(4096, engine)
        work = f"GUPS on 4,096 nodes, {'SST' if engine == 'sst' else engine}"
        yield Row(f"{work}, 2^19 updates and their check", cost.wall, "s")
        yield Row(f"{work}, host memory for each node", cost.megabytes / 4096, "MB", at_most=2.5)
        yield Row(f"{work}, time a hop against 256 nodes", large / small, "times", at_most=2)
