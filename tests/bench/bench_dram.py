"""Lines that come from DRAM, with all that their programs do for them."""

from rig import COST, Row

from support import ROOT


def measure(rig):
    program = rig.compile(ROOT / "tests" / "guests" / "past_the_caches.c")

    def cost(part, *args, **how):
        short, long = ([program, part, mebibytes, *args] for mebibytes in (16, 64))
        return rig.in_spike_instructions("dram.reads", short, long, **how)

    for cores in (1, 16):
        each = cost("reads", cores, settings={"node.cores": cores})
        yield Row(f"A line that a core reads from DRAM, node.cores={cores}", each, COST)
    yield Row("A line of a long put or get", cost("transfers", nodes=2), COST)
