import pyhornedowl
import pytest

import workbench as wb
from tests.ontology.documents import loaded, reloaded, said
from tests.shared_data import shared
from tests.turtle import ontology
from workbench.ontology.files.writing import ontology_bytes
from workbench.ontology.terms import RDFS


@pytest.mark.parametrize("name", ["owl/primer.ofn", "ontologies/derived/fuzzyTrains_v5.0.ofn"])
def test_another_parser_finds_the_same_axioms_in_what_is_written(name):
    def parsed(text):
        onto = pyhornedowl.open_ontology_from_string(f"Prefix(rdfs:=<{RDFS}>){text}", "ofn")
        return {str(axiom) for axiom in onto.get_axioms()}

    written = ontology_bytes(wb.load_ontology(shared(name)), ".ofn").decode()
    assert parsed(written) == parsed(shared(name).read_text())


@pytest.mark.parametrize("suffix", [".ofn", ".obo"])
@pytest.mark.parametrize("vocabulary", ["uofbn", "prob"])
def test_a_stored_network_survives(suffix, vocabulary):
    example = wb.load_example("cancer")
    onto = wb.embed_network(example.ontology, example.network, vocabulary=vocabulary)
    stored = wb.extract_network(reloaded(onto, suffix))
    assert stored.fingerprint == wb.extract_network(onto).fingerprint


@pytest.mark.parametrize("suffix", [".ofn", ".obo"])
def test_fuzzy_labels_survive(suffix):
    onto = wb.load_ontology(shared("ontologies/fuzzy/fuzzyTrains_v5.0.owl"))
    assert said(reloaded(onto, suffix)) >= said(onto)


def test_an_annotation_on_a_copy_of_an_expression_finds_its_axiom():
    some = "[ owl:onProperty :p ; owl:someValuesFrom :B ]"
    onto = ontology(
        f":A rdfs:subClassOf {some} . [] a owl:Axiom ; owl:annotatedSource :A ; rdfs:label 'x' ;"
        f"owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget {some} ."
    )
    assert b'SubClassOf(Annotation(rdfs:label "x") ' in ontology_bytes(onto, ".ofn")


def test_rules_survive():
    atom = "ObjectPropertyAtom(<urn:p> Variable(<urn:x>) <urn:a>)"
    test = 'BuiltInAtom(<urn:less> Variable(<urn:x>) "1")'
    rule = f'DLSafeRule(Annotation(rdfs:label "r") Body({atom} {test}) Head())'
    assert rule.encode() in ontology_bytes(reloaded(loaded(f"Ontology({rule})"), ".owl"), ".ofn")


@pytest.mark.parametrize("suffix", [".ofn", ".obo"])
def test_what_no_axiom_states_is_refused_by_name(suffix):
    with pytest.raises(wb.WorkbenchError, match=r"cannot hold the triple .*milk.*Turtle"):
        ontology_bytes(ontology(":ann :shopping ( :milk :eggs ) ."), suffix)
