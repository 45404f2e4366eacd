import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import workbench as wb
from workbench.bayes import editing
from workbench.bayes.model.support import cases_behind

YES_NO = ["yes", "no"]
TERMS = [wb.Membership(shape, (40, 60)) for shape in ("leftshoulder", "rightshoulder")]


def blank():
    return wb.Network(
        [
            wb.Node("age", ["young", "old"], memberships=TERMS, range=(0, 100)),
            wb.Node("ill", ["no", "mildly", "badly"], ["age"]),
            wb.Node("test", YES_NO, ["ill"]),
        ]
    )


def patients(rows, seed=0):
    rng = np.random.default_rng(seed)
    age = rng.uniform(10, 90, rows)
    ill = rng.binomial(2, age / 120)
    test = np.where(rng.random(rows) < 0.2 + 0.3 * ill, "yes", "no")
    return pd.DataFrame({"age": age, "ill": np.array(["no", "mildly", "badly"])[ill], "test": test})


@pytest.fixture(scope="module")
def net():
    return wb.learn(blank(), patients(400)).network


def coin(heads, tails, **options):
    throws = pd.DataFrame({"coin": ["yes"] * heads + ["no"] * tails})
    learned = wb.learn(wb.Network([wb.Node("coin", YES_NO)]), throws, **options)
    return wb.answer(learned, None, "coin", "yes")


@pytest.mark.parametrize(("heads", "tails"), [(7, 13), (70, 130), (5, 95)])
def test_a_plain_count_has_jeffreys_interval(heads, tails):
    exact = beta(heads + 0.5, tails + 0.5).ppf([0.05, 0.95])
    assert coin(heads, tails).interval == pytest.approx(exact, abs=0.06 * np.ptp(exact))


def test_the_sentence_says_when_the_cases_are_few():
    assert "(90% interval 18 to 53, from few similar cases)" in coin(7, 13).summary
    assert "few" not in coin(70, 130).summary


def test_what_never_happened_in_ten_cases_may_still_happen():
    for smoothing in (0, 0.5):
        low, high = coin(0, 10, smoothing=smoothing).interval
        assert low == 0
        assert 0.13 < high < 0.3


@pytest.mark.parametrize("method", ["virtual", "distribution", "soft"])
def test_intervals_agree_with_tables_drawn_from_the_posterior(net, method):
    rng, evidence, drawn = np.random.default_rng(0), {"age": 52, "test": "yes"}, []
    cases = cases_behind(net)
    for _ in range(600):
        tables = {
            name: wb.normalise(rng.gamma((cases[name][..., None] + 1) * node.cpt))
            for name, node in net.nodes.items()
        }
        drawn.append(wb.query(net.with_tables(tables), evidence, "ill", method)["ill"]["badly"])
    found = wb.answer(net, evidence, "ill", "badly", method=method)
    assert found.interval == pytest.approx(np.quantile(drawn, [0.05, 0.95]), abs=0.012)


def test_the_curve_and_the_approximate_answer_have_the_same_intervals(net):
    curve = wb.response_curve(net, {"test": "no"}, "ill", "age", points=11).table
    for row in curve.iloc[[0, 5, 16, 32]].itertuples():
        for approximate in (False, True):
            findings = {"test": "no", "age": row.value}
            found = wb.answer(net, findings, "ill", row.state, approximate=approximate)
            assert found.interval == pytest.approx((row.low, row.high))


def test_a_network_without_cases_claims_no_interval():
    found = wb.answer(wb.load_example("cancer").network, {"coma": "yes"}, "cancer")
    assert found.interval is None
    assert "interval" not in found.summary


def test_an_experts_prior_counts_as_its_cases():
    sure = wb.Network([wb.Node("coin", YES_NO, cpt=[0.35, 0.65], prior_strength=200)])
    assert wb.answer(sure, None, "coin", "yes").interval == pytest.approx(
        coin(70, 130).interval, abs=0.002
    )


def test_a_row_that_is_edited_loses_its_cases(net):
    table = net.nodes["ill"].cpt.copy()
    table[0] = table[0, ::-1]
    for edited in (editing.set_table(net, "ill", table).network, net.with_tables({"ill": table})):
        assert wb.answer(edited, {"age": "young"}, "ill").interval is None
        old = [wb.answer(each, {"age": "old"}, "ill").interval for each in (net, edited)]
        assert old[0] == pytest.approx(old[1])
        assert "what was given for 'ill' as exact" in wb.answer(edited, {}, "ill").summary


def test_cases_follow_renamed_nodes_and_moved_states(net):
    edited = editing.rename_node(net, "ill", "sick").network
    edited = editing.set_states(edited, "sick", ["badly", "no", "mildly"]).network
    expected = wb.answer(net, {"test": "yes"}, "ill", "no").interval
    assert wb.answer(edited, {"test": "yes"}, "sick", "no").interval == pytest.approx(expected)
    linked = cases_behind(editing.add_arc(net, "age", "test").network)["test"]
    assert linked.sum(axis=1) == pytest.approx(cases_behind(net)["test"], abs=0.11)


@pytest.mark.parametrize("ending", ["bif", "xdsl", "net"])
def test_cases_survive_files(net, tmp_path, ending):
    wb.save_network(net, tmp_path / f"net.{ending}")
    again = wb.load_network(tmp_path / f"net.{ending}")
    assert wb.answer(again, {}, "test").interval == pytest.approx(
        wb.answer(net, {}, "test").interval
    )


def test_a_frozen_table_keeps_its_cases_when_the_rest_is_learned_again(net):
    frozen = editing.change_node(net, "test", frozen=True).network
    cases = cases_behind(wb.learn(frozen, patients(40, seed=1)).network)
    assert (cases["test"].sum(), cases["age"].sum()) == pytest.approx((400, 40), abs=0.2)


def test_an_intervention_and_an_observed_target(net):
    forced = wb.answer(net, {}, "test", "yes", interventions={"ill": "no"})
    assert forced.interval == pytest.approx(wb.answer(net, {"ill": "no"}, "test", "yes").interval)
    assert "exact" not in forced.summary
    assert wb.answer(net, {"ill": "no"}, "ill", "no").interval == (1, 1)


def test_cases_survive_projects_and_ontologies(net, tmp_path):
    wb.Project.create(tmp_path / "project").save(network=net)
    copies = [wb.Project(tmp_path / "project").get("network")]
    for vocabulary in ("uofbn", "prob"):
        onto = wb.embed_network(wb.load_example("cancer").ontology, net, vocabulary=vocabulary)
        wb.save_ontology(onto, tmp_path / "stored.ttl")
        copies.append(wb.extract_network(wb.load_ontology(tmp_path / "stored.ttl")))
    for copy in copies:
        assert wb.answer(copy, {"age": 45}, "test").interval == pytest.approx(
            wb.answer(net, {"age": 45}, "test").interval
        )


def test_scores_have_the_intervals_of_the_answers(net):
    table = pd.DataFrame({"age": [30, 51, None], "test": ["yes", "no", None], "ill": "no"})
    scores = wb.score_table(net, table, "ill").table
    for row, findings in enumerate([{"age": 30, "test": "yes"}, {"age": 51, "test": "no"}, {}]):
        ends = scores.loc[row, ["ill: badly (low)", "ill: badly (high)"]].tolist()
        assert ends == pytest.approx(wb.answer(net, findings, "ill", "badly").interval)
    assert wb.score_table(net, table, "ill", intervals=False).intervals is None
