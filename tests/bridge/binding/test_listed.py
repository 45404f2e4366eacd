"""A name binds to what was listed, and no stated value is dropped on the way."""

import pytest

import workbench as wb
from tests.bridge.clinic import CLINIC
from tests.turtle import EX, ontology

WARD = ontology(
    """:Insulin rdfs:subClassOf :Drug . :Statin rdfs:subClassOf :Drug . :Ill a owl:Class .
    :takes rdfs:domain :Patient ; rdfs:range :Drug . :visit rdfs:domain :Patient ."""
    + "".join(
        f":p{i} a :Patient{', :Ill' * (i % 3 == 0)} ; :age {20 + i * 7 % 45} ;"
        ":takes [ a :Statin ] ;"
        f"{':takes [ a :Insulin ] ;' * (i < 20)} :visit [ :pulse {50 + i * 7 % 40} ] ."
        for i in range(60)
    )
)
BANDS = ["Young", "Middle", "Old", "Oldest"]
BAND_SCHEMA = "[] a owl:AllDisjointClasses ; owl:members ( :Young :Middle :Old ) ." + "".join(
    f":{band} rdfs:subClassOf :Band ." for band in BANDS
)


def clients(bands):
    links = (f":c{i} a :Client ; :band :v{i} . :v{i} a :{band} ." for i, band in enumerate(bands))
    return ontology(BAND_SCHEMA + ":band rdfs:range :Band ." + "".join(links))


@pytest.mark.parametrize("onto", [WARD, CLINIC], ids=["ward", "clinic"])
@pytest.mark.parametrize("population", ["Patient", None])
def test_every_listed_name_and_node_binds_to_what_was_listed(onto, population):
    listed = wb.candidate_nodes(onto, population).nodes
    for name, node in listed.items():
        for given in (name, node):
            (bound,) = wb.bind_network(onto, [given], population=population).nodes.values()
            assert (bound.name, bound.states) == (name, node.states)
            assert (bound.binding.entity, bound.binding.path) == (
                node.binding.entity,
                node.binding.path,
            )


def test_a_path_is_shown_and_a_constant_column_reported():
    table = wb.candidate_nodes(WARD, "Patient").table.set_index("node")
    assert table.path["Insulin"] == "takes → Insulin"
    network = wb.bind_network(WARD, ["Insulin", "Statin"], population="Patient")
    cases = wb.case_table(WARD, network)
    assert cases.Insulin.value_counts().to_dict() == {"no": 40, "yes": 20}
    assert "Statin is the same in every case" in wb.learn(network, cases).summary


@pytest.mark.parametrize("names", [["Ill", "age", "pulse", "Insulin"], ["Ill", "pulse"]])
def test_a_network_from_a_case_table_binds_to_the_same_cases(names):
    cases = wb.case_table(WARD, wb.bind_network(WARD, names, population="Patient"))
    network = wb.bind_by_name(WARD, wb.suggest_network(cases, "Ill"))
    assert network.population == EX.Patient
    assert wb.case_table(WARD, network)[names].equals(cases)


def test_a_band_without_its_disjointness_axiom_is_a_state():
    onto = clients(BANDS * 10)
    for name, population in (("band", "Client"), ("Band", "Band")):
        cases = wb.case_table(onto, wb.bind_network(onto, name, population=population))
        assert cases[name].value_counts().to_dict() == {band.lower(): 10 for band in BANDS}


def test_a_value_that_came_later_is_reported():
    network = wb.bind_network(clients(BANDS[:3]), "band", population="Client")
    cases = wb.case_table(clients([*BANDS, "Band"]), network)
    assert wb.match_columns(network, cases).problems.value.tolist() == ["Oldest"]
    assert cases.band.isna().sum() == 1


def test_a_value_that_the_range_does_not_list_is_a_state():
    onto = CLINIC.edit(add=[(EX.bob, EX.bloodGroup, EX.groupAB)])
    cases = wb.case_table(onto, wb.bind_network(onto, "bloodGroup", population="Patient"))
    assert cases.bloodGroup["bob"] == "groupAB"
