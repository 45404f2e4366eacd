"""Tables and fuzzy states tuned for a target."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime

import workbench as wb
from workbench.bayes import editing
from workbench.bayes.columns.encoding import Encoder
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.learning.conditional import Objective, Problem
from workbench.bayes.learning.maximisation import Tables
from workbench.bayes.learning.ramps import Ramps
from workbench.bayes.learning.rows import rows_of
from workbench.bayes.learning.shifts import Shifts
from workbench.bayes.model import origin


def cases(rows, seed):
    """Four columns that all repeat one sign, so that counting takes it four times."""
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.3
    sign = random.normal(50, 10, rows) + 12 * ill
    table = pd.DataFrame({name: (sign + random.normal(0, 2, rows)).round(1) for name in "abc"})
    table["d"] = np.where(sign > 55, "high", "low")
    return table.mask(random.random(table.shape) < 0.1).assign(ill=np.where(ill, "yes", "no"))


CASES, OTHERS = cases(300, 0), cases(2000, 1)
NET = wb.suggest_network(CASES, "ill", structure="naive")
TUNED, COUNTED = wb.learn(NET, CASES), wb.learn(NET, CASES, objective="likelihood")


def log_loss(net, table):
    chances = wb.predict(net, table, "ill")["ill", "yes"]
    return -np.log(np.where(table["ill"] == "yes", chances, 1 - chances)).mean()


def tables(fit):
    return model_of(fit.network).tables


@pytest.mark.parametrize("batched", [True, False])
def test_the_gradient_is_that_of_the_objective(batched, monkeypatch):
    if not batched:
        monkeypatch.setattr(exact, "_MOST_BATCH_CELLS", 0)
    net = editing.add_arc(editing.add_arc(COUNTED.network, "a", "b"), "d", "b").network
    fit = wb.learn(net, CASES[:40], objective="likelihood")
    net, model, random = fit.network, model_of(fit.network), np.random.default_rng(0)
    rows = rows_of(Encoder(net, [*CASES]), CASES[:40], "ill", ["a", "b"], random)
    free = Tables(net, 0.5, {"c": np.eye(*net.nodes["c"].cpt.shape)}, ())
    ramps = Ramps(model, {n: origin.node_ramps(net.nodes[n]) for n in "ab"}, rows.values)
    problem = Problem(model, Shifts(net, "ill", free, model.tables), ramps, free.prior, 1)
    objective = Objective(problem, rows, fit._best.sums.counts, random)
    point = -random.random(len(objective.point)) / 2
    steps = np.r_[random.normal(size=(5, len(point))), np.eye(len(point))[-ramps.size :]]
    found = approx_fprime(np.zeros(len(steps)), lambda z: objective.loss(point + z @ steps, 2)[0])
    assert steps @ objective.loss(point, 2)[1] == pytest.approx(found, abs=2e-3)


def test_tuning_stops_counting_evidence_twice_and_keeps_the_belief_bars():
    assert (TUNED.objective, COUNTED.objective) == ("prediction", "likelihood")
    assert log_loss(TUNED, OTHERS) < min(0.485, log_loss(COUNTED, OTHERS) - 0.01)
    one = OTHERS[["a", "ill"]].dropna()
    assert log_loss(TUNED, one) < log_loss(COUNTED, one) + 0.04
    beliefs = wb.query(TUNED.network)
    assert beliefs["ill"]["yes"] == pytest.approx((CASES["ill"] == "yes").mean(), abs=0.005)
    for name in "abc":
        shares = TUNED.network.nodes[name].degrees(CASES[name].dropna()).mean(axis=0)
        assert [*beliefs[name].values()] == pytest.approx(shares, abs=0.04)
    assert "tuned for ill" in TUNED.summary


def test_diagnostics_judge_the_arcs_by_the_counted_tables():
    tuned, counted = (wb.diagnose(fit, CASES) for fit in (TUNED, COUNTED))
    pd.testing.assert_frame_equal(tuned.scores, counted.scores)
    pd.testing.assert_frame_equal(tuned.dependence, counted.dependence)
    cells = tuned.intervals
    assert cells["probability"].tolist() == tables(TUNED).tolist()
    assert cells["probability"].between(cells["low"], cells["high"]).all()


def test_auto_tunes_only_what_was_suggested_for_this_target():
    by_hand = NET.replace(origin="")
    for net in (by_hand, NET.replace(target="d"), wb.suggest_network(CASES).replace(target="ill")):
        assert wb.learn(net, CASES).objective == "likelihood"
    fit = wb.learn(by_hand, CASES, objective="prediction")
    assert fit.tuned_for == "ill"
    assert fit.network.nodes["a"].memberships == NET.nodes["a"].memberships
    with pytest.raises(wb.WorkbenchError, match="needs a target"):
        wb.learn(NET.replace(target=None), CASES, objective="prediction")
    with pytest.raises(wb.WorkbenchError, match="No row shows ill"):
        wb.learn(NET, CASES.drop(columns="ill"), objective="prediction")


def test_a_target_with_parents_keeps_its_baseline():
    net = editing.add_arc(editing.remove_arc(NET, "ill", "d"), "d", "ill").network
    found = wb.query(wb.learn(net, CASES).network)["ill"]["yes"]
    assert found == pytest.approx((CASES["ill"] == "yes").mean(), abs=0.02)


def test_tuning_leaves_no_trace_in_what_is_learned_next():
    assert any(TUNED.network.nodes[n].memberships != NET.nodes[n].memberships for n in "abc")
    assert TUNED.network.nodes["a"].states == NET.nodes["a"].states
    assert origin.unlearned(TUNED.network) == origin.unlearned(COUNTED.network)
    assert wb.learn(TUNED, CASES).network == TUNED.network
    assert wb.learn(TUNED, CASES, objective="likelihood").network == COUNTED.network


def test_an_experts_word_is_respected():
    nodes = COUNTED.network.nodes
    terms = [replace(m, iri=f"urn:term:{i}") for i, m in enumerate(nodes["c"].memberships)]
    net = NET.with_nodes(
        replace(nodes["a"], frozen=True),
        replace(nodes["b"], prior_strength=1e5),
        replace(NET.nodes["c"], memberships=terms),
    )
    tuned = wb.learn(net, CASES, fixed_rows={"d": [True, False]}).network.nodes
    assert all(tuned[name].memberships == net.nodes[name].memberships for name in "abc")
    assert tuned["a"].cpt.tolist() == nodes["a"].cpt.tolist()
    assert np.allclose(tuned["b"].cpt, nodes["b"].cpt, atol=0.002)
    assert tuned["d"].cpt[0].tolist() == [0.5, 0.5] != tuned["d"].cpt[1].tolist()


def test_weights_equal_repeated_rows_in_any_order():
    counts = np.arange(len(CASES)) % 3
    repeated = CASES.iloc[np.repeat(np.arange(len(CASES)), counts)].sample(frac=1, random_state=0)
    weighted = wb.learn(NET, CASES, weights=counts)
    assert np.allclose(tables(weighted), tables(wb.learn(NET, repeated)), atol=1e-4)


def test_a_stop_during_tuning_keeps_the_counted_tables():
    said = []
    fit = wb.learn(
        NET, CASES, progress=lambda _, text: said.append(text), stop=lambda: "Tuning" in said[-1]
    )
    assert fit.stopped
    assert fit.objective == "likelihood"
    assert np.array_equal(tables(fit), tables(COUNTED))


@pytest.mark.parametrize("rows", [2, 5, 25])
@pytest.mark.parametrize("smoothing", [0, 0.5])
def test_a_few_rows_give_a_sound_network(rows, smoothing):
    table = CASES.groupby("ill").head(rows)
    net = wb.learn(NET, table, smoothing=smoothing).network
    assert np.isfinite(wb.predict(net, table, "ill")).all(axis=None)
