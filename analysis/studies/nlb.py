"""NLB size against node count.

GUPS sends each update to a random node, so it is the worst case for the Namespace Lookaside Buffer:
an NLB smaller than the cluster misses in proportion. This study asks what those misses cost.
"""

import farside
from farside import analysis
from farside.analysis import plots
from farside.analysis.study import Study

PAPER_ENTRIES = 512


def run(study: Study) -> None:
    nodes = study.size(quick=[4, 16], full=[4, 16, 64, 256])
    entries = study.size(quick=[2, 8, PAPER_ENTRIES], full=[2, 8, 32, 128, PAPER_ENTRIES])
    runs = study.sweep(
        "gups",
        "gups",
        {"nodes": nodes, "nlb.entries": entries},
        args=[8, study.size(quick=500, full=4000)],
    )
    table = runs.table("nlb.hits", "nlb.misses", region="update")
    table["miss_rate"] = 100 * table["nlb.misses"] / (table["nlb.hits"] + table["nlb.misses"])
    table = analysis.speedup(table, {"nlb.entries": entries[0]})

    study.figure(
        "miss-rate",
        plots.lines(table, "nlb.entries", "miss_rate", by="nodes", ylabel="NLB miss rate (%)"),
        "Misses fall until the NLB holds every node.",
    )
    study.figure(
        "speedup",
        plots.lines(table, "nlb.entries", "speedup", by="nodes", ylabel="speed-up of the updates"),
        f"Against an NLB of {entries[0]} entries. Updates are posted, so a miss costs no time if "
        "it is over before the core issues the next one.",
    )
    study.table("runs", table, "The update phase of each run.")

    largest = table[table["nodes"] == nodes[-1]].set_index("nlb.entries")
    study.input(
        "NLB entries in the default machine",
        paper=PAPER_ENTRIES,
        ours=farside.Cluster().nlb.entries,
        where="xBGAS, Table III",
    )
    study.prediction(
        f"Miss rate of that NLB on {nodes[-1]} nodes",
        paper=None,
        ours=largest["miss_rate"][PAPER_ENTRIES],
        unit="%",
    )
    study.prediction(
        f"Its speed-up over {entries[0]} entries, as a geometric mean over the node counts",
        paper=None,
        ours=analysis.geomean(table["speedup"][table["nlb.entries"] == PAPER_ENTRIES]),
        unit="x",
    )
