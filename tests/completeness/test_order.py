"""Neither the order of rows and columns nor that of triples changes a report."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.ontology.terms import RDF


def noisy(seed):
    rng = np.random.default_rng(seed)
    truth = (rng.random((4, 12)) < 0.4)[rng.integers(4, size=40)]
    return truth, pd.DataFrame(truth & (rng.random(truth.shape) < 0.9))


def shuffled(table):
    return table.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=1)


@pytest.mark.parametrize("named", [False, True])
def test_shuffling_a_table_changes_nothing_in_its_report(named):
    table = noisy(1)[1]
    if named:
        table = table.add_prefix("m").add_prefix("g", axis=0)
        table["colour"] = ["red", "green", None, "red", "blue"] * 8
    first, second = (wb.check_completeness(t, None) for t in (table, shuffled(table)))
    pd.testing.assert_frame_equal(first.table, second.table, check_exact=True)
    assert first.likely_missing == second.likely_missing > 0
    assert not second.context.crosses[second.rows, second.columns].any()


def test_an_array_without_names_gets_the_same_scores_in_any_order():
    table = noisy(2)[1]
    first, second = (wb.check_completeness(t.to_numpy(), None) for t in (table, shuffled(table)))
    assert first.table["score"].tolist() == second.table["score"].tolist()


def test_the_seed_hardly_moves_the_count_of_a_small_table():
    truth, table = noisy(3)
    gaps = (truth > table.to_numpy()).sum()
    for seed in range(3):
        assert wb.check_completeness(table, seed=seed).likely_missing == pytest.approx(gaps, 0.25)


def test_the_order_of_triples_and_the_names_of_blank_nodes_change_nothing():
    triples = wb.load_example("wildlife").ontology.triples()
    kinds = sorted({o for _, p, o in triples if p == RDF.type and "w3.org" not in o})[:2]
    first, second = (
        wb.check_ontology(
            wb.Ontology.from_triples(
                [*zip(["_:a", "_:b"][::step], [RDF.type] * 2, kinds, strict=True), *triples[::step]]
            )
        ).suggestions
        for step in (1, -1)
    )
    columns = ["relation", "attribute", "score", "probability"]
    pd.testing.assert_frame_equal(first[columns], second[columns], check_exact=True)
