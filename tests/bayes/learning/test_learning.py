from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from benchmarks.inputs.networks import sample
from tests.bayes import brute_force as brute
from tests.shared_data import shared
from workbench.bayes.inference.engine.evidence_batch import SHARES, Cases
from workbench.bayes.inference.engine.expansion import expand
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.learning import learning_steps
from workbench.bayes.learning.expectation import EXPANSION, TrainingData
from workbench.core.errors import ImpossibleEvidence


def blank(net):
    return net.replace(replace(node, cpt=()) for node in net.nodes.values())


def mixed_table(net, rows):
    return pd.DataFrame(
        [brute.random_evidence(net, row, row % (len(net) + 1)) for row in range(rows)]
    )


def row_expectation(net, row):
    """Numbers split the row by their memberships; reports stay likelihoods."""
    cells = {name: cell for name, cell in row.items() if isinstance(cell, dict) or pd.notna(cell)}
    reports = {name: cell for name, cell in cells.items() if isinstance(cell, dict)}
    after, score = 0, 0
    for states, share in brute.crisp_combinations(
        net, {n: cells[n] for n in cells.keys() - reports}
    ):
        joint = brute.weighted(net, states | reports)
        after, score = after + share * joint / joint.sum(), score + share * np.log(joint.sum())
    return {n: brute.marginal(net, after, *node.parents, n) for n, node in net.nodes.items()}, score


def star(children, **root):
    """A root with fuzzy children."""
    leaves = [
        wb.Node(f"c{i}", ["x", "y"], ["root"], memberships=brute.ramps(2)) for i in range(children)
    ]
    return wb.Network([wb.Node("root", ["a", "b"], **root), *leaves])


@pytest.mark.parametrize("rows", [5, 40])
@pytest.mark.parametrize("seed", range(4))
def test_the_e_step_agrees_with_brute_force(seed, rows):
    net = brute.random_network(seed, most_parents=2)
    table = mixed_table(net, rows).astype(object)
    table.iloc[-2:] = np.random.default_rng(seed).random((2, table.shape[1]))
    table.iloc[-1, seed] = np.nan
    families, scores = zip(*(row_expectation(net, row) for _, row in table.iterrows()), strict=True)
    data, weights = TrainingData(net, table), np.arange(rows) % 3
    found, blocks = data.expect(net, weights), list(data.family_posteriors(net))
    np.testing.assert_allclose(found.row_log_likelihood, scores, atol=1e-10)
    assert found.log_likelihood == pytest.approx(weights @ scores)
    for name in net.nodes:
        each = np.array([family[name] for family in families])
        np.testing.assert_allclose(found.counts[name], np.tensordot(weights, each, 1), atol=1e-10)
        np.testing.assert_allclose(np.concatenate([b[name] for b in blocks]), each, atol=1e-10)


@pytest.mark.parametrize("smoothing", [0, 0.5, 5])
@pytest.mark.parametrize("seed", range(3))
def test_the_objective_never_falls(seed, smoothing):
    net = blank(brute.random_network(seed))
    table = mixed_table(net, 60).drop(columns="n0")
    fit = wb.learn(net, table, max_iterations=25, tolerance=0, smoothing=smoothing, restarts=2)
    assert fit.history["iteration"].tolist() == list(range(1, 26))
    assert len(fit.restarts) == 50
    assert fit.restarts.groupby("restart")["objective"].diff().min() > -1e-9
    assert fit.history["objective"].iloc[-1] == pytest.approx(fit.restarts["objective"].max())
    again = TrainingData(net, table).expect(fit.network)
    assert fit.log_likelihood == pytest.approx(again.log_likelihood)
    np.testing.assert_allclose(fit.row_log_likelihood, again.row_log_likelihood)


