"""The `xbgas` study, at its quick sizes."""

import pandas as pd

from farside.analysis.study import run_study


def test_every_claim_is_measured_and_every_large_gap_has_a_cause(tmp_path):
    study = run_study("xbgas", quick=True, out=tmp_path / "study")
    ours = {claim.text: claim.ours for claim in study.claims}
    # A request and its response each have a header of 4 bytes.
    assert ours["Payload share at 1 B"] == round(100 * 1 / (1 + 8), 2) == 11.11
    assert ours["Payload share at 1 KiB"] == round(100 * 1024 / (1024 + 8), 2) == 99.22
    claims = study.claims_table()
    assert "UNEXPLAINED" not in set(claims["cause"])
    assert "not measured" not in set(claims["verdict"])

    # Scatter makes one put for each of its 4 * 100 elements, and then a barrier.
    scatter = pd.read_csv(study.path / "workloads.csv").set_index("workload").loc["scatter"]
    assert 10 < scatter["xbgas_instructions"] / 400 < 32
    assert scatter["xbgas_instructions"] < scatter["rdma_instructions"] < 400 * 50
