"""The default settings on OAEI's references."""

import pytest

import workbench as wb
from benchmarks.tuning.matching_prior import ANATOMY, PAIRS, TASKS, fit, task
from tests.shared_data import shared
from workbench.matching.tuning import FITTED


@pytest.mark.parametrize(("names", "size", "least"), [(PAIRS, 102, 0.70), ([ANATOMY], 1516, 0.92)])
def test_micro_f1(names, size, least):
    shared("matching")
    results = [(wb.match(*task(name)[:2]).pairs(), task(name)[2].pairs()) for name in names]
    assert sum(len(truth) for _, truth in results) == size
    correct = sum(len(found & truth) for found, truth in results)
    assert 2 * correct / (size + sum(len(found) for found, _ in results)) >= least


def test_the_weights_are_those_that_the_evidence_gives():
    shared("matching")
    assert fit(TASKS) == pytest.approx(FITTED, abs=0.15)
