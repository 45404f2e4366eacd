from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import workbench as wb
from benchmarks.inputs import clinical
from benchmarks.inputs.networks import published, sample
from tests.shared_data import shared
from workbench.bayes import editing
from workbench.bayes.model import origin
from workbench.bayes.model.node import is_uniform
from workbench.bayes.structure.refitting import refit
from workbench.bayes.structure.search import STRUCTURES
from workbench.bayes.structure.suggestion import suggest_states
from workbench.bridge.suggestion import ColumnsLeftOut


def clinic(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    ill = rng.random(rows) < 0.4
    marker = rng.normal(2 * ill)
    table = pd.DataFrame(
        {
            "marker": marker,
            "echo": marker + rng.normal(0, 0.3, rows),
            "cough": np.where(rng.random(rows) < 0.2 + 0.6 * ill, "yes", "no"),
            "noise": rng.normal(size=rows),
        }
    )
    return table.mask(rng.random(table.shape) < 0.1).assign(ill=ill)


def test_every_kind_of_column_is_told_apart():
    rng, rows = np.random.default_rng(0), 300
    table = clinic(rows).assign(
        patient_id=rng.integers(10**6, 10**7, rows),
        line=rng.permutation(rows),
        name=[f"Person {i}" for i in range(rows)],
        income=rng.choice(10**6, rows, replace=False),
        seen=pd.date_range("2020-01-01", periods=rows),
        born=rng.choice(["1/2/1950", "13/11/1961"], rows),
        site="north",
        spare=np.nan,
        street=[f"Street {i % 120}" for i in range(rows)],
        grade=rng.choice([1.0, 2.0, 3.0, np.nan], rows),
        pain=rng.choice(["None", "Mild", " mild", "Severe", "?", "NA"], rows),
        smoker=rng.choice(["yes", "no", "Y", "\tNo"], rows, p=[0.4, 0.4, 0.1, 0.1]),
        stage=pd.Categorical(rng.choice(["late", "early"], rows), ["late", "unused", "early"]),
        weight=[*map(str, rng.integers(50, 100, rows - 1)), "heavy"],
    )
    review = wb.review_table(table, "ILL")
    nodes, notes = review.network.nodes, review.table.set_index("column")["note"]
    left_out = ["patient_id", "line", "name", "seen", "born", "site", "spare", "street"]
    assert [column for column in table if column not in nodes] == left_out
    assert notes[left_out].all()
    assert [n for n in nodes if nodes[n].fuzzy] == ["marker", "echo", "noise", "income", "weight"]
    assert nodes["grade"].states == ("1", "2", "3")
    assert [state.lower() for state in nodes["pain"].states] == ["mild", "none", "severe"]
    assert nodes["smoker"].states == ("no", "yes")
    assert nodes["stage"].states == ("late", "early")
    assert "'heavy' (first in row 299)" in notes["weight"]
    assert wb.match_columns(review.network, table).problems["value"].tolist() == ["heavy"]


def test_an_identifier_is_left_out_with_a_word_unless_the_user_decides():
    table = clinic().assign(id=range(400))
    with pytest.warns(ColumnsLeftOut, match="'id'. It identifies rows"):
        assert "id" not in wb.suggest_network(table, "ill").nodes
    net = wb.suggest_network(table, "ill", kinds={"id": "measurement", "noise": "left out"})
    assert "id" in net.nodes
    assert "noise" not in net.nodes


def test_a_slip_in_the_target_is_noted_and_changes_no_cut():
    table = clinic(100).replace({"ill": {True: "sick", False: "well"}})
    slipped = pd.concat([table, table[:1].assign(ill="well.")])
    review = wb.review_table(slipped, "ill")
    assert "Only one row has 'well.'" in review.columns["ill"].note
    clean = wb.suggest_network(table, "ill").nodes["marker"]
    assert review.network.nodes["marker"].memberships == clean.memberships


def test_the_default_links_what_belongs_together():
    net = wb.suggest_network(clinic(2000), "ill")
    links = {*map(frozenset, net.arcs)}
    assert {frozenset(("marker", "echo")), frozenset(("ill", "cough"))} <= links
    assert not any("noise" in link for link in links)
    assert np.allclose(net.nodes["marker"].degrees(np.linspace(-99, 99, 999)).sum(axis=1), 1)


@pytest.mark.parametrize("target", ["ill", None])
@pytest.mark.parametrize("structure", STRUCTURES)
def test_required_and_forbidden_arcs_hold(structure, target):
    if structure == "naive" and target is None:
        with pytest.raises(wb.WorkbenchError, match="needs a target"):
            wb.suggest_network(clinic(), structure=structure)
        return
    required = [("noise", "cough"), ("cough", "ill")]
    forbidden = [("marker", "echo"), ("echo", "marker")]
    net = wb.suggest_network(
        clinic(), target, structure=structure, required=required, forbidden=forbidden
    )
    assert set(required) < set(net.arcs)
    assert set(forbidden).isdisjoint(net.arcs)


def test_the_tree_spans_the_most_mutual_information():
    import networkx as nx
    from sklearn.metrics import mutual_info_score

    shared("networks")
    table = sample(published("child"), 5000).iloc[:, :9]
    pairs = combinations(table, 2)
    graph = nx.Graph((a, b, {"weight": mutual_info_score(table[a], table[b])}) for a, b in pairs)
    theirs = nx.maximum_spanning_tree(graph).edges
    ours = wb.suggest_network(table, structure="tree").arcs
    assert {*map(frozenset, ours)} == {*map(frozenset, theirs)}


@pytest.mark.parametrize("structure", ["auto", "search"])
def test_a_known_network_is_found_through_missing_cells(structure):
    shared("networks")
    child = published("child")
    found = wb.suggest_network(sample(child, 10_000, missing=0.2), structure=structure)
    assert len({*map(frozenset, found.arcs)} ^ {*map(frozenset, child.arcs)}) <= 6


def test_a_numeric_target_gets_fuzzy_states():
    table = datasets.load_diabetes(as_frame=True).frame
    net = wb.suggest_network(table, "target")
    assert net.nodes["target"].states == ("under 106", "106 to 192", "over 192")
    assert wb.cross_validate(net, table, folds=3, methods=["virtual"]).accuracy > 0.5


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (pd.DataFrame(), {}, "No column"),
        (clinic()[:1], {}, "No column"),
        (clinic(), {"target": "il"}, "Did you mean 'ill'"),
        (clinic().assign(ill=1), {"target": "ill"}, "never varies"),
        (clinic().set_axis([*"aabcd"], axis=1), {}, "name of its own"),
        (clinic(), {"required": [("ill", "echo"), ("echo", "ill")]}, "echo → ill → echo"),
        (clinic(), {"required": [("ill", "echo")], "forbidden": [("ill", "echo")]}, "both"),
        (clinic(), {"kinds": {"cough": "measurement"}}, "too few numbers"),
    ],
)
def test_bad_input_is_named(table, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.suggest_network(table, **options)


@pytest.mark.filterwarnings("ignore::workbench.bridge.suggestion.ColumnsLeftOut")
@pytest.mark.parametrize("seed", range(30))
def test_any_small_messy_table_goes_through_every_step(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([4, 9, 40]))
    table = clinic(rows, seed).assign(
        count=rng.poisson(1, rows), spike=rng.random(rows).round() * rng.random(rows)
    )
    table = table.mask(rng.random(table.shape) < rng.choice([0, 0.5]))
    table = table.assign(ill=np.arange(rows) % rng.integers(2, 4)).set_axis(
        [*range(6), "z"], axis=1
    )
    net = wb.suggest_network(
        table.set_axis(rng.integers(0, 5, rows)), 4, structure=["auto", "tree"][seed % 2]
    )
    assert len(wb.diagnose(wb.learn(net, table), table).table) == 7
    assert np.isfinite(wb.cross_validate(net, table, folds=2).table["log_loss"]).all()


def test_refitting_equals_suggesting_from_those_rows_alone():
    table = clinic()
    net = wb.learn(wb.suggest_network(table, "ill"), table).network
    again, direct = refit(net, table[:150]), wb.suggest_network(table[:150], "ill")
    assert set(again.arcs) == set(direct.arcs)
    for name, node in direct.nodes.items():
        assert again.nodes[name].memberships == node.memberships
        assert is_uniform(again.nodes[name])


def test_refitting_keeps_what_the_user_changed():
    table = clinic()
    net = wb.suggest_network(table, "ill")
    net = editing.remove_arc(net, "ill", "cough").network
    net = editing.add_arc(net, "noise", "cough").network
    own = wb.Membership("leftshoulder", (0, 1)), wb.Membership("rightshoulder", (0, 1))
    net = editing.set_states(net, "echo", ["small", "large"], own).network
    net = editing.rename_node(net, "marker", "Marker").network
    again = refit(net, table[:150])
    assert again.nodes["cough"].parents == ("noise",)
    assert again.nodes["echo"].memberships == own
    assert again.nodes["Marker"].memberships != net.nodes["Marker"].memberships


def test_states_cut_by_the_target_are_cut_again():
    table, shapes = (
        clinic(),
        (wb.Membership("leftshoulder", (0, 9)), wb.Membership("rightshoulder", (0, 9))),
    )
    marker = wb.Node("marker", ("low", "high"), ("ill",), memberships=shapes)
    net = wb.Network([wb.Node("ill", ("yes", "no")), marker], target="ill")
    assert origin.recipe(net) is None
    net = suggest_states(net, table, "marker").network
    assert refit(net, table).nodes["marker"].memberships == net.nodes["marker"].memberships
    assert refit(net, table[:99]).nodes["marker"].memberships != net.nodes["marker"].memberships


@pytest.mark.parametrize(("name", "least"), [("heart", 0.83), ("wisconsin", 0.95), ("pima", 0.76)])
def test_the_defaults_predict_clinical_tables(name, least):
    shared("tables")
    table = getattr(clinical, name)()
    result = wb.cross_validate(wb.suggest_network(table, "target"), table, methods=["virtual"])
    assert result.accuracy >= least
    assert result.log_loss <= result.table.set_index("model").loc["crisp bins", "log_loss"]


def test_an_uncertain_report_names_states_and_is_none_itself():
    cough = ["often", "never"] * 10 + [{"often": 0.7, "seldom": 0.3}] * 3
    age = [*np.linspace(30, 50, 20), *[{"young": 0.7, "old": 0.3}] * 3]
    review = wb.review_table(pd.DataFrame({"cough": cough, "age": age}))
    assert review.network.nodes["cough"].states == ("never", "often", "seldom")
    assert "uncertain reports of 'young' and 'old'" in review.columns["age"].note


def test_a_column_of_counts_is_not_taken_for_a_finding():
    table = pd.DataFrame({"a": [*"xxyy"], "b": [*"uvuv"], "Count": [40, 3, 7, 50]})
    with pytest.warns(UserWarning, match="weights='Count'"):
        assert list(wb.suggest_network(table, "b").nodes) == ["a", "b"]
    assert "Count" in wb.suggest_network(table, "b", kinds={"Count": "measurement"}).nodes
