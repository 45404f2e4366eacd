import pytest

import workbench as wb
from tests.bridge.clinic import CLINIC, SCHEMA
from tests.turtle import EX, ontology
from workbench.bridge.binding.building import bound_node
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.population import populations
from workbench.bridge.binding.roles import role_arcs

WARD = ":r a owl:ObjectProperty . :a a :Flu ; :r :x . :b a :Patient . :x a :Fever . :y a :Rash ."


def test_a_feature_names_its_path():
    node = bound_node(CLINIC, "glucose", path=["hasTest"])
    assert feature_of(node).title(CLINIC) == "hasTest → glucose"


def test_a_binding_takes_lists_and_refuses_an_unknown_kind():
    assert wb.Binding("data", EX.glucose, [EX.hasTest]) == wb.Binding(
        "data", EX.glucose, EX.hasTest
    )
    with pytest.raises(wb.WorkbenchError, match="'kind' must be 'class', 'subclasses'"):
        wb.Binding("datatype", EX.glucose)


@pytest.mark.parametrize(
    "axiom",
    [
        ":r rdfs:range [ owl:oneOf ( :x :y ) ] .",
        ":r rdfs:range :Sign . :Sign owl:oneOf ( :x :y ) .",
        ":r rdfs:range :Sign . [ owl:oneOf ( :x :y ) ] owl:equivalentClass :Sign .",
        "[ owl:inverseOf :r ] rdfs:domain [ owl:oneOf ( :x :y ) ] .",
        "owl:Thing rdfs:subClassOf [ owl:onProperty :r; owl:allValuesFrom [ owl:oneOf (:x :y) ] ].",
    ],
)
def test_a_range_gives_the_same_states_however_it_is_spelt(axiom):
    assert bound_node(ontology(WARD + axiom), "r").states == ("x", "y")


@pytest.mark.parametrize(
    "axiom",
    [
        ":Flu rdfs:subClassOf {some} .",
        "{some} owl:equivalentClass :Flu .",
        ":Flu owl:equivalentClass [ owl:intersectionOf ( :Patient {some} ) ] .",
        ":r rdfs:domain :Flu ; rdfs:range :Fever .",
    ],
)
def test_a_role_gives_the_same_arc_however_it_is_spelt(axiom):
    onto = ontology(WARD + axiom.format(some="[ owl:onProperty :r ; owl:someValuesFrom :Fever ]"))
    assert wb.bind_network(onto, ["Flu", "Fever"], roles=["r"]).arcs == (("Flu", "Fever"),)


def test_an_annotation_property_can_be_a_role():
    onto = ontology(
        WARD + ":causes a owl:AnnotationProperty ; rdfs:domain :Flu; rdfs:range :Rash ."
    )
    nodes = wb.bind_network(onto, ["Flu", "Rash"]).nodes.values()
    assert role_arcs(onto, nodes, ["causes"]) == [("Flu", "Rash")]


@pytest.mark.parametrize(("levels", "fuzzy"), [(7, False), (8, True)])
def test_numbers_become_a_measurement_where_a_column_of_them_would(levels, fuzzy):
    onto = ontology("".join(f":p{i} a :Patient ; :pain {i % levels} ." for i in range(40)))
    assert bound_node(onto, "pain").fuzzy == fuzzy


def test_a_population_counts_the_cases_that_its_table_has():
    counts = populations(CLINIC).set_index("class").individuals
    assert counts[EX.Elderly] == 3
    for population, count in counts.items():
        network = wb.bind_network(CLINIC, "hasAge", population=population)
        assert len(wb.case_table(CLINIC, network)) == count


def test_the_default_population_is_the_stated_class_when_a_defined_one_has_the_same_members():
    onto = ontology(SCHEMA + ":a a :Patient ; :hasAge 50 . :b a :Patient ; :hasAge 70 .")
    assert populations(onto)["class"][0] == EX.Patient
