"""Noise gets no arc and no bold answer, and intervals allow for what the data chose."""

import json

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from benchmarks.bench_certainty.populations import causes
from workbench.bayes import editing
from workbench.bayes.model import origin, support
from workbench.project.storage.result_trees import from_tree, to_tree


def learned(cases):
    return wb.learn(wb.suggest_network(cases, "ill"), cases).network


def chances(net, cases):
    return wb.predict(net, cases, "ill")["ill", "yes"].to_numpy()


@pytest.mark.parametrize("signs", [False, True])
def test_a_random_target_stays_near_its_base_rate(signs):
    others, arcs, strays = causes([], 20, 200, 99, signs=signs)[0], 0, []
    for seed in range(4):
        net = learned(cases := causes([], 20, 150, seed, signs=signs)[0])
        arcs += len(net.children("ill"))
        strays.append(abs(chances(net, others) - (cases["ill"] == "yes").mean()).mean())
    assert np.mean(strays) < 0.04
    assert arcs <= 3


def test_causes_are_told_from_noise_and_sure_answers_are_right():
    net = learned(causes([2, 1.5], 15, 300, 0)[0])
    assert {"x0", "x1"} <= set(net.children("ill"))
    assert len(net.children("ill")) <= 4
    others, truth = causes([2, 1.5], 15, 1000, 1)
    sure = abs((found := chances(net, others)) - 0.5) > 0.45
    assert sure.sum() > 30
    assert np.where(found > 0.5, truth, 1 - truth)[sure].mean() > 0.95


def test_intervals_allow_for_the_chosen_arcs_and_cuts():
    others, truth = causes([1, 0.7, 0.5], 8, 100, 99)

    def covered(net):
        ends = wb.score_table(net, others, "ill", intervals=True).intervals["ill", "yes"]
        return ((ends["low"] <= truth) & (truth <= ends["high"])).mean()

    nets = [learned(causes([1, 0.7, 0.5], 8, 300, seed)[0]) for seed in range(6)]
    assert 0.82 < np.mean([*map(covered, nets)]) < 0.98
    assert np.mean([covered(origin.with_misfits(net, {})) for net in nets]) < 0.7


def test_the_allowance_follows_new_names_and_files():
    net = learned(causes([1.5], 2, 200, 0)[0])
    expected = wb.answer(net, {"x0": 1, "x1": 0}, "ill", "yes").interval
    net = editing.rename_node(editing.rename_node(net, "x1", "b").network, "ill", "y").network
    net = wb.extract_network(wb.embed_network(wb.Ontology.from_triples([]), net))
    assert wb.answer(net, {"x0": 1, "b": 0}, "y", "yes").interval == pytest.approx(expected)
    assert not origin.misfits(origin.unlearned(net))


def test_a_fit_is_validated_with_its_own_settings():
    rows = [
        ("yes", "yes", 30),
        ("yes", "no", 5),
        ("no", "yes", 8),
        ("no", "no", 40),
        ("?!", "no", 9),
    ]
    cases = pd.DataFrame(rows, columns=["sign", "ill", "many"])
    net = wb.Network([wb.Node("ill", ["yes", "no"]), wb.Node("sign", ["yes", "no"], ["ill"])])
    settings = {"weights": "many", "smoothing": 9, "fixes": {"values": {"sign": {"?!": None}}}}
    fit = wb.learn(net, cases, **settings)
    found = wb.cross_validate(fit, cases, "ill", folds=2)
    assert found.cases == 92
    assert found.log_loss == wb.cross_validate(net, cases, "ill", folds=2, **settings).log_loss
    assert found.log_loss != wb.cross_validate(fit, cases, "ill", folds=2, smoothing=1).log_loss
    assert wb.arc_confidence(fit, cases, resamples=3).table["confidence"].tolist() == [1]


def test_a_fit_that_ends_before_tuning_says_so_and_keeps_the_allowance():
    cases = causes([1.5], 2, 200, 0)[0]
    net, asked = wb.suggest_network(cases, "ill"), iter(range(99))
    stopped = wb.learn(net, cases, stop=lambda: next(asked) > 0)
    assert "(stopped)" in stopped.summary
    counted = origin.misfits(wb.learn(net, cases, objective="likelihood").network)
    assert origin.misfits(stopped.network) == counted != {}
    assert origin.misfits(wb.learn(net, cases).counted.network) == counted


def test_weights_give_the_intervals_of_repeated_rows():
    cases, times = causes([1.5, 1], 1, 200, 0)[0], np.arange(200) % 5
    repeated = cases.loc[cases.index.repeat(times)]
    net = wb.suggest_network(repeated, "ill")
    fits = wb.learn(net, cases, weights=times), wb.learn(net, repeated)
    one, other = (wb.answer(f.network, {"x0": 1, "x1": 0}, "ill", "yes").interval for f in fits)
    assert one == pytest.approx(other, abs=0.003)


def test_a_slope_names_no_threshold_and_is_laid_only_for_tuning():
    cases = causes([1.5], 0, 300, 1)[0]
    net = wb.suggest_network(cases, "ill")
    assert net.nodes["x0"].states == ("lower", "higher")
    by_hand = wb.suggest_states(net.replace(origin=""), cases, "x0").network
    assert wb.query(wb.learn(by_hand, cases).network, {"x0": 2})["ill"]["yes"] > 0.72


def test_a_run_of_the_well_is_no_threshold_in_a_rare_illness():
    for seed in range(5):
        random = np.random.default_rng(seed)
        x = random.normal(size=2000)
        cases = pd.DataFrame({"x": x, "ill": random.logistic(size=2000) < 1.5 * x - 5})
        ramps = origin.node_ramps(wb.suggest_network(cases, "ill").nodes["x"])
        assert ramps[0][1] - ramps[0][0] > 0.2


def test_many_faint_causes_count_together():
    others = causes([0.15] * 150, 0, 500, 9, signs=True)[0]
    found = chances(learned(causes([0.15] * 150, 0, 500, 0, signs=True)[0]), others)
    assert -np.log(np.where(others["ill"] == "yes", found, 1 - found)).mean() < 0.66


def test_rows_without_a_parents_column_count_for_little():
    cases = causes([1.5], 0, 300, 1)[0]
    net = wb.learn(learned(cases), cases.drop(columns="ill")).network
    assert support.cases_behind(net)["x0"].sum() == pytest.approx(30, abs=0.2)


def test_a_kept_fit_has_the_allowance_and_not_the_cases():
    cases, parts = causes([1.5], 1, 200, 0)[0], []
    fit = wb.learn(wb.suggest_network(cases, "ill"), cases)
    tree = to_tree(fit, lambda part: parts.append(part) or len(parts) - 1)
    assert '"table"' not in json.dumps(tree)
    kept = from_tree(tree, parts.__getitem__)
    assert origin.misfits(kept.network) == origin.misfits(fit.network) != {}
