import numpy as np
import pytest

import workbench as wb
from tests.bayes.brute_force import belief, random_evidence, random_network
from workbench.bayes.inference.propagation import FactorGraph
from workbench.core.errors import ImpossibleEvidence


def marginals(table, combine=np.sum):
    axes = range(table.ndim)
    sums = [combine(table, axis=tuple(a for a in axes if a != axis)) for axis in axes]
    return np.concatenate([part / part.sum() for part in sums])


@pytest.mark.parametrize("maximise", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_a_tree_is_exact_in_two_sweeps(seed, maximise):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 4, 9)
    unary = [rng.random(size) for size in sizes]
    graph, operands = FactorGraph(sizes), []
    for first in rng.permutation([1, 3, 5, 7]):
        scope = rng.permutation([rng.integers(first), first, first + 1]).tolist()
        table = rng.random(sizes[scope]) * (rng.random(sizes[scope]) > 0.2)
        graph.add_tables([scope], table)
        operands += [table, scope]
    for variable, weights in enumerate(unary):
        operands += [weights, [variable]]
    found = graph.propagate(np.concatenate(unary), damping=0.5, maximise=maximise)
    expected = marginals(np.einsum(*operands, range(9)), np.max if maximise else np.sum)
    assert (found.converged, found.iterations) == (True, 2)
    np.testing.assert_allclose(found.beliefs, expected, atol=1e-12)


@pytest.mark.parametrize("maximise", [False, True])
def test_at_most_one_equals_its_table_even_with_loops(maximise):
    cells = np.arange(16).reshape(4, 4)
    groups = np.vstack([cells, cells.T])
    unary = np.random.default_rng(0).random((16, 2))
    unary[5], unary[2] = (0, 1), (1, 0)
    quick, slow = FactorGraph([2] * 16), FactorGraph([2] * 16)
    quick.add_at_most_one(np.arange(0, 33, 4), groups.ravel())
    slow.add_tables(groups, np.indices((2,) * 4).sum(axis=0) <= 1)
    ours, theirs = (g.propagate(unary, 0.3, maximise=maximise) for g in (quick, slow))
    assert ours.converged
    np.testing.assert_allclose(ours.beliefs, theirs.beliefs, atol=1e-9)
    assert ours.beliefs[[1, 4, 5], 1].tolist() == [0, 0, 1]


def test_a_group_of_100_000_takes_linear_time_and_stays_exact():
    count = 100_000
    graph = FactorGraph(np.full(count, 2))
    graph.add_at_most_one([0, count], np.arange(count))
    np.testing.assert_allclose(graph.propagate(np.ones((count, 2))).beliefs[:, 1], 1 / (count + 1))


def test_an_unsettled_run_and_a_contradiction_are_told():
    graph = FactorGraph([2, 2, 2])
    graph.add_tables([[0, 1], [1, 2], [2, 0]], [[9, 1], [1, 9]])
    unary = [[2, 1], [1, 1], [1, 1]]
    assert not graph.propagate(unary, max_iterations=2).converged
    assert graph.propagate(unary).converged
    graph.add_at_most_one([0, 2], [0, 1])
    assert np.isnan(graph.propagate([[0, 1], [0, 1], [1, 1]]).beliefs[0]).all()


def test_an_empty_graph_has_no_beliefs():
    assert FactorGraph([]).propagate(np.empty((0, 2))).beliefs.shape == (0, 2)


@pytest.mark.parametrize(
    ("scopes", "tables"),
    [([[0, 2]], np.ones((2, 2))), ([[0, 1]], np.ones((2, 3))), ([[0]], [1, -1])],
)
def test_a_factor_that_does_not_fit_is_refused(scopes, tables):
    with pytest.raises(wb.WorkbenchError):
        FactorGraph([2, 2]).add_tables(scopes, tables)


@pytest.mark.parametrize("method", ["virtual", "distribution", "soft"])
@pytest.mark.parametrize("seed", range(3))
def test_the_approximate_method_is_labelled_and_exact_on_a_tree(seed, method):
    net = random_network(seed, most_parents=1)
    evidence = random_evidence(net, seed, 3)
    beliefs = wb.query(net, evidence, method=method, approximate=True)
    assert "Approximate" in beliefs.label
    assert "Approximate" in beliefs.summary
    for name in net.nodes:
        assert [*beliefs[name].values()] == pytest.approx(belief(net, evidence, name, method))


def test_the_approximate_method_names_a_conflict():
    net = wb.Network(
        [
            wb.Node("a", ["x", "y"]),
            wb.Node("b", ["x", "y"], "a", np.eye(2)),
            wb.Node("c", ["x", "y"]),
        ]
    )
    with pytest.raises(ImpossibleEvidence) as caught:
        wb.query(net, {"a": "x", "c": "x", "b": "y"}, approximate=True)
    assert caught.value.findings == ("a", "b")