def test_alarm_is_recovered_from_every_row_with_a_fifth_blank():
    truth = wb.load_network(shared("networks/bif/alarm.bif.gz"))
    fit = wb.learn(blank(truth), sample(truth, 20_000, missing=0.2))
    assert fit.converged
    assert fit.restarts["restart"].nunique() == 1
    errors = []
    for name, counts in fit.counts.items():
        assert counts.sum() == pytest.approx(20_000)
        error = abs(fit.network.nodes[name].cpt - truth.nodes[name].cpt)
        errors += error[counts.sum(axis=-1) >= 100].ravel().tolist()
    assert np.mean(errors) < 0.01


def test_a_tree_too_large_to_share_is_learned_row_by_row():
    truth = wb.load_network(shared("networks/bif/munin1.bif.gz"))
    fit = wb.learn(blank(truth), sample(truth, 100, missing=0.2), max_iterations=3, tolerance=0)
    assert fit.history["objective"].is_monotonic_increasing
    assert [counts.sum() for counts in fit.counts.values()] == pytest.approx([100] * len(truth))


def test_a_latent_parent_is_found_and_the_seed_decides():
    truth = star(3, cpt=[0.3, 0.7]).with_tables(
        {f"c{i}": [[0.9, 0.1], [0.2, 0.8]] for i in range(3)}
    )
    table = sample(truth, 4000).drop(columns="root")
    fit = wb.learn(star(3), table, tolerance=1e-9, max_iterations=300)
    assert fit.hidden == ("root",)
    assert sorted(fit.network.nodes["root"].cpt) == pytest.approx([0.3, 0.7], abs=0.04)
    assert sorted(fit.network.nodes["c0"].cpt[:, 0]) == pytest.approx([0.2, 0.9], abs=0.04)
    first, same, other = (wb.learn(star(3), table, seed=s, max_iterations=2) for s in (1, 1, 2))
    assert first.network == same.network != other.network


def test_a_measurement_counts_by_membership_and_a_report_as_a_likelihood():
    net = wb.Network([wb.Node("c", ["x", "y"], memberships=brute.ramps(2))])
    measured, reported = (
        wb.learn(net, pd.DataFrame({"c": [cell] * 50}), smoothing=0).network.nodes["c"].cpt
        for cell in (0.4, {"x": 0.6, "y": 0.4})
    )
    assert measured == pytest.approx([0.6, 0.4])
    assert reported == pytest.approx([1, 0], abs=1e-4)


def test_forty_fuzzy_cells_in_a_chain_are_counted_exactly():
    names = [f"c{i}" for i in range(40)]
    nodes = [
        wb.Node(n, ["x", "y"], names[:i][-1:], memberships=brute.ramps(2))
        for i, n in enumerate(names)
    ]
    values = np.random.default_rng(0).random((30, 40))
    fit = wb.learn(wb.Network(nodes), pd.DataFrame(values, columns=names))
    shares = np.stack([1 - values, values], axis=-1)
    for i in range(1, 40):
        np.testing.assert_allclose(fit.counts[f"c{i}"], shares[:, i - 1].T @ shares[:, i])


def test_the_expansion_is_bounded_and_keeps_each_cells_shares():
    net, values = star(40), np.random.default_rng(0).random((40, 1))
    case = Cases(np.full((41, 1), -1, np.int32), np.empty(0))
    for node, value in enumerate(values, 1):
        case = case.with_weights(node, slice(None), net.nodes["c0"].degrees(value), SHARES)
    rows, weights, _ = expand(model_of(net), case, EXPANSION)
    assert rows.rows <= EXPANSION + 4 * 40
    np.testing.assert_allclose(rows.codes[1:] @ weights, values[:, 0])


