import pytest

import workbench as wb
from benchmarks.harness import ROOT
from tests.bridge.clinic import CLINIC, SCHEMA, datatype
from tests.shared_data import each_shared
from tests.turtle import EX, ontology
from workbench.bridge.binding.building import bind_network, bound_node
from workbench.bridge.binding.candidates import candidate_nodes
from workbench.bridge.binding.population import populations
from workbench.bridge.binding.roles import linking_roles, role_arcs


def test_candidates_take_their_states_from_the_ontology():
    candidates = candidate_nodes(CLINIC)
    assert candidates.population == EX.Patient == populations(CLINIC)["class"][0]
    rows = candidates.table.set_index("node")[["states", "origin", "known"]]
    expected = {
        "hasAge": [["young", "old"], "fuzzy datatypes", 3],
        "weight": [["high weight", "not high weight"], "fuzzy datatypes", 1],
        "smokes": [["yes", "no"], "yes or no", 2],
        "sex": [["f", "m"], "values", 3],
        "bloodGroup": [["groupA", "groupB", "groupO"], "values", 2],
        "fever": [["yes", "no"], "yes or no", 2],
        "Patient": [["ill", "healthy"], "disjoint subclasses", 2],
        "Elderly": [["yes", "no"], "degree of membership", 3],
        "glucose": [["under 6.75", "6.75 to 10.2", "over 10.2"], "proposed partition", 3],
    }
    assert {name: rows.loc[name].tolist() for name in expected} == expected
    assert "record" not in rows.index
    assert candidates.nodes["glucose"].binding.path == (EX.hasTest,)
    assert (candidates.nodes["hasAge"].label, candidates.nodes["hasAge"].unit) == ("Age", "years")
    assert candidates.nodes["weight"].degrees([85]).tolist() == [[0.25, 0.75]]
    assert "glucose" not in candidate_nodes(CLINIC, depth=1).nodes


def test_values_between_datatypes_get_a_state():
    low, high = (
        datatype("LowPrice", "leftshoulder", 2, 4),
        datatype("HighPrice", "rightshoulder", 6, 8),
    )
    node = bound_node(ontology(f"{low} {high} :a :price 5 . :b :price 4 ."), "price")
    assert node.states == ("low", "between low and high", "high")
    assert node.degrees([3, 5, 7]).tolist() == [[0.5, 0.5, 0], [0, 1, 0], [0, 0.5, 0.5]]


def test_a_schema_alone_gives_candidates_and_an_empty_ontology_none():
    assert {"hasAge", "smokes", "bloodGroup", "Ill"} <= set(
        candidate_nodes(ontology(SCHEMA), "Patient").nodes
    )
    assert candidate_nodes(wb.Ontology.from_triples([])).table.empty


def test_an_embedded_network_adds_no_candidates():
    enriched = wb.embed_network(CLINIC, bind_network(CLINIC, ["Patient", "hasAge"]))
    assert populations(enriched).equals(populations(CLINIC))
    assert candidate_nodes(enriched).table.equals(candidate_nodes(CLINIC).table)


def test_a_property_with_many_values_is_not_one_node():
    with pytest.raises(wb.WorkbenchError, match="several values"):
        bound_node(CLINIC, "hasSymptom")


def test_roles_give_arcs():
    names = ["FluPatient", ("hasSymptom", "fever"), ("hasSymptom", "cough"), ("hasTest", "glucose")]
    nodes = bind_network(CLINIC, names).nodes.values()
    assert role_arcs(CLINIC, nodes, ["causes"]) == [("FluPatient", "fever")]
    network = bind_network(CLINIC, names, roles=["hasSymptom", "causes"])
    assert network.arcs == (("FluPatient", "fever"), ("FluPatient", "cough"))
    offered = linking_roles(CLINIC, nodes).set_index("label").arcs.to_dict()
    assert offered == {"causes": 1, "hasSymptom": 2, "hasTest": 1}


def test_role_arcs_never_close_a_cycle():
    network = bind_network(
        CLINIC,
        ["FluPatient", ("hasSymptom", "fever")],
        arcs=[("fever", "FluPatient")],
        roles=["causes"],
    )
    assert network.arcs == (("fever", "FluPatient"),)


@pytest.mark.parametrize("path", each_shared("ontologies/fuzzy/*Wine*", "ontologies/fuzzy/*rain*"))
def test_the_candidates_of_a_real_ontology_make_a_network(path):
    onto = wb.load_ontology(path)
    candidates = candidate_nodes(onto)
    network = wb.Network(candidates.nodes.values(), population=candidates.population)
    assert wb.case_table(onto, network, closed_world=False).count().to_dict() == candidates.known
    network = wb.set_unstated(network, "no")
    assert wb.learn(network, wb.case_table(onto, network), max_iterations=1).rows > 0


def test_without_facts_the_cases_are_the_class_with_most_properties():
    onto = wb.load_ontology(ROOT / "benchmarks" / "inputs" / "heart.ttl")
    assert populations(onto)["label"][0] == "Patient"
