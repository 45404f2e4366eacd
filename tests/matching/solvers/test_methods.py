"""Each method against brute force over every world of a small model."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse

from workbench import limits
from workbench.matching.solvers import markov_logic, networks
from workbench.matching.solvers.model import Model


def model_of(log_odds, supports=(), exclusions=()):
    size = len(log_odds)
    links, groups = np.zeros((size, size)), np.zeros((len(exclusions), size))
    for first, second, weight in supports:
        links[first, second] = links[second, first] = weight
    for row, members in enumerate(exclusions):
        groups[row, list(members)] = 1
    return Model(np.array(log_odds, float), sparse.csr_array(links), sparse.csr_array(groups))


def most_probable(model, forbidden=()):
    search = markov_logic.Search()
    chosen = search.most_probable(model, model.log_odds, forbidden)
    assert search.unproven == 0
    return chosen


def loopy(seed, size=9):
    chance = np.random.default_rng(seed)
    supports = [(*chance.choice(size, 2, replace=False), chance.uniform(0, 2)) for _ in range(8)]
    groups = [chance.choice(size, chance.integers(2, 4), replace=False) for _ in range(5)]
    return model_of(chance.normal(0, 2, size), supports, groups)


def tree(seed, size=10):
    chance = np.random.default_rng(seed)
    supports, groups, placed = [], [], 1
    while placed < size:
        new = list(range(placed, min(size, placed + chance.integers(1, 4))))
        if len(new) == 1 and chance.random() < 0.7:
            supports.append((chance.integers(placed), placed, chance.uniform(0, 2)))
        else:
            groups.append([chance.integers(placed), *new])
        placed += len(new)
    return model_of(chance.normal(0, 2, size), supports, groups)


def worlds(model):
    """Every choice, and its weight."""
    choices = np.array(list(product((0, 1), repeat=len(model))))
    scores = choices @ model.log_odds + (choices @ model.supports * choices).sum(axis=1) / 2
    return choices, np.exp(scores) * (choices @ model.exclusions.T <= 1).all(axis=1)


@pytest.mark.parametrize("seed", range(15))
def test_belief_propagation_is_exact_on_trees(seed):
    choices, weights = worlds(model := tree(seed))
    assert networks.markov_marginals(model) == pytest.approx(weights @ choices / weights.sum())


@pytest.mark.parametrize("seed", range(40))
def test_the_integer_program_finds_the_best_world(seed):
    choices, weights = worlds(model := loopy(seed))
    best = choices[weights.argmax()]
    assert most_probable(model).tolist() == best.astype(bool).tolist()

    forbidden = np.flatnonzero(best)[:3]
    weights[choices[:, forbidden].all(axis=1)] = 0
    runner_up = choices[weights.argmax()].astype(bool)
    assert most_probable(model, [forbidden]).tolist() == runner_up.tolist()


@pytest.mark.parametrize("seed", range(8))
def test_the_bayesian_network_agrees_with_the_product_of_its_meta_rules(seed):
    model = loopy(seed)
    supports, excludes = model.supports.toarray(), (model.exclusions.T @ model.exclusions).toarray()
    choices, weights = worlds(model)[0], 1.0
    for name, node in networks.bayesian_network(model).nodes.items():
        child, parents = int(name), [int(parent) for parent in node.parents]
        assert (model.log_odds[parents] >= model.log_odds[child]).all()
        odds = np.exp(model.log_odds[child] + choices[:, parents] @ supports[child, parents])
        odds *= choices[:, parents] @ excludes[child, parents] == 0
        weights *= np.where(choices[:, child], odds, 1) / (1 + odds)
    assert networks.bayesian_marginals(model) == pytest.approx(weights @ choices, abs=1e-6)


def test_a_large_bayesian_network_without_loops_is_exact_too():
    chain = model_of(np.linspace(2, -2, 60), [(n, n + 1, 1.5) for n in range(59)])
    expected, before = [], 0.0
    for odds in np.exp(chain.log_odds):
        before = before / (1 + 1 / (odds * np.exp(1.5))) + (1 - before) / (1 + 1 / odds)
        expected.append(before)
    assert networks.bayesian_marginals(chain) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_an_answer_conditions_the_model(seed):
    choices, weights = worlds(model := loopy(seed))
    weights *= (choices[:, 0] == 1) & (choices[:, 1] == 0)
    rest, free = model.given(np.arange(9) == 0, np.arange(9) == 1)
    rest_choices, rest_weights = worlds(rest)
    expected = weights @ choices[:, free] / weights.sum()
    assert rest_weights @ rest_choices / rest_weights.sum() == pytest.approx(expected)


def test_out_of_time_the_choice_is_allowed_and_is_called_unproven(monkeypatch):
    monkeypatch.setattr(limits, "MATCHING_SECONDS", 0)
    model = model_of([1, 1.1, 1, 1, 1], exclusions=[(0, 1), (1, 2)])
    search = markov_logic.Search()
    chosen = search.most_probable(model, model.log_odds, [np.array([3, 4])])
    assert (chosen.tolist(), search.unproven) == ([False, True, False, True, False], 5)


def test_a_listener_can_stop_the_search():
    def stop(share, step):
        raise KeyboardInterrupt

    model = model_of([1, 1.1, 1], exclusions=[(0, 1), (1, 2)])
    with pytest.raises(KeyboardInterrupt):
        markov_logic.Search(stop).most_probable(model, model.log_odds)
