"""rev-xbgas on the same programs, if SST finds its `revcpu` element. Each row runs only once."""

import subprocess

from rig import COST, HERE, RATE, Row, cost_of

from support import HAVE_SST, sst_environment


def have_rev():
    done = subprocess.run(["sst-info", "revcpu.RevCPU"], capture_output=True, text=True)
    return "enable_xbgas" in done.stdout


def measure(rig):
    if not (HAVE_SST and have_rev()):
        return

    def rev(nodes, program):
        script = ["sst", HERE / "rev_cluster.py", "--", str(nodes), program]
        return cost_of(script, env=sst_environment(), cwd=rig.folder)

    def sortmix(nodes, keys, rounds):
        sizes = [(f"-DSORTED_KEYS={keys}", f"-DROUNDS={count}") for count in (1, 1 + rounds)]
        source = HERE / "sortmix.c"
        few, many = (rig.run(rig.compile(source, *size)).result.instructions for size in sizes)
        # Rev starts at `main`, and its own memory cannot load the default layout.
        programs = [rig.compile_bare(source, *size, "-Wl,-u,main") for size in sizes]
        less, more = (rev(nodes, program).cpu for program in programs)
        return nodes * (many - few) / (more - less) * rig.spike_instruction()

    yield Row("rev-xbgas: integer code, 1 node, its own memory", sortmix(1, 16384, 5), RATE)
    yield Row("rev-xbgas: integer code, 64 nodes, memHierarchy", sortmix(64, 512, 3), RATE)
    start, longer = (rev(64, *rig.updates(count)) for count in (1, 2001))
    update = (longer.cpu - start.cpu) / (64 * 2000) / rig.spike_instruction()
    yield Row("rev-xbgas: a random remote update, 64 nodes, Merlin", update, COST)
    yield Row("rev-xbgas: starting 64 nodes", start.wall, "s")
    yield Row("rev-xbgas: host memory for each node", start.megabytes / 64, "MB")
