"""Every topology on both network models, and the nodes on networks that a script builds."""

import pytest

import farside
from farside import catalogue
from support import BUILTIN, simulated

TOPOLOGIES = catalogue.parameters()["network.topology"]["accepts"].split(" | ")
MERLIN = {"network.model": "merlin", "memory.model": "builtin"}
SHAPES = [
    *((topology, nodes, "") for topology in TOPOLOGIES for nodes in (1, 2, 7, 19)),
    ("mesh", 12, "2x3x2"),
    ("torus", 12, "3x1x4"),
    ("fattree", 11, "2,1:3,2:2"),
    ("dragonfly", 12, "1,3,4,2"),
]


@pytest.mark.sst
@pytest.mark.parametrize(("topology", "nodes", "shape"), SHAPES)
def test_idle_loads_between_all_pairs_take_as_long_as_on_merlin(run, guest, topology, nodes, shape):
    """Each router on the way adds to the time, so the two agree on every route's length."""
    settings = {"network.topology": topology, "network.shape": shape}
    builtin, merlin = (
        run(guest("traffic.c"), "pairs", nodes=nodes, settings={**settings, **models})
        for models in (BUILTIN, MERLIN)
    )
    times = [builtin.stdout(node) for node in range(nodes)]
    assert all(len(row.split()) == nodes for row in times)
    assert times == [merlin.stdout(node) for node in range(nodes)]


@pytest.mark.sst
@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_a_congested_builtin_network_is_the_same_on_both_engines(run, guest, topology):
    settings = {**BUILTIN, "network.topology": topology, "network.buffer": "5KiB"}
    embedded, on_sst = (
        run(guest("traffic.c"), "order", nodes=12, settings=settings, **how)
        for how in ({}, {"threads": 2})
    )
    assert simulated(embedded) == simulated(on_sst)


def test_a_shape_that_is_too_small_is_refused_with_one_that_fits():
    cluster = farside.Cluster(65, settings={"network.topology": "fattree"})
    cluster.network.shape = "8,8:8"
    with pytest.raises(farside.InputError, match=r"room for 65 nodes.*such as 9,9:8"):
        cluster.run("gups")


OWN_NETWORK = """
import farside
from sst.merlin.base import *
from sst.merlin.topology import *

router = hr_router()
router.link_bw = router.xbar_bw = "8GB/s"
router.flit_size = "4B"
router.input_buf_size = router.output_buf_size = "4100B"
router.input_latency = router.output_latency = "1ns"
topology = {builder}()
topology.link_latency = "10ns"
topology.router = router
for name, value in {attributes}.items():
    setattr(router if name in {router_keys} else topology, name, value)
cluster = farside.Cluster(nodes=15, settings={{"memory.model": "builtin"}})
topology.build(cluster.endpoint({program!r}, "order", out="out"))
"""
ROUTER_KEYS = ("flit_size", "input_buf_size", "output_buf_size", "num_vns", "vn_remap_shm")
MESH = {"shape": "4x2", "width": "2x1", "local_ports": 2}
DRAGONFLY = {"hosts_per_router": 2, "routers_per_group": 2, "num_groups": 4, "intergroup_links": 1}


@pytest.fixture
def own_network(sst, guest):
    def build_and_run(builder, attributes):
        program = str(guest("traffic.c"))
        script = OWN_NETWORK.format(
            builder=builder, attributes=attributes, router_keys=ROUTER_KEYS, program=program
        )
        return sst(script)

    return build_and_run


@pytest.mark.sst
@pytest.mark.parametrize(
    ("builder", "attributes"),
    [
        ("topoMesh", MESH),
        ("topoTorus", {**MESH, "num_vns": 1}),
        ("topoSingle", {"num_ports": 16}),
        ("topoFatTree", {"shape": "4,4:4", "routing_alg": "adaptive"}),
        ("topoDragonFly", {**DRAGONFLY, "algorithm": "valiant"}),
        ("topoDragonFly", {**DRAGONFLY, "algorithm": "ugal"}),
        ("topoHyperX", {"shape": "4x4", "width": "1x1", "local_ports": 1, "algorithm": "DOAL"}),
    ],
)
def test_order_and_fences_hold_on_a_users_network(own_network, builder, attributes):
    done = own_network(builder, attributes)
    assert done.returncode == 0, done.stdout + done.stderr
    result = farside.Result("out")
    assert result.exit_codes == [0] * 15


@pytest.mark.sst
@pytest.mark.parametrize(
    ("wrong", "expected"),
    [
        ({"input_buf_size": "4KiB"}, "input_buf_size is 4KiB, so a packet of 4100B"),
        ({"output_buf_size": "32792b"}, "output_buf_size is 32792b, so a packet of 4100B"),
        ({"num_vns": 1}, "num_vns is 1, but Merlin's Mesh needs at least 2"),
        ({"vn_remap_shm": "map"}, "vn_remap"),
        ({"flit_size": "8B"}, "flit_size is 8B, but network.flit is 4B"),
        ({"local_ports": 1}, "8 host ports, too few for 15 nodes"),
    ],
)
def test_a_users_network_that_would_stall_is_refused(own_network, wrong, expected):
    done = own_network("topoMesh", {**MESH, **wrong})
    assert done.returncode != 0
    assert expected in done.stderr
