import pandas as pd
import pytest

import workbench as wb
from tests.bridge.clinic import CLINIC, SCHEMA, patients
from tests.fuzzy.writing import graded
from tests.turtle import EX, ontology
from workbench.bridge.binding.building import bind_by_name, bind_network, rebind_network
from workbench.bridge.binding.cases import individual_evidence
from workbench.core.errors import UnknownName
from workbench.matching.alignment import Alignment


def column(name, **options):
    network = bind_network(CLINIC, {"it": name}, population="Patient")
    cases = wb.case_table(CLINIC, network, **options)
    assert cases.index.tolist() == ["ann", "bob", "cat", "dan"]
    return cases["it"].dropna().to_dict()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Patient", {"ann": "ill", "bob": "healthy"}),
        ("FluPatient", {"ann": "yes", "bob": "no"}),
        ("hasAge", {"ann": 70, "bob": 50, "cat": "old"}),
        ("Elderly", {"ann": 0.75, "bob": 0.25, "cat": 1}),
        ("Tall", {"cat": 0.7}),
        ("AtRisk", {"ann": 0.75, "bob": {"yes": 1, "no": 0.75}, "cat": 1}),
        ("smokes", {"ann": "yes", "bob": "no"}),
        ("sex", {"ann": "f", "bob": "m", "cat": "x"}),
        ("bloodGroup", {"ann": "groupA", "cat": "groupO"}),
        (("hasSymptom", "fever"), {"ann": "yes", "dan": "yes"}),
    ],
)
def test_what_is_not_entailed_is_missing(name, expected):
    assert column(name, closed_world=False) == expected


def test_a_closed_world_says_no():
    assert column("FluPatient", closed_world=True) == {
        "ann": "yes",
        "bob": "no",
        "cat": "no",
        "dan": "no",
    }
    assert column(("hasSymptom", "fever"), closed_world=True)["bob"] == "no"
    assert column("Tall", closed_world=True) == {"ann": 0, "bob": 0, "cat": 0.7, "dan": 0}
    assert column("smokes", closed_world=True) == column("smokes")


def test_two_values_along_a_path_leave_both_states_possible():
    glucose = column(("hasTest", "glucose"))
    assert (glucose["ann"], glucose["dan"]) == (4.5, 8.5)
    assert min(glucose["bob"]["under 6.75"], glucose["bob"]["over 10.2"]) > 0.7


def test_the_engine_takes_every_kind_of_cell():
    network = bind_network(CLINIC, ["Patient", "hasAge", "AtRisk", "Tall"], target="Patient")
    cases = wb.case_table(CLINIC, network)
    learned = wb.learn(network, cases).network
    evidence = individual_evidence(CLINIC, learned, "bob")
    assert evidence.pop("Patient") == "healthy"
    predicted = wb.predict(learned, cases, ["Patient"]).loc["bob", ("Patient", "ill")]
    assert wb.query(learned, evidence)["Patient"]["ill"] == pytest.approx(predicted)
    with pytest.raises(UnknownName, match="bob"):
        individual_evidence(CLINIC, learned, "bobb")


def test_without_a_population_the_cases_are_those_with_a_finding():
    assert wb.case_table(CLINIC, bind_network(CLINIC, ["smokes"])).index.tolist() == ["ann", "bob"]


def test_namesakes_keep_their_iris():
    onto = ontology(SCHEMA + ":ann :hasAge 1 . <urn:other#ann> :hasAge 2 . :bob :hasAge 3 .")
    cases = wb.case_table(onto, bind_network(onto, ["hasAge"]))
    assert cases["hasAge"].to_dict() == {"bob": 3, EX.ann: 1, "urn:other#ann": 2}


def test_nothing_bound_and_nothing_known_give_empty_tables():
    bound = bind_network(CLINIC, ["Patient", "hasAge", "Elderly"], population="Patient")
    for onto in (wb.Ontology.from_triples([]), ontology(SCHEMA)):
        assert wb.case_table(onto, bound).shape == (0, 3)
    assert wb.case_table(CLINIC, wb.Network([wb.Node("a", ["x", "y"])])).shape == (0, 0)


def test_nodes_from_elsewhere_are_bound_by_name():
    nodes = [
        ("Ill", ["false", "true"]),
        ("smokes", ["True", "False"]),
        ("Patient", ["Healthy", "Ill"]),
        ("bloodGroup", ["A", "B", "O"]),
        ("hasAge", ["Old", "Young"]),
        ("Tall", "xyz"),
        ("other", "xy"),
    ]
    network = bind_by_name(
        CLINIC, wb.Network(wb.Node(name, list(states)) for name, states in nodes)
    )
    expected = {"Ill": "true", "smokes": "True", "Patient": "Ill", "bloodGroup": "A", "hasAge": 70}
    assert network.nodes["hasAge"].degrees([70]).tolist() == [[0.75, 0.25]]
    assert wb.case_table(CLINIC, network).loc["ann"].to_dict() == expected


@pytest.mark.parametrize(
    "form", [dict, Alignment, lambda pairs: pd.DataFrame(pairs, columns=["target", "source"])]
)
def test_a_rebound_network_scores_a_second_ontology(form):
    other = ontology(":eve a :Sick ; :years 75 . :Sick owl:disjointWith :Well .", "urn:other#")
    names = {"hasAge": "years", "Ill": "Sick", "Healthy": "Well"}
    mapping = form([(EX[old], f"urn:other#{new}") for old, new in names.items()])
    network = bind_network(CLINIC, ["Patient", "hasAge", "smokes"], population="Patient")
    rebound = rebind_network(network, mapping, other)
    assert wb.case_table(other, rebound).to_dict("index") == {
        "eve": {"Patient": "ill", "hasAge": 75}
    }
    with pytest.raises(wb.WorkbenchError, match="none of the network's nodes"):
        rebind_network(network, {}, other)


def test_a_class_that_is_only_ever_affirmed_is_not_learned_as_certain():
    onto = ontology(":a a :P, :Ill . :b a :P, :Ill . :c a :P .")
    net = wb.bind_network(onto, "Ill", population="P")
    learned = wb.learn(net, wb.case_table(onto, net), smoothing=0).network
    assert learned.nodes["Ill"].cpt[0] == pytest.approx(2 / 3)
    kept_open = wb.case_table(onto, net, closed_world=False)
    assert "No row says no to 'Ill'" in wb.learn(net, kept_open).summary


def test_an_individual_with_two_names_is_one_case():
    onto = ontology(":a a :P, :Ill ; owl:sameAs :alias . :b a :P .")
    assert wb.case_table(onto, bind_network(onto, "Ill", population="P")).index.tolist() == [
        "a",
        "b",
    ]


def test_a_case_that_contradicts_itself_is_missing_and_named():
    onto = patients(":p0 a [ owl:complementOf :Ill ] .")
    network = bind_network(onto, "Ill", population="Patient")
    cases = wb.case_table(onto, network)
    assert cases.index[cases.Ill.isna()].tolist() == ["p0"]
    assert "missing, for 1 case: 'p0'" in wb.learn(network, cases).summary


def test_a_value_that_is_stated_to_a_degree_keeps_it():
    onto = ontology(":b :smokes false ." + graded(":a", ":smokes", "true", 0.75))
    cases = wb.case_table(onto, bind_network(onto, "smokes"))
    assert cases.smokes.tolist() == [{"yes": 0.75, "no": 0.25}, "no"]
