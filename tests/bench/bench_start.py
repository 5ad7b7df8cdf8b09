"""What a run costs before the program does anything."""

from rig import HERE, Row

from support import HAVE_SST


def measure(rig):
    program = rig.compile(HERE / "empty.c")

    def cost(nodes, measure, **how):
        return rig.median(lambda: getattr(rig.run(program, nodes=nodes, **how).cost, measure))

    yield Row("`farside run` of an empty program, 1 node", cost(1, "wall"), "s", at_most=0.3)
    yield Row("`farside run` of an empty program, 64 nodes", cost(64, "wall"), "s", at_most=1)
    for_64 = cost(64, "megabytes")
    yield Row("Host memory to start 64 nodes, embedded", for_64, "MB", at_most=300)
    each = (cost(320, "megabytes") - for_64) / 256
    yield Row("Host memory for each further node", each, "MB", at_most=2.5)
    if HAVE_SST:
        merlin = {"engine": "sst", "settings": {"memory.model": "builtin"}}
        each = (cost(320, "megabytes", **merlin) - cost(64, "megabytes", **merlin)) / 256
        yield Row("Host memory for each further node, on Merlin", each, "MB")
        reference = rig.run(program, nodes=64, engine="sst").cost
        yield Row("An empty program, 64 nodes, Merlin and memHierarchy", reference.wall, "s")
        yield Row("Host memory for each node, with memHierarchy", reference.megabytes / 64, "MB")
