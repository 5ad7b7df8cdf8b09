"""What remote accesses do, and how long they take."""

import pytest

from support import BUILTIN, total

MODELS = [
    pytest.param({"engine": "embedded"}, BUILTIN, id="embedded"),
    pytest.param(
        {"engine": "sst"}, {"memory.model": "builtin"}, id="merlin", marks=pytest.mark.sst
    ),
    pytest.param({"engine": "sst"}, {"l2.size": "64KiB"}, id="merlin+memh", marks=pytest.mark.sst),
]


def test_instructions_do_what_their_standard_counterparts_do(run, guest, engine):
    result = run(guest("xbgas_instructions.c"), nodes=3, engine=engine)
    assert result.writers("stdout") == []
    assert total(result, "arbiter.local") > 0
    assert total(result, "nic.requests_sent") == total(result, "nic.responses_received") > 0


@pytest.mark.parametrize(("how", "models"), MODELS)
@pytest.mark.parametrize(
    ("target", "routers", "nic", "nlb", "link", "router"),
    [(1, 2, 64, 1, 20, 2), (8, 5, 30, 4, 14, 6)],
)
def test_idle_load_latency(run, guest, how, models, target, routers, nic, nlb, link, router):
    """All in cycles of 2 GHz, at which a 4-byte flit takes one cycle on an 8 GB/s link."""
    settings = {
        "nic.latency": nic,
        "nlb.latency": nlb,
        "network.link_latency": f"{link * 500}ps",
        "network.router_latency": f"{router * 500}ps",
    }
    result = run(guest("remote.c"), "load", target, nodes=9, settings=settings | models, **how)

    def across(flits):
        # Every flit onto the first link, each link's flight, and in each router its latency, the
        # wait for the crossbar's next edge, and one flit time onto the next link.
        return flits + (routers + 1) * link + routers * (router + 1 + 1)

    header, data, l2_hit = 1, 2, 20
    there = 1 + nlb + nic + across(header) + nic
    back = nic + across(header + data) + nic
    assert int(result.stdout()) == there + l2_hit + back


@pytest.mark.parametrize(("how", "models"), MODELS[:2])
def test_halving_the_bandwidth_doubles_a_long_transfer(run, guest, how, models):
    def cycles(bandwidth):
        settings = {**models, "network.bandwidth": bandwidth}
        result = run(guest("remote.c"), "put", nodes=2, settings=settings, **how)
        assert total(result, "nic.requests_sent", "put") == 256  # Cut at 4 KiB.
        assert total(result, "nic.bytes_sent", "put") == 256 * (4 + 4096)
        return total(result, "core.cycles", "put")

    full, half = cycles("8GB/s"), cycles("4GB/s")
    assert 1.9 <= half / full <= 2.1
    assert 1 <= full / (256 * 1025) <= 1.02  # One flit a cycle.


@pytest.mark.parametrize(("namespaces", "misses", "hits"), [(8, 0, 80), (9, 90, 0)])
def test_one_namespace_too_many_misses_every_time(run, guest, engine, namespaces, misses, hits):
    settings = {"nlb.entries": 8}
    result = run(
        guest("remote.c"), "namespaces", namespaces, nodes=2, settings=settings, engine=engine
    )
    assert total(result, "nlb.misses", "cycle") == misses
    assert total(result, "nlb.hits", "cycle") == hits


def test_remote_stores_invalidate_the_targets_cache(run, guest, engine):
    result = run(guest("remote.c"), "poll", nodes=2, engine=engine)
    assert total(result, "l1d.invalidations", "poll") == 20


def test_latency_benchmark_approaches_the_links_bandwidth(run):
    *_, last, verdict = run("latency", nodes=2).stdout().splitlines()
    assert verdict == "verification passed"
    assert all(7.8 < float(rate) <= 8 for rate in last.split()[-2:])
