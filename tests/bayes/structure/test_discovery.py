from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from scipy.stats import chi2_contingency, dirichlet_multinomial, multinomial

import workbench as wb
from benchmarks.bench_certainty.graphs import distance
from benchmarks.inputs.networks import published, sample
from tests.shared_data import shared
from workbench.bayes import editing
from workbench.bayes.structure.discovery.directions import reversible
from workbench.bayes.structure.discovery.scores import Scorer, _priors
from workbench.bayes.structure.discovery.shortlists import Screen
from workbench.bayes.structure.refitting import refit

YES_NO = ["yes", "no"]
FOLLOWS = [[0.85, 0.15], [0.2, 0.8]]
GARDEN = wb.Network(
    [
        wb.Node("season", YES_NO),
        wb.Node("rain", YES_NO, ["season"], FOLLOWS),
        wb.Node("hose", YES_NO),
        wb.Node(
            "wet", YES_NO, ["rain", "hose"], [[0.99, 0.01], [0.8, 0.2], [0.8, 0.2], [0.05, 0.95]]
        ),
        wb.Node("slip", YES_NO, ["wet"], FOLLOWS),
        wb.Node("noise", YES_NO),
    ]
)
DAYS = sample(GARDEN, 1500)


def test_the_score_is_the_mean_marginal_likelihood():
    rng = np.random.default_rng(0)
    codes = np.sort(rng.choice(3, (3, 300), p=[0.6, 0.3, 0.1]), axis=0)[::-1].astype(np.int32)
    order = np.argsort(-np.bincount(codes[0]))
    rows = pd.crosstab([codes[1], codes[2]], codes[0]).to_numpy()[:, order]
    priors, costs = _priors(rows.sum(axis=0))
    logs = [
        cost
        + sum(
            dirichlet_multinomial.logpmf(row, prior, row.sum())
            - multinomial.logpmf(row, row.sum(), np.full(3, 1 / 3))
            - row.sum() * np.log(3)
            for row in rows
        )
        for prior, cost in zip([*priors, np.full(3, 1 / 27)], [*costs, 0], strict=True)
    ]
    scorer = Scorer(codes, np.full(3, 3))
    expected = pytest.approx(logsumexp(logs) - np.log(len(logs)), abs=1e-3)
    assert scorer.scores(0, [1], [2])[0] == expected
    assert scorer.scores(0, [2, 1], [])[0] == expected


@pytest.mark.parametrize("seed", range(25))
def test_reversible_arcs_are_those_that_turn_in_an_equivalent_graph(seed):
    def colliders(arcs):
        links = {*map(frozenset, arcs)}
        pairs = combinations(sorted(arcs), 2)
        return {(a, c, b) for (a, b), (c, d) in pairs if b == d and {a, c} not in links}

    rng = np.random.default_rng(seed)
    arcs = [arc for arc in combinations(range(5), 2) if rng.random() < 0.6]
    settled = {arc for arc in arcs if rng.random() < 0.15}
    turned = set()
    for other in product(*([arc] if arc in settled else [arc, arc[::-1]] for arc in arcs)):
        if colliders(other) == colliders(arcs) and nx.is_directed_acyclic_graph(nx.DiGraph(other)):
            turned |= set(arcs) - set(other)
    assert reversible(arcs, settled) == turned


@pytest.mark.parametrize("missing", [0, 0.2])
def test_alarm_is_found(missing):
    shared("networks")
    alarm = published("alarm")
    found = wb.suggest_network(sample(alarm, 5000, seed=7, missing=missing))
    assert distance(found.arcs, alarm.arcs) <= 20


