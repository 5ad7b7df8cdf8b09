"""The host time of communication."""

from rig import HERE, Row

from support import BUILTIN, HAVE_SST

UNIT = "Spike instructions"


def measure(rig):
    program = rig.compile(HERE / "update.c")

    def update(count, **how):
        return rig.in_spike_instructions("arbiter.loads", program, [1], [count], nodes=64, **how)

    yield Row("A random remote update, 64 nodes, embedded", update(10000), UNIT, at_most=700)
    if HAVE_SST:
        builtin = update(5000, engine="sst", settings=BUILTIN)
        yield Row("A random remote update, 64 nodes, SST with builtin models", builtin, UNIT)
        reference = update(2000, engine="sst")
        work = "A random remote update, 64 nodes, Merlin and memHierarchy"
        yield Row(work, reference, UNIT, at_most=14000)
