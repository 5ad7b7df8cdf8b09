"""The `xbgas` study, at its quick sizes."""

import pandas as pd


def test_the_xbgas_study_keeps_its_verdicts(pinned_study):
    study = pinned_study("xbgas")
    ours = {claim.text: claim.ours for claim in study.claims}
    # A request and its response each have a header of 4 bytes.
    assert ours["Payload share at 1 B"] == round(100 * 1 / (1 + 8), 2) == 11.11
    assert ours["Payload share at 1 KiB"] == round(100 * 1024 / (1024 + 8), 2) == 99.22

    # Scatter makes one put for each of its 4 * 100 elements, and then a barrier.
    scatter = pd.read_csv(study.path / "workloads.csv").set_index("workload").loc["scatter"]
    assert 10 < scatter["xbgas_instructions"] / 400 < 32
    assert scatter["xbgas_instructions"] < scatter["rdma_instructions"] < 400 * 50
