"""Branchy integer code: a merge sort and a hash table, 384 KiB on each node or in each thread."""

from rig import HERE, RATE, Row

from support import BUILTIN, HAVE_SST


def measure(rig):
    def sortmix(rounds, **how):
        return rig.of_spike(["sortmix", 16384, 1], ["sortmix", 16384, 1 + rounds], **how)

    yield Row("Integer code, 1 node, embedded", sortmix(40), RATE, 0.6)
    untimed = {"core.timing": "none"}
    yield Row("Integer code, 1 node, core.timing=none", sortmix(40, settings=untimed), RATE, 0.9)
    yield Row("Integer code, 64 nodes, embedded", sortmix(1, nodes=64), RATE, 0.45)
    if HAVE_SST:
        builtin = sortmix(1, nodes=64, engine="sst", settings=BUILTIN)
        yield Row("Integer code, 64 nodes, SST with builtin models", builtin, RATE, 0.45)
        reference = sortmix(1, nodes=64, engine="sst")
        yield Row("Integer code, 64 nodes, SST with memHierarchy", reference, RATE, 0.07)

    threads = rig.compile(HERE / "threads.c")
    for cores in (1, 4):
        rate = rig.of_spike([threads, 4, 1], [threads, 4, 6], settings={"node.cores": cores})
        yield Row(f"Integer code, 4 threads, node.cores={cores}", rate, RATE)

    def fast_forward(rounds, **how):
        settings = {"core.fast_forward": "on"}
        return rig.of_spike([threads, 1, 1], [threads, 1, 1 + rounds], settings=settings, **how)

    yield Row("Integer code, 1 node, fast-forward, embedded", fast_forward(40), RATE, 0.9)
    if HAVE_SST:
        on_sst = fast_forward(40, engine="sst")
        yield Row("Integer code, 1 node, fast-forward, SST with memHierarchy", on_sst, RATE)
