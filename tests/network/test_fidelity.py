"""The builtin models against Merlin and memHierarchy, where contention decides the time."""

import pytest
from fidelity import CASES, compare

pytestmark = pytest.mark.sst
CONTENDED = {
    "network": [
        ("incast", {}),
        ("incast", {"network.link_latency": "5us"}),
        ("all_to_all of 4 KiB", {}),
        ("all_to_all of 4 KiB", {"network.topology": "torus", "network.buffer": "5KiB"}),
        ("all_to_all", {"network.topology": "dragonfly", "network.bandwidth": "1GB/s"}),
        ("scatter", {"network.topology": "fattree", "network.bandwidth": "250MB/s"}),
    ],
    "memory": [
        (case, {}) for case in ("incast", "incast of words", "all_to_all of 4 KiB", "stencil")
    ],
}


@pytest.mark.parametrize(("part", "nodes"), [("network", 16), ("memory", 8)])
def test_errors_are_under_5_percent_on_average_and_15_at_worst(part, nodes):
    errors = [
        abs(compare(CASES[case], part, settings, nodes)[1]) for case, settings in CONTENDED[part]
    ]
    assert sum(errors) / len(errors) < 0.05, errors
    assert max(errors) < 0.15, errors
