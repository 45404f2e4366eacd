import numpy as np
import pytest

import workbench as wb
from tests.bayes.decisions.random_diagrams import random_diagram, rolled_back
from workbench.bayes.decisions import solving
from workbench.bayes.inference.causes import acted_on


@pytest.fixture(autouse=True, params=["on the engine", "as one sum"])
def _each_way(request, monkeypatch):
    monkeypatch.setattr(solving, "_TINY", 0 if request.param == "on the engine" else 10**6)


def _free_nodes(net):
    reached = set().union(*acted_on(net).values())
    return [node for node in net.nodes.values() if node.name not in reached]


def test_expected_utilities_equal_the_decision_tree():
    for seed in range(80):
        net = random_diagram(seed, decisions=1 + seed % 3, utilities=1 + seed % 5)
        plan = wb.decide(net)
        assert plan.expected_utility == pytest.approx(rolled_back(net), abs=1e-9), seed
        for option, worth in plan.options.items():
            chosen = {plan.decision: option}
            assert worth == pytest.approx(rolled_back(net, chosen=chosen), abs=1e-9), seed
            assert wb.decide(net, chosen).expected_utility == pytest.approx(worth, abs=1e-9), seed


def test_sure_and_uncertain_findings_equal_the_decision_tree():
    for seed in range(80):
        net, rng = random_diagram(seed, chances=6), np.random.default_rng(seed)
        evidence, likelihoods = {}, {}
        for node in _free_nodes(net)[::-2]:
            weights = rng.random(len(node.states))
            if not evidence and seed % 2:
                beliefs = wb.query(net, targets=node.name)[node.name]
                evidence[node.name] = max(beliefs, key=beliefs.get)
                weights = [state == evidence[node.name] for state in node.states]
            evidence.setdefault(node.name, dict(zip(node.states, weights, strict=True)))
            likelihoods[node.name] = weights
        found = wb.decide(net, evidence).expected_utility
        assert found == pytest.approx(rolled_back(net, likelihoods), abs=1e-9), seed


def test_following_the_policies_gives_the_expected_utility():
    for seed in range(20):
        net = random_diagram(seed)
        plan = wb.decide(net)
        idle = wb.Node("idle", ["only"], kind="decision")
        followed = plan.followed.with_nodes(idle, *net.utilities.values())
        assert rolled_back(followed) == pytest.approx(plan.expected_utility)
        for policy in plan.policies.values():
            assert policy["probability"].sum() == pytest.approx(1)


@pytest.mark.parametrize("method", ["virtual", "distribution", "soft"])
def test_each_method_weighs_the_costs_by_the_beliefs_of_a_query(method):
    costs = {"scan": {"yes": 1, "no": 2}, "wait": {"yes": 10, "no": 0}}
    net = wb.set_actions(wb.load_example("cancer").network, costs)
    evidence = {"calcium": {"normal": 0.3, "raised": 0.6}, "coma": {"yes": 0.2, "no": 0.7}}
    risk = wb.query(net, evidence, method=method)["cancer"]["yes"]
    options = wb.decide(net, evidence, method=method).options
    assert options == pytest.approx({"scan": risk - 2, "wait": -10 * risk})


def test_a_huge_penalty_leaves_the_other_values_exact():
    coin = wb.Node("coin", ["heads", "tails"])
    bet = wb.Node("bet", ["never", "a", "b"], kind="decision")
    prize = wb.Node("prize", [], ["bet", "coin"], [[-1e30] * 2, [-1, 2], [-1, 3]], kind="utility")
    plan = wb.decide(wb.Network([coin, bet, prize]))
    assert (plan.action, plan.expected_utility) == ("b", pytest.approx(1))


def test_a_measurement_is_what_the_decision_sees():
    net = wb.load_example("cancer").network
    net = wb.set_actions(net, {"scan": {"yes": 1, "no": 1}, "wait": {"yes": 4, "no": 0}})
    seeing = net.with_nodes(wb.Node("action", ["scan", "wait"], ["calcium"], kind="decision"))
    between = {"calcium": float(np.mean(net.nodes["calcium"].memberships[0].parameters))}
    assert wb.decide(seeing).action is None
    assert wb.decide(seeing, between).options == pytest.approx(wb.decide(net, between).options)
    assert wb.decide(seeing, between).action is not None
