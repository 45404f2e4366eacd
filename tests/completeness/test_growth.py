"""The short cuts for large contexts give what the plain definitions give."""

import numpy as np
import pytest
from scipy import sparse

from workbench.fca import arrows


@pytest.mark.parametrize("seed", range(3))
def test_searching_for_supersets_in_parts_changes_no_importance(seed, monkeypatch):
    table = np.random.default_rng(seed).random((1_500, 16)) < np.linspace(0.05, 0.6, 16)
    table[:, 0] &= table[:, 15]
    table[:3], table[:, 1] = False, False
    marks = table.astype(float)
    larger, broader = (
        (side @ side.T == side.sum(axis=1)[:, None])
        & (side.sum(axis=1)[:, None] < side.sum(axis=1))
        for side in (marks, marks.T)
    )
    values = (larger @ marks + (marks * (broader.sum(axis=1) + 1)) @ broader.T)[~table]
    monkeypatch.setattr(arrows, "_WORTH_A_PART", 0)
    found = arrows.Arrows(sparse.csr_array(table)).importances
    assert found.tolist() == np.bincount(values[values > 0].astype(int)).tolist()