def test_priors_frozen_tables_and_fixed_rows():
    net = wb.Network(
        [
            wb.Node("a", ["x", "y"], cpt=[0.9, 0.1], prior_strength=10),
            wb.Node("b", ["x", "y"], cpt=[0.25, 0.75], frozen=True),
            wb.Node("c", ["x", "y"], "b", [[0.3, 0.7], [0.3, 0.7]]),
        ]
    )
    table = pd.DataFrame({"a": ["y"] * 10, "b": [*"xy"] * 5, "c": ["x"] * 10})
    fit = wb.learn(net, table, smoothing=1, fixed_rows={"c": [True, False]})
    assert fit.network.nodes["a"].cpt == pytest.approx([0.45, 0.55])
    assert fit.network.nodes["b"].cpt.tolist() == [0.25, 0.75]
    np.testing.assert_allclose(fit.network.nodes["c"].cpt, [[0.3, 0.7], [6 / 7, 1 / 7]])
    assert wb.learn(fit.network, table).network.nodes["a"].cpt == pytest.approx([0.45, 0.55])


def test_a_zero_gives_way_to_the_data_unless_it_is_frozen():
    node = wb.Node("a", ["x", "y"], cpt=[1, 0], memberships=brute.ramps(2))
    table = pd.DataFrame({"a": ["x", "y", 0.5, "y"]}, index=[*"pqrs"])
    fit = wb.learn(wb.Network([node]), table, smoothing=0)
    assert fit.network.nodes["a"].cpt == pytest.approx([0.375, 0.625])
    frozen = wb.Network([replace(node, frozen=True)])
    with pytest.raises(ImpossibleEvidence, match=r"2 rows \('q' and 's'\).*frozen tables of 'a'"):
        wb.learn(frozen, table)
    assert wb.learn(frozen, table.loc[["p", "r"]]).counts["a"].tolist() == [2, 0]


def test_stopping_keeps_the_best_tables_so_far():
    net = brute.random_network(0)
    table, shares = sample(net, 200, missing=0.4), []
    fit = wb.learn(
        blank(net),
        table,
        progress=lambda share, _: shares.append(share),
        stop=lambda: len(shares) == 3,
    )
    assert fit.stopped
    assert shares == [0.01, 0.02, 0.03]
    steps = list(learning_steps(blank(net), table))
    assert (len(steps[2].history), steps[-1].stopped) == (3, False)
    assert fit.network == steps[2].network == wb.learn(blank(net), table, max_iterations=3).network


@pytest.mark.parametrize(
    ("cells", "settings", "message"),
    [
        ([], {}, "no rows"),
        ([None, "?"], {}, "is missing"),
        (["a"], {"max_iterations": 0}, "'max_iterations' .* from 1 up"),
        (["a"], {"smoothing": -1}, "'smoothing' .* from 0 up"),
        (["a"], {"threads": 0}, "'threads' .* from 1 up"),
    ],
)
def test_bad_input_is_named(cells, settings, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.learn(star(1), pd.DataFrame({"root": cells}), **settings)


@pytest.mark.parametrize("restarts", [1, 3])
def test_free_cells_share_what_the_fixed_ones_leave(restarts):
    net = wb.Network([wb.Node("a", ["x", "y", "z"], cpt=[0.2, 0.8, 0])])
    table = pd.DataFrame({"a": [*"xxxxxyzzz", None]})
    fit = wb.learn(
        net,
        table,
        smoothing=0,
        restarts=restarts,
        tolerance=0,
        fixed_rows={"a": [True, False, False]},
    )
    np.testing.assert_allclose(fit.network.nodes["a"].cpt, [0.2, 0.2, 0.6])


def test_very_many_fuzzy_cells_take_few_rows_and_are_right_on_average():
    net, values = star(120), np.random.default_rng(0).random((120, 200))
    cases = Cases(np.full((121, 200), -1, np.int32), np.empty(0))
    for node, value in enumerate(values, 1):
        cases = cases.with_weights(node, slice(None), net.nodes["c0"].degrees(value), SHARES)
    rows, weights, owners = expand(model_of(net), cases, EXPANSION)
    assert rows.rows <= 200 * EXPANSION
    np.testing.assert_allclose(np.bincount(owners, weights), 1)
    np.testing.assert_allclose(rows.codes[1:] @ weights / 200, values.mean(axis=1), atol=0.01)
