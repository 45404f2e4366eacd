"""Noise gets no arc and no bold answer, and intervals allow for what the data chose."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from benchmarks.bench_certainty.populations import causes
from workbench.bayes import editing
from workbench.bayes.model import origin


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
