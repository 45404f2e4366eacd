import numpy as np
import pandas as pd
import pytest

import workbench as wb
from benchmarks.inputs.networks import findings, sample
from tests.bayes import brute_force as brute
from tests.shared_data import each_shared
from workbench.bayes.columns import row_evidence
from workbench.bayes.inference.prediction import UnscoredRows


@pytest.mark.parametrize("method", ["virtual", "distribution", "soft"])
@pytest.mark.parametrize("seed", range(3))
def test_every_kind_of_cell_agrees_with_brute_force(seed, method):
    net = brute.random_network(seed, size=6)
    rows = [brute.random_evidence(net, row, row % 5) for row in range(37)]
    table = pd.DataFrame(rows, index=[f"case {row}" for row in range(37)])
    every, some = (wb.predict(net, table, targets, method) for targets in (None, ["n4", "n1"]))
    assert [*some.columns.unique("node")] == ["n4", "n1"]
    for position, (label, evidence) in enumerate(zip(table.index, rows, strict=True)):
        assert row_evidence(net, table, position) == evidence
        after = brute.posterior(net, evidence, method)
        expected = np.concatenate([brute.marginal(net, after, name) for name in net.nodes])
        np.testing.assert_allclose(every.loc[label], expected, atol=1e-9)
        others = {name: cell for name, cell in evidence.items() if name not in ("n4", "n1")}
        expected = brute.belief(net, others, "n4", method)
        np.testing.assert_allclose(some["n4"].loc[label], expected, atol=1e-9)


@pytest.mark.parametrize("path", each_shared("networks/bif/*"))
def test_a_batch_gives_what_single_queries_give(path):
    net = wb.load_network(path)
    table, target = sample(net, 70, missing=0.3), net.order[len(net) // 2]
    every, one = wb.predict(net, table), wb.predict(net, table, target)
    for row, evidence in list(enumerate(findings(table)))[::23]:
        np.testing.assert_allclose(
            every.iloc[row], wb.query(net, evidence).table["probability"], atol=1e-12
        )
        expected = wb.query(net, evidence | {target: None}, target)[target]
        assert one[target].iloc[row].to_dict() == pytest.approx(expected, abs=1e-12)


def test_rows_that_underflow_are_as_right_as_their_neighbours():
    cpt = [[0.999, 0.001], [0.001, 0.999]]
    children = [wb.Node(f"c{i}", ["x", "y"], ["root"], cpt) for i in range(400)]
    net = wb.Network([wb.Node("root", ["x", "y"], cpt=[0.3, 0.7]), *children])
    rows = [["x"] * 200 + ["y"] * 200, ["x"] + [None] * 399] * 20
    scores = wb.predict(net, pd.DataFrame(rows, columns=[c.name for c in children]), "root")
    np.testing.assert_allclose(scores["root", "x"], [0.3, 0.2997 / 0.3004] * 20, atol=1e-9)


@pytest.mark.parametrize("copies", [1, 20])
def test_an_impossible_row_is_nan_and_named(copies):
    net = wb.Network(
        [
            wb.Node("a", ["x", "y"]),
            wb.Node("b", ["x", "y"], "a", np.eye(2)),
            wb.Node("c", ["x", "y"]),
        ]
    )
    table = pd.DataFrame({"a": ["x", "x"] * copies, "b": ["x", "y"] * copies})
    with pytest.warns(UnscoredRows, match="NaN: '1'"):
        scores = wb.predict(net, table, "c")
    np.testing.assert_array_equal(scores["c", "x"], [0.5, np.nan] * copies)


def test_interventions_and_the_approximate_method_apply_to_every_row():
    net = brute.random_network(1, most_parents=1)
    table = sample(net, 9, missing=0.5)
    scores = wb.predict(net, table, "n0", interventions={"n1": "s0"}, approximate=True)
    assert "Approximate" in scores.attrs["label"]
    for row, evidence in enumerate(findings(table.drop(columns=["n0", "n1"]))):
        expected = wb.query(net, evidence, interventions={"n1": "s0"})["n0"]
        assert scores["n0"].iloc[row].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("method", ["virtual", "distribution", "soft"])
def test_no_rows_and_no_evidence(method):
    net = brute.random_network(0)
    table = sample(net, 10)
    assert wb.predict(net, table.head(0), "n1", method).shape == (0, len(net.nodes["n1"].states))
    prior = wb.predict(net, table[["n1"]], "n1", method)
    np.testing.assert_allclose(prior, [brute.belief(net, {}, "n1")] * 10)


def test_a_table_about_something_else_is_refused():
    with pytest.raises(wb.WorkbenchError, match="No column is named after a node"):
        wb.predict(brute.random_network(0), pd.DataFrame({"price": [1]}))
