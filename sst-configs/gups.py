"""GUPS on a mesh of nodes, with Merlin and memHierarchy.

eval "$(farside env)"
sst sst-configs/gups.py
mpirun -np 2 sst sst-configs/gups.py -- --nodes 16 --out results/sixteen
"""

import argparse

import farside

parser = argparse.ArgumentParser(description="GUPS on a mesh of nodes")
parser.add_argument("--nodes", default="64")
parser.add_argument("--out", help="a new or empty folder; default: results/gups-N")
parser.add_argument("args", nargs="*", help="for GUPS: LOG2_WORDS and UPDATES")
options = parser.parse_args()

cluster = farside.Cluster(nodes=options.nodes, preset="xbgas")
cluster.build("gups", options.args, out=options.out)
