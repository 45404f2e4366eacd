"""Decisions and costs, when the networks of two ontologies are merged."""

import pytest

import workbench as wb


def stored(shares, missed=None, fee=0.0):
    ill = wb.Node("ill", list(shares), cpt=list(shares.values()))
    net = wb.Network([ill, wb.Node("scan", ["dark", "clear"], cost=fee)], target="ill")
    if missed:
        net = wb.set_actions(net, {"treat": {"yes": 1, "no": 1}, "wait": {"yes": missed, "no": 0}})
    return wb.embed_network(wb.load_example("cancer").ontology, net)


SHARES = {"yes": 0.1, "no": 0.9}


def test_costs_stay_with_their_states_when_another_source_lists_those_in_another_order():
    merged = wb.merge_networks(stored({"no": 0.9, "yes": 0.1}), stored(SHARES, 4, fee=0.5))
    plan = wb.decide(merged.network)
    assert (plan.action, plan.expected_utility) == ("wait", pytest.approx(-0.4))
    assert merged.network.nodes["scan"].cost == 0.5
    assert not wb.merge_networks(stored({"no": 0.9, "yes": 0.1}, 4), stored(SHARES, 4)).issues


def test_different_costs_are_a_disagreement_that_the_first_source_wins():
    merged = wb.merge_networks(stored(SHARES, 4, fee=1), stored(SHARES, 40, fee=2))
    assert merged.table[["kind", "node"]].values.tolist() == [
        ["disagreement", "scan"],
        ["disagreement", "payoff"],
    ]
    assert wb.decide(merged.network).action == "wait"
