"""Branchy integer code: a merge sort and a hash table, 384 KiB on each node."""

from rig import Row

from support import BUILTIN, HAVE_SST

UNIT = "of Spike's rate"


def measure(rig):
    def sortmix(rounds, **how):
        return rig.of_spike("sortmix", [16384, 1], [16384, 1 + rounds], **how)

    yield Row("Integer code, 1 node, embedded", sortmix(40), UNIT, 0.6)
    untimed = {"core.timing": "none"}
    yield Row("Integer code, 1 node, fast-forward", sortmix(40, settings=untimed), UNIT, 0.9)
    yield Row("Integer code, 64 nodes, embedded", sortmix(1, nodes=64), UNIT, 0.45)
    if HAVE_SST:
        builtin = sortmix(1, nodes=64, engine="sst", settings=BUILTIN)
        yield Row("Integer code, 64 nodes, SST with builtin models", builtin, UNIT, 0.45)
        reference = sortmix(1, nodes=64, engine="sst")
        yield Row("Integer code, 64 nodes, SST with memHierarchy", reference, UNIT, 0.07)
