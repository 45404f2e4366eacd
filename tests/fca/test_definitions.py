"""Arrows, lattices and bases against their definitions and against the concepts library."""

from itertools import combinations

import numpy as np
import pytest

import workbench as wb
from workbench import limits
from workbench.fca.implications import near_implications
from workbench.fca.lattices import iceberg
from workbench.fca.mining import NeedsSupport


def random_context(seed, most_objects=12, most_attributes=8):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, most_objects + 1), rng.integers(1, most_attributes + 1)
    return wb.Context(rng.random(shape) < rng.uniform(0.1, 0.9))


def rows_of(context):
    return [frozenset(np.flatnonzero(row).tolist()) for row in context.table.to_numpy()]


def closure(context, attributes):
    everything = frozenset(range(context.shape[1]))
    return everything.intersection(*(row for row in rows_of(context) if attributes <= row))


@pytest.mark.parametrize("seed", range(25))
def test_arrows_supports_and_indicator_follow_their_definitions(seed):
    context = random_context(seed)
    rows, columns = rows_of(context), rows_of(wb.Context(context.table.T.to_numpy()))
    report, arrows, importances = wb.check_completeness(context, None), set(), {}
    weights = [1 + sum(column < other for other in columns) for column in columns]
    for g, m in np.argwhere(~context.table.to_numpy()).tolist():
        larger = [h for h, row in enumerate(rows) if rows[g] < row]
        broader = [n for n, column in enumerate(columns) if columns[m] < column]
        down, up = [h for h in larger if m in rows[h]], [n for n in broader if n in rows[g]]
        importances[g, m] = len(down) + sum(weights[n] for n in up)
        assert report.supports(g, m) == (down, up, importances[g, m])
        if down == larger or up == broader:
            arrows.add((g, m, down == larger, up == broader))
    assert set(report.arrows.itertuples(index=False)) == arrows
    assert report.weights.tolist() == weights
    assert report.table.set_index(["object", "attribute"])["importance"].to_dict() == importances
    values = [value for value in importances.values() if value]
    assert report.threshold == pytest.approx(np.mean(values or 0))
    assert report.indicator == sum(value for value in values if value >= np.mean(values))


@pytest.mark.parametrize(
    "context",
    [random_context(seed) for seed in range(25)]
    + [random_context(seed, 200, 6) for seed in range(4)]
    + [random_context(seed, 6, 200) for seed in range(4)],
)
@pytest.mark.parametrize("support", [0, 2])
def test_lattice_agrees_with_the_concepts_library(context, support):
    def key(concept):
        return frozenset(map(str, concept.extent))

    ours, theirs = wb.lattice(context, support), context.to_concepts().lattice
    kept = [concept for concept in theirs if len(concept.extent) >= support]
    assert len(ours) == len(kept)
    assert {(key(c), len(c.intent)) for c in ours} == {(key(c), len(c.intent)) for c in kept}
    assert ours.table["support"].tolist() == [len(concept.extent) for concept in ours]
    extents = [key(concept) for concept in ours]
    covers = [(extents[upper], extents[lower]) for upper, lower in ours.covers]
    assert len(set(covers)) == len(covers)
    assert set(covers) == {(key(upper), key(c)) for c in kept for upper in c.upper_neighbors}


@pytest.mark.parametrize("seed", range(40))
def test_basis_holds_exactly_the_pseudo_intents(seed):
    context, expected = random_context(seed, most_attributes=7), {}
    for size in range(context.shape[1] + 1):
        for chosen in map(frozenset, combinations(range(context.shape[1]), size)):
            respects = all(closed <= chosen for p, closed in expected.items() if p < chosen)
            if respects and (closed := closure(context, chosen)) != chosen:
                expected[chosen] = closed
    for support in (0, 2):
        rules = wb.implications(context, support).table.itertuples(index=False)
        found = {(frozenset(p), frozenset(p + c), count) for p, c, count in rules}
        counted = {(p, c, len(context.extent(p))) for p, c in expected.items()}
        assert found == {rule for rule in counted if rule[2] >= support}


@pytest.mark.parametrize("seed", range(5))
def test_near_implications_name_their_exceptions(seed):
    context = wb.Context(np.random.default_rng(seed).random((70, 6)) < 0.8)
    rules = near_implications(context, 0.75).table
    assert len(rules) > 5
    for premise, conclusion, support, confidence, exceptions in rules.itertuples(index=False):
        applies, holds = context.extent(premise), context.extent(premise + conclusion)
        assert set(exceptions) == set(applies) - set(holds)
        assert (support, confidence) == (len(holds), len(holds) / len(applies))
        assert 0.75 <= confidence < 1


def test_a_huge_lattice_is_refused_with_a_support_that_fits(monkeypatch):
    monkeypatch.setattr(limits, "CONCEPTS", 20_000)
    context = wb.Context(~np.eye(60, dtype=bool))
    for job in (wb.lattice, wb.implications):
        with pytest.raises(NeedsSupport, match="min_support=") as refusal:
            job(context)
        assert 1 < len(wb.lattice(context, refusal.value.min_support)) <= 20_000


def test_a_huge_basis_is_refused_with_a_support_that_fits(monkeypatch):
    monkeypatch.setattr(limits, "IMPLICATIONS", 50)
    context = wb.Context(np.random.default_rng(0).random((60, 20)) < 0.3)
    with pytest.raises(NeedsSupport) as refusal:
        wb.implications(context)
    assert len(wb.implications(context, refusal.value.min_support)) <= 50


def test_supports_as_shares_and_icebergs():
    context = wb.Context(~np.eye(10, dtype=bool))
    assert len(wb.lattice(context, 0.8)) == len(iceberg(context, 100)) == 1 + 10 + 45
    assert len(iceberg(context, 1024)) == 1024
    assert len(wb.lattice(context, 11)) == len(wb.lattice(context, 11).covers) == 0
    with pytest.raises(wb.WorkbenchError, match="min_support"):
        wb.lattice(context, -1)
