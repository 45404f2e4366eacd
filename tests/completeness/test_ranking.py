import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score

import workbench as wb
from tests.shared_data import shared
from tests.turtle import ontology
from workbench.completeness.overview import check_ontology
from workbench.completeness.ranking.cooccurrence import Cooccurrence
from workbench.core.sparse import values_at
from workbench.examples.wildlife import GAPS


def planted(objects=300, attributes=30, kinds=12):
    rng = np.random.default_rng(0)
    return (rng.random((kinds, attributes)) < 0.25)[rng.integers(kinds, size=objects)]


def hide(truth, seed=0):
    return truth & (np.random.default_rng(seed).random(truth.shape) > 0.05)


def precision(report, truth, left):
    """By scikit-learn, over all empty cells; those that are not listed come last."""
    scores = np.full(truth.shape, -1e9)
    scores[report.rows, report.columns] = report.table["score"]
    return average_precision_score(truth[~left], scores[~left])


@pytest.mark.parametrize("turned", [False, True])
def test_hidden_crosses_are_found_and_counted(turned):
    truth = planted().T if turned else planted()
    left = hide(truth)
    report, hidden = wb.check_completeness(wb.Context(left)), (truth & ~left).sum()
    assert precision(report, truth, left) > 0.95
    assert hidden / 2 < report.likely_missing < hidden * 2
    assert wb.check_completeness(wb.Context(truth)).likely_missing <= 1
    assert report.table["score"].is_monotonic_decreasing
    assert report.table["reason"].str.contains("“").all()


def test_zoo_reaches_its_target():
    truth = wb.load_context(shared("contexts/zoo.cxt")).table.to_numpy()
    lefts = [hide(truth, seed) for seed in range(3)]
    reports = [wb.check_completeness(wb.Context(left)) for left in lefts]
    assert (
        np.mean([precision(r, truth, left) for r, left in zip(reports, lefts, strict=True)]) > 0.89
    )


def test_recovery_tells_structure_from_noise():
    noise = np.random.default_rng(0).random((300, 30)) < 0.25
    clear, blind = (wb.check_completeness(wb.Context(t)).recovery for t in (planted(), noise))
    assert clear.average_precision > 0.95
    assert blind.average_precision < 0.1


def test_the_regression_equals_a_fit_without_the_cell_s_row_and_column():
    table = planted(40, 8).astype(float)
    rows, columns = (side.astype(np.int32) for side in np.nonzero(table == 0))
    guesses = Cooccurrence(sparse.csr_array(table > 0)).signs(rows, columns)[4]
    for row, column, guess in zip(rows, columns, guesses, strict=True):
        inputs, wanted = np.delete(table, column, 1), np.delete(table[:, column], row)
        others = np.delete(inputs, row, 0)
        weights = np.linalg.solve(others.T @ others + 2 * np.eye(7), others.T @ wanted)
        assert guess == pytest.approx(inputs[row] @ weights, abs=1e-4)


def test_inverting_unrelated_attributes_apart_changes_nothing(monkeypatch):
    blocks = sparse.block_diag([hide(planted(30, 20), seed) for seed in range(20)], "csr")
    crosses = sparse.csr_array(blocks.toarray()[:, np.random.default_rng(0).permutation(400)])
    cells = np.array(np.nonzero(~crosses.toarray()[:40]), np.int32)
    apart = Cooccurrence(crosses).signs(*cells)
    monkeypatch.setattr("workbench.completeness.ranking.cooccurrence._BATCH", 1_000)
    np.testing.assert_allclose(apart, Cooccurrence(crosses).signs(*cells), atol=1e-5)


def test_cells_are_looked_up_in_unsorted_rows():
    rng = np.random.default_rng(0)
    matrix = sparse.random_array((40, 50), density=0.2, rng=rng, format="csr")
    matrix = matrix[:, rng.permutation(50)]
    rows, columns = rng.integers(30, size=(2, 2_000))
    assert (values_at(matrix, rows, columns) == matrix.toarray()[rows, columns]).all()


def test_a_large_sparse_context_is_ranked_without_a_dense_table():
    rng, size = np.random.default_rng(0), 60_000
    rows = np.repeat(np.arange(size), 3)
    columns = (rows // 20 * 3 + np.tile(np.arange(3), size)) * 7
    kept = rng.random(len(rows)) > 0.01
    context = wb.Context(sparse.coo_array((np.ones(kept.sum()), (rows[kept], columns[kept]))))
    report = wb.check_completeness(context, top=500)
    gaps = set(zip(rows[~kept], columns[~kept], strict=True))
    assert len(set(zip(report.rows, report.columns, strict=True)) & gaps) > 490
    assert report.indicator > 0
    with pytest.raises(wb.WorkbenchError, match="too many cells"):
        _ = context.table


def test_names_find_a_missing_subclass_link():
    sides, parts = (
        ("Left", "Right", "Upper", "Lower"),
        ("Vein", "Artery", "Nerve", "Bone", "Muscle"),
    )
    links = [f":{side}{part} rdfs:subClassOf :{part} ." for side in sides for part in parts]
    onto = ontology(" ".join(links[1:]) + ":LeftVein a owl:Class .")
    best = wb.check_completeness(wb.relation_context(onto, "rdfs:subClassOf")).table.iloc[0]
    assert best["reason"] == "The name “LeftVein” holds the words of “Vein”."


def test_the_examples_gaps_lead_the_suggestions():
    overview = check_ontology(wb.load_example("wildlife").ontology)
    top = overview.suggestions.head(15)
    assert {(s, o) for s, _, o in GAPS} <= set(zip(top.object_iri, top.attribute_iri, strict=True))
    assert overview.likely_missing == overview.table["likely_missing"].sum() > 2


def test_the_same_seed_gives_the_same_report():
    context = wb.Context(hide(planted(60)))
    first, second = (wb.check_completeness(context, 20).table for _ in range(2))
    pd.testing.assert_frame_equal(first, second)
    assert len(first) == 20
