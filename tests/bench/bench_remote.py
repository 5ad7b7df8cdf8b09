"""The host time of communication among 64 nodes."""

from rig import COST, HERE, Row

from support import BUILTIN, HAVE_SST


def measure(rig):
    def update(count, **how):
        short, long = rig.updates(1), rig.updates(count)
        return rig.in_spike_instructions("arbiter.loads", short, long, nodes=64, **how)

    work = "A random remote update, 64 nodes"
    yield Row(f"{work}, embedded", update(10000), COST, at_most=700)
    if HAVE_SST:
        builtin = update(10000, engine="sst", settings=BUILTIN)
        yield Row(f"{work}, SST with builtin models", builtin, COST, at_most=700)
        reference = update(3000, engine="sst")
        yield Row(f"{work}, Merlin and memHierarchy", reference, COST, at_most=14000)

    def each(count, short, long, **settings):
        how = {"nodes": 64, "settings": settings}
        return rig.in_spike_instructions(lambda timed: count(timed.args), short, long, **how)

    for transport in ("xbgas", "rdma"):
        over = {"shmem.transport": transport}
        gets = each(lambda args: 64 * args[0], ["gather", 1], ["gather", 2048], **over)
        yield Row(f"An OpenSHMEM get of 8 B, with its check, over {transport}", gets, COST)
        few, many = (["collectives", 1, rounds, "barrier"] for rounds in (1, 200))
        barriers = each(lambda args: 64 * args[1], few, many, **over)
        yield Row(f"A barrier, for each node, over {transport}", barriers, COST)

    bulk = rig.compile(HERE / "bulk.c")
    packets = rig.in_spike_instructions("nic.requests_sent", [bulk, 1], [bulk, 100], nodes=64)
    yield Row("4 KiB of a bulk put", packets, COST)

    straggler = rig.compile(HERE / "straggler.c")
    for engine in ["embedded", *(["sst"] if HAVE_SST else [])]:
        how = {"nodes": 64, "engine": engine, "settings": {"memory.model": "builtin"}}

        def slowdown(how=how):
            short, long = (rig.run(straggler, ms, **how).cost.cpu for ms in (100, 1000))
            return long / short

        network = "embedded" if engine == "embedded" else "on Merlin"
        yield Row(
            f"Waiting 1 s at a barrier against 0.1 s, {network}", rig.median(slowdown), "times"
        )