def test_the_screen_gives_pearsons_statistic_and_looks_past_the_parents():
    codes = np.array([pd.factorize(DAYS[name])[0] for name in ("season", "rain", "wet", "hose")])
    codes[2] += codes[3]
    screen = Screen(codes.astype(np.uint32), codes.max(axis=1) + 1)
    alone = list(screen.promise([[]] * 4))[2]
    pearson = chi2_contingency(pd.crosstab(codes[2], codes[0])).statistic
    assert alone[0] == pytest.approx(pearson**0.5 - 2**0.5, rel=0.02)
    assert list(screen.promise([[], [], [1], []]))[2][0] < 2 < alone[0]


@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_wide_table_is_searched_through_shortlists(missing):
    gardens = [sample(GARDEN, 1000, seed, missing=missing) for seed in range(18)]
    table = pd.concat([days.add_suffix(str(i)) for i, days in enumerate(gardens)], axis=1)
    arcs = [(f"{a}{i}", f"{b}{i}") for i in range(18) for a, b in GARDEN.arcs]
    assert distance(wb.suggest_network(table).arcs, arcs) <= len(arcs) / 10


def test_noise_with_gaps_has_no_arcs():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice([*"abc"], (300, 12)))
    assert wb.suggest_network(table.mask(rng.random(table.shape) < 0.5)).arcs == ()


@pytest.mark.parametrize("target", [None, "wet"])
def test_no_arc_runs_against_the_tiers(target):
    net = wb.suggest_network(DAYS, target, tiers=[["season"], ["rain", "hose"], "wet", ["slip"]])
    assert set(net.arcs) == set(GARDEN.arcs)
    backwards = wb.suggest_network(DAYS, target, tiers=[["slip"], ["wet"]])
    assert ("slip", "wet") in backwards.arcs
    renamed = editing.rename_node(backwards, "slip", "fall").network
    assert ("fall", "wet") in refit(renamed, DAYS.rename(columns={"slip": "fall"})).arcs


def test_tiers_that_contradict_are_refused():
    with pytest.raises(wb.WorkbenchError, match="more than one tier"):
        wb.suggest_network(DAYS, tiers=[["rain"], ["wet", "rain"]])
    with pytest.raises(wb.WorkbenchError, match=r"wet → rain .* tiers"):
        wb.suggest_network(DAYS, tiers=[["rain"], ["wet"]], required=[("wet", "rain")])


def test_a_likely_arc_settles_a_direction_and_gives_way_to_the_data():
    for arc in [("season", "rain"), ("rain", "season")]:
        net = wb.suggest_network(DAYS, likely=[arc, ("season", "slip")])
        assert arc in net.arcs
        assert distance(net.arcs, GARDEN.arcs) == 0


def test_a_copy_of_a_column_hangs_from_it():
    net = wb.suggest_network(DAYS.assign(damp=DAYS["wet"].map({"yes": "a", "no": "b"})))
    assert distance(net.arcs, [*GARDEN.arcs, ("wet", "damp")]) == 0


def test_the_search_can_be_stopped():
    def stop(share, step):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wb.suggest_network(DAYS, progress=stop)


def test_resampling_tells_sure_arcs_from_doubtful_ones():
    drawn = editing.remove_arc(editing.add_arc(GARDEN, "noise", "season"), "wet", "slip").network
    found = wb.arc_confidence(drawn, DAYS, resamples=20)
    rows = found.table.set_index(["parent", "child"])
    assert rows.loc["noise", "season"]["confidence"] < 0.5
    assert rows.loc["hose", "wet"][["confidence", "direction"]].tolist() == [1, "clear"]
    assert rows.loc["season", "rain"][["confidence", "direction"]].tolist() == [1, "cannot tell"]
    assert not rows.loc["wet", "slip"]["in_network"]
    heads = {(edge.source, edge.target): edge.arrow for edge in found.figure().edges}
    assert (heads["hose", "wet"], heads["season", "rain"]) == (True, False)
    tiered = wb.suggest_network(DAYS, tiers=[["season"], ["rain"]])
    table = wb.arc_confidence(tiered, DAYS, resamples=3).table
    assert table.set_index("parent").loc["season", "direction"] == "given"
