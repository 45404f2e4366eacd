import pytest

import workbench as wb
from tests.ontology.documents import loaded, said
from tests.shared_data import shared
from tests.turtle import EX
from workbench.ontology.axioms.reading import assertions, axioms
from workbench.ontology.axioms.text import manchester
from workbench.ontology.terms import XSD, literal

START = f"Prefix: : <{EX}>\nOntology:\nObjectProperty: p DataProperty: d Class: B\n"


@pytest.mark.parametrize(
    ("text", "functional"),
    [
        (
            "Class: A SubClassOf: p max 1 and B",
            "SubClassOf(:A ObjectIntersectionOf(ObjectMaxCardinality(1 :p) :B))",
        ),
        ("Class: A SubClassOf: p some Self", "SubClassOf(:A ObjectHasSelf(:p))"),
        (
            "Class: A SubClassOf: p min 2, B # both\n",
            "SubClassOf(:A ObjectMinCardinality(2 :p)) SubClassOf(:A :B)",
        ),
        (
            "Class: A SubClassOf: new some float[>= 1.5f]",
            "SubClassOf(:A DataSomeValuesFrom(:new "
            'DatatypeRestriction(xsd:float xsd:minInclusive "1.5"^^xsd:float)))',
        ),
        (
            'Class: A SubClassOf: Annotations: Annotations: rdfs:label "x" rdfs:comment 1 B',
            'SubClassOf(Annotation(Annotation(rdfs:label "x") rdfs:comment "1"^^xsd:integer)'
            " :A :B)",
        ),
        (
            "Class: A Class: p some A SubClassOf: B",
            "SubClassOf(ObjectSomeValuesFrom(:p :A) :B)",
        ),
        (
            "Class: A Rule: A(?x), p(?x, ?y) -> B(?y)",
            "DLSafeRule(Body(ClassAtom(:A Variable(v:x)) "
            "ObjectPropertyAtom(:p Variable(v:x) Variable(v:y))) "
            "Head(ClassAtom(:B Variable(v:y))))",
        ),
    ],
)
def test_frames_state_what_functional_syntax_does(text, functional):
    declared = "Class(:A)", "Class(:B)", "ObjectProperty(:p)", "DataProperty(:d)"
    body = " ".join(f"Declaration({each})" for each in declared)
    other = f"Prefix(:=<{EX}>) Prefix(v:=<urn:swrl:var#>) Ontology({body} {functional})"
    assert said(loaded(START + text)) == said(loaded(other))


def test_values_have_their_types_and_keywords_may_be_names():
    onto = loaded(START + "DataProperty: value Individual: Max Facts: d 39.5f, value 7, d 0.5")
    assert set(onto.objects(EX.Max, EX.d)) == {literal(39.5, XSD.float), literal(0.5, XSD.decimal)}
    assert onto.objects(EX.Max, EX.value) == [literal(7)]


def test_the_primer_differs_between_syntaxes_only_where_its_texts_do():
    omn, ofn = (wb.load_ontology(shared(f"owl/primer.{ending}")) for ending in ("omn", "ofn"))
    first, second = ({*axioms(onto), *assertions(onto)} for onto in (omn, ofn))
    subjects = {manchester(omn, axiom).split()[0] for axiom in first - second}
    # The Manchester text has its facets reversed, names the class X, and says Happy.
    assert subjects == {"personAge", "minorAge", "Teenager", "X", "HappyPerson"}
    assert (len(first & second), len(second - first)) == (60, 5)
