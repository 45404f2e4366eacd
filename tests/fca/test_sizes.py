"""A part of a lattice, of its rules or of its arrows never passes for the whole."""

import numpy as np

import workbench as wb
from workbench import limits
from workbench.fca.lattices import lattice_size

CONTEXT = wb.Context(np.random.default_rng(0).random((40, 10)) < 0.6)


def test_the_size_of_a_lattice_is_exact_or_says_that_it_is_not(monkeypatch):
    assert lattice_size(CONTEXT) == (len(CONTEXT.to_concepts().lattice), True)
    monkeypatch.setattr(limits, "CONCEPTS", 50)
    assert lattice_size(CONTEXT) == (50, False)


def test_near_implications_say_when_they_are_capped():
    count = len(wb.near_implications(CONTEXT, 0.8, top=10**6))
    cut, whole = (wb.near_implications(CONTEXT, 0.8, top=top) for top in (count - 1, count))
    assert (cut.capped, whole.capped) == (True, False)
    assert "stopped at its cap" in cut.summary


def test_arrows_are_counted_as_the_cross_table_shows_them():
    report = wb.check_completeness(CONTEXT)
    signs = report.cross_table().to_numpy()
    assert report.arrow_counts == tuple((signs == sign).sum() for sign in "↙↗↕")
    assert sum(report.arrow_counts) == len(report.arrows) > 0
