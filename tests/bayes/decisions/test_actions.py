import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.bayes.decisions.net_benefit import net_benefit
from workbench.bayes.validation_plots import plot_decision_curve


@pytest.fixture(scope="module")
def tumour():
    return wb.load_example("tumour").network


def test_the_action_changes_at_each_tipping_point(tumour):
    evidence = {"nuclearSize": 17.0, "texture": 24.0}
    table = wb.tipping_points(tumour, evidence).table
    assert table["at"][:2].tolist() == pytest.approx([2 / 72, 8 / 28])
    assert "nuclearSize" in {*table["node"]}
    for row in table[2:].itertuples():
        for step, action in ((-1e-5, row.below), (1e-5, row.above)):
            assert wb.decide(tumour, {**evidence, row.node: row.at * (1 + step)}).action == action


def test_a_test_is_worth_deciding_with_its_result_in_hand(tumour):
    evidence = {"nuclearSize": 17.0, "outline": wb.Not(tumour.nodes["outline"].states[0])}
    table, blind = wb.next_tests(tumour, evidence).table, wb.decide(tumour, evidence)
    assert {"nuclearSize", "diagnosis"}.isdisjoint(table["node"])
    assert table["net"].iloc[0] > 0
    for row in table.itertuples():
        seeing = wb.Node("action", tumour.decisions["action"].states, [row.node], kind="decision")
        informed = wb.decide(tumour.with_nodes(seeing), evidence).expected_utility
        assert row.value == pytest.approx(informed - blind.expected_utility, abs=1e-9)
        assert row.net == pytest.approx(row.value - 0.25)


def test_a_gap_in_the_costs_is_named(tumour):
    costs = pd.DataFrame({"malignant": [1, 9], "benign": [1, None]}, ["treat", "wait"])
    with pytest.raises(wb.WorkbenchError, match="cost of wait when Diagnosis is 'benign'"):
        wb.set_actions(tumour, costs)
    assert wb.decide(wb.set_actions(tumour, costs.fillna(0))).action == "treat"


def test_a_table_of_costs_outlasts_learning_crisp_bins_and_pgmpy(tumour, tmp_path):
    cases = wb.case_table(wb.load_example("tumour").ontology, tumour)
    for net in (
        wb.learn(tumour, cases[:80], max_iterations=2).network,
        wb.crisp_network(tumour),
        wb.from_pgmpy(wb.to_pgmpy(tumour)),
    ):
        assert wb.decide(net, {"diagnosis": "malignant"}).action == "biopsy"
    assert any("'action'" in loss for loss in wb.save_network(tumour, tmp_path / "tumour.bif"))


def test_a_validation_has_a_decision_curve(tumour):
    cases = wb.case_table(wb.load_example("tumour").ontology, tumour)
    curve = wb.evaluate(tumour, cases, target="diagnosis").decision_curve("malignant", [0, 0.3])
    assert curve["net_benefit"][0] == pytest.approx(212 / 569)
    assert curve["net_benefit"][1] > curve["act_on_all"][1] + 0.1
    assert len(plot_decision_curve(curve).data) == 2 + curve["model"].nunique()


def test_net_benefit_equals_that_of_dcurves():
    """The figures are from ``dcurves.dca`` 1.1.7, run on these very cases and thresholds.

    It cannot be installed beside our pandas. Rounding puts some cases on each threshold.
    """
    rng = np.random.RandomState(0)
    chances = rng.beta(2, 3, 400).round(2)
    true, thresholds = rng.random_sample(400) < chances, [0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 0.9]
    curve = net_benefit(true, chances, thresholds=thresholds)
    model = [0.358289473684, 0.323888888889, 0.25125, 0.143653846154, 0.07, 0.0275, -0.02]
    everyone = [0.357894736842, 0.322222222222, 0.2375, 0.061538461538, -0.22, -1.44, -5.1]
    assert curve["net_benefit"].tolist() == pytest.approx(model, abs=1e-11)
    assert curve["act_on_all"].tolist() == pytest.approx(everyone, abs=1e-11)
    weights = rng.randint(0, 4, 400)
    repeated = net_benefit(true.repeat(weights), chances.repeat(weights))
    pd.testing.assert_frame_equal(net_benefit(true, chances, weights), repeated)


def test_the_node_of_the_costs_is_no_test_even_if_it_is_not_the_target():
    costs = {"scan": {"yes": 1, "no": 1}, "wait": {"yes": 4, "no": 0}}
    net = wb.set_actions(wb.load_example("cancer").network.replace(target=None), costs, "cancer")
    assert "cancer" not in {*wb.next_tests(net).table["node"]}


def test_a_decision_that_acts_on_nothing_may_be_among_the_findings_of_a_query():
    costs = {"scan": {"yes": 1, "no": 1}, "wait": {"yes": 4, "no": 0}}
    net = wb.set_actions(wb.load_example("cancer").network, costs)
    taken = wb.query(net, {"coma": "yes", "action": "wait"})
    assert taken["cancer"] == wb.query(net, {"coma": "yes"})["cancer"]
    with pytest.raises(wb.WorkbenchError, match="scan"):
        wb.query(net, {"action": "operate"})
