import pytest

import farside


@pytest.fixture(scope="session")
def measured(guest, tmp_path_factory):
    """A run of measured.c on two nodes, with node 0's timeline."""
    cluster = farside.Cluster(2, settings={"trace.timeline": "on"})
    result = cluster.run(guest("measured.c"), out=tmp_path_factory.mktemp("measured"))
    assert result.ok, result.message
    return result
